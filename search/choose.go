package search

import (
	"slices"

	"hexane/board"
)

// This file says how a move is chosen, and stop.go when a search stops.

// decide picks the kind of decision that the position calls for. Swaps and
// contracts come down to questions for play.
func (j *job) decide(pos board.Position, b budget) Result {
	moves := j.limits.Moves
	switch {
	case pos.Winner() != board.None:
		return Result{Move: board.Resign, Proven: pos.Winner(), Winrate: winrateOf(pos.ToPlay(), pos.Winner())}
	case pos.InContract():
		return j.deepen(b, func(b budget) Result { return j.bargain(pos, moves, b) })
	case pos.CanSwap() && (j.limits.Swap && len(moves) == 0 || slices.ContainsFunc(moves, board.Move.IsSwap)):
		return j.answerOpening(pos, moves, b)
	case j.limits.Swap && pos.Moves() == 0 && len(pos.Legal()) == pos.Shape().Cells():
		return j.deepen(b, func(b budget) Result { return j.open(pos, moves, b) })
	}
	q := question{pos: pos, moves: moves, budget: b, thorough: j.limits.Analyse, show: j.report}
	q.visitAll = j.limits.Analyse && len(moves) > 0
	r := j.play(q)
	if j.limits.SettleAll && r.Proven == pos.ToPlay() {
		return j.settleOthers(q, r)
	}
	return r
}

// question asks for the best stone in a position where the colours take turns.
type question struct {
	pos board.Position
	// moves, if not empty, are the cells to choose from.
	moves []board.Move
	// whole means that if any legal move wins, one of moves does.
	whole  bool
	budget budget
	// thorough uses the whole budget even once the choice is clear.
	thorough bool
	// visitAll asks for a value for each move, however unlikely.
	visitAll bool
	// plain leaves out connections, inferior cells and the solver.
	plain bool
	// show, if not nil, gets the result so far when a report is due.
	show func(Result)
}

// spelledOut returns the question with its moves listed.
func (j *job) spelledOut(q question) question {
	if q.whole = len(q.moves) == 0; q.whole {
		q.moves = q.pos.Legal()
	}
	q.plain = q.plain || j.searcher.tuning.Knowledge == 0
	return q
}

// play answers a question by the cheapest means that settles it.
func (j *job) play(q question) Result {
	q = j.spelledOut(q)
	me, level, prover := q.pos.ToPlay(), j.searcher.handicap, j.searcher.prover

	// One move ahead, which is all that the weak levels know for certain.
	ahead := findTactics(q.pos, q.moves)
	q.moves = ahead.moves
	switch {
	case ahead.win.IsCell():
		return won(me, ahead.win)
	case level.guess != nil && !q.thorough:
		return unsearchedResult(level.guess(q.pos, ahead.playable, j.searcher.random))
	case ahead.lost:
		return lost(me, unsearchedResult(q.moves[0]))
	case level.pick != nil && !q.thorough:
		q.thorough = true
		r := j.grow(q, nil)
		return promote(r, level.pick(q.pos, r.Candidates, j.searcher.random))
	}

	// What is known without a search: a pairing, connections, an earlier proof.
	pairedFor, paired := pairingAmong(q.pos, q.moves)
	if pairedFor == me.Opponent() {
		return j.resist(q)
	}
	recalled := j.recall(q)
	switch winner := j.consult(&q); {
	case winner == me, pairedFor != me && q.whole && len(q.moves) == 1 && prover.movesSinceWin(q.pos) == 1:
		return prover.noteWin(q.pos, won(me, q.moves[0]))
	case winner == me.Opponent():
		return j.resist(q)
	case pairedFor == me && !j.mayLeavePairing(q):
		return won(me, paired)
	case recalled.Proven == me:
		return prover.noteWin(q.pos, recalled)
	}

	// The tree, in turns with the solver.
	before := j.playouts
	r := j.grow(q, nil)
	budgetLeft := q.budget.spend(j.playouts - before)
	if budgetLeft && r.Proven == board.None && r.Winrate >= sureWinrate && !q.thorough && q.budget.bounded() {
		r = j.hasten(q, r)
	}
	switch {
	case r.Proven == me:
		return prover.noteWin(q.pos, r)
	case pairedFor == me && r.Winrate < leavePairingAt:
		return won(me, paired)
	case r.Proven == me.Opponent() && !q.plain && budgetLeft:
		return j.resist(q)
	}
	return r
}
