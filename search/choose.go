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
		return j.withinBudget(b, func(b budget) Result { return j.playContract(pos, moves, b) })
	case pos.CanSwap() && (j.limits.Swap && len(moves) == 0 || slices.ContainsFunc(moves, board.Move.IsSwap)):
		return j.answerOpening(pos, moves, b)
	case j.limits.Swap && pos.Moves() == 0 && len(pos.Legal()) == pos.Shape().Cells():
		return j.withinBudget(b, func(b budget) Result { return j.open(pos, moves, b) })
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

// withMovesListed fills in what a question leaves to the defaults.
func (j *job) withMovesListed(q question) question {
	if q.whole = len(q.moves) == 0; q.whole {
		q.moves = q.pos.Legal()
	}
	q.plain = q.plain || j.searcher.tuning.Knowledge == 0
	return q
}

// play answers a question by the first step that settles it. Each step may also
// narrow the moves for the next.
func (j *job) play(q question) Result {
	q = j.withMovesListed(q)
	if r, settled := lookOneMoveAhead(&q); settled {
		return r
	}
	if j.searcher.rung.overlooksMoves() && !q.thorough {
		return j.playNoticed(q)
	}
	switch proof := j.proveWithoutSearch(&q); proof.Proven {
	case q.pos.ToPlay():
		return proof
	case q.pos.ToPlay().Opponent():
		return j.resist(q)
	}
	return j.searchTree(q)
}

// lookOneMoveAhead settles a game that ends with this move or the next. It is
// all that the weak levels know for certain.
func lookOneMoveAhead(q *question) (r Result, settled bool) {
	me, ahead := q.pos.ToPlay(), findTactics(q.pos, q.moves)
	q.moves = ahead.moves
	switch {
	case ahead.win.IsCell():
		return won(me, ahead.win), true
	case ahead.lost:
		return lost(me, unsearchedResult(q.moves[0])), true
	}
	return Result{}, false
}

// proveWithoutSearch asks a pairing, connections and earlier proofs who wins.
// The result has a move only if that is the mover.
func (j *job) proveWithoutSearch(q *question) Result {
	me, prover := q.pos.ToPlay(), j.searcher.prover
	pairedFor, pairedMove := pairingAmong(q.pos, q.moves)
	if pairedFor == me.Opponent() {
		return Result{Proven: pairedFor}
	}
	earlier := j.earlierWin(*q)
	switch winner := j.applyKnowledge(q); {
	case winner == me: // ahead of a pairing, which never attacks and so fills the board
		return prover.noteWin(q.pos, won(me, q.moves[0]))
	case winner == me.Opponent():
		return Result{Proven: winner}
	case pairedFor == me:
		return won(me, pairedMove)
	case q.whole && len(q.moves) == 1 && prover.movesSinceWin(q.pos) == 1: // a forced move keeps a win
		return prover.noteWin(q.pos, won(me, q.moves[0]))
	case earlier.Proven == me:
		return prover.noteWin(q.pos, earlier)
	}
	return Result{}
}

// searchTree grows the tree in turns with the solver. If that all but decides
// the game, what is left of the budget goes to ending it, or to holding out.
func (j *job) searchTree(q question) Result {
	me, before := q.pos.ToPlay(), j.playouts
	r := j.grow(q, nil)
	budgetLeft := q.budget.spend(j.playouts - before)
	if budgetLeft && r.Proven == board.None && r.mean >= sureMean && !q.thorough && q.budget.bounded() {
		r = j.preferShortestRoute(q, r)
	}
	switch {
	case r.Proven == me:
		return j.searcher.prover.noteWin(q.pos, r)
	case r.Proven == me.Opponent() && !q.plain && budgetLeft:
		return j.resist(q)
	}
	return r
}
