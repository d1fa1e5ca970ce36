package search

import (
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/mcts/uct/playout"
)

// question asks for the best stone in a position where the colours take turns.
type question struct {
	pos board.Position
	// moves, if not empty, are the cells to choose from.
	moves  []board.Move
	budget budget
	// thorough uses the whole budget even once the choice is clear.
	thorough bool
	// plain leaves out connections, inferior cells and the solver.
	plain bool
	// show, if not nil, gets the result so far when a report is due.
	show func(Result)
}

// play answers a question by the cheapest means that settles it: one-move
// tactics, a pairing, Hex knowledge, and then the tree with the solver.
func (j *job) play(q question) Result {
	me, whole := q.pos.ToPlay(), len(q.moves) == 0
	if whole {
		q.moves = q.pos.Legal()
	}
	q.plain = q.plain || j.tuning.Knowledge == 0
	t := findTactics(q.pos, q.moves)
	switch {
	case t.win.IsCell():
		return won(me, t.win)
	case j.handicap.guess != nil && !q.thorough:
		return resultOf([]Candidate{unsearched(j.handicap.guess(q.pos, t.playable, j.random), 0.5, board.None)}, board.None)
	case t.lost:
		return lost(me, resultOf([]Candidate{unsearched(t.moves[0], 0, board.None)}, board.None))
	}
	q.moves = t.moves
	if j.handicap.pick != nil && !q.thorough {
		q.thorough = true
		r := j.grow(q, whole)
		return promote(r, j.handicap.pick(q.pos, r.Candidates, j.random))
	}

	winner, reply := pairing(q.pos)
	if winner == me && !reply.IsCell() {
		reply = quickest(q.pos, q.moves)
	}
	if winner == me && slices.Contains(q.moves, reply) {
		return won(me, reply)
	}
	if winner == me.Opponent() {
		return j.resist(q)
	}
	recalled := j.recall(q)
	switch winner = j.consult(&q, whole); {
	case winner == me, whole && len(q.moves) == 1 && j.prover.debt(q.pos) == 1:
		return j.prover.promise(q.pos, won(me, q.moves[0]))
	case winner == me.Opponent():
		return j.resist(q)
	case recalled.Proven == me:
		return j.prover.promise(q.pos, recalled)
	}

	before := j.playouts
	r := j.grow(q, whole)
	spent := j.playouts - before
	more := q.budget.playouts == 0 || spent < q.budget.playouts
	q.budget.spend(spent)
	if more && r.Proven == board.None && r.Winrate >= sureWinrate && !q.thorough && q.budget.bounded() {
		r = j.hasten(q, r)
	}
	switch {
	case r.Proven == me:
		return j.prover.promise(q.pos, r)
	case r.Proven == me.Opponent() && !q.plain && more:
		return j.resist(q)
	}
	return r
}

func won(me board.Colour, move board.Move) Result {
	return resultOf([]Candidate{unsearched(move, 1, me)}, me)
}

// lost marks a result as a proven loss, but keeps its order of moves.
func lost(me board.Colour, r Result) Result {
	r.Winrate, r.Proven = 0, me.Opponent()
	for i := range r.Candidates {
		r.Candidates[i].Winrate, r.Candidates[i].Proven = 0, r.Proven
	}
	return r
}

// resistTime caps the search in a lost position.
const resistTime = 250 * time.Millisecond

// resist finds the most stubborn move in a lost position. A search that cannot
// see the proof picks the move whose refutation is hardest to find.
func (j *job) resist(q question) Result {
	q.plain, q.thorough, q.show = true, false, nil
	if q.budget.timed() || q.budget.playouts == 0 {
		q.budget = q.budget.split(2)
		q.budget.endBy(time.Now().Add(resistTime))
	}
	return lost(q.pos.ToPlay(), j.grow(q, false))
}

// tactics is what looking one move ahead for each side shows.
type tactics struct {
	// win ends the game at once, or is NoMove.
	win board.Move
	// playable leaves out the moves that lose at once, unless all do.
	playable []board.Move
	// moves also leaves out those that fail to block a win, unless all do.
	moves []board.Move
	lost  bool
}

func findTactics(pos board.Position, moves []board.Move) tactics {
	me, opponent := pos.ToPlay(), pos.ToPlay().Opponent()
	var ownGoals, threats []board.Move
	for _, e := range playout.New(pos).Endings(nil) {
		if e.Winner[me] == me && slices.Contains(moves, e.Cell) {
			return tactics{win: e.Cell}
		}
		if e.Winner[me] == opponent {
			ownGoals = append(ownGoals, e.Cell)
		}
		if e.Winner[opponent] == opponent {
			threats = append(threats, e.Cell)
		}
	}
	t := tactics{win: board.NoMove, moves: moves, lost: len(threats) > 1}
	keep := func(wanted func(board.Move) bool) {
		kept := slices.DeleteFunc(slices.Clone(t.moves), func(m board.Move) bool { return !wanted(m) })
		if len(kept) == 0 {
			t.lost = true
		} else {
			t.moves = kept
		}
	}
	keep(func(m board.Move) bool { return !slices.Contains(ownGoals, m) })
	t.playable = t.moves
	keep(func(m board.Move) bool { return len(threats) == 0 || slices.Contains(threats, m) })
	return t
}
