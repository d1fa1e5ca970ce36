package search

import (
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/route"
)

// This file says what to do once a game is decided, or as good as decided.

const (
	// sureMean is the tree's mean from which almost any move would seem to win.
	sureMean = 0.98
	// directnessCost is the mean that a more direct move may give up.
	directnessCost = 0.005
	// resistTime caps the search in a lost position.
	resistTime = 250 * time.Millisecond
)

// advancing returns those of some moves that bring the mover one stone nearer
// to winning.
func advancing(pos board.Position, moves []board.Move) []board.Move {
	return route.New(pos.Shape()).Advancing(knowledge.Stones(nil, pos), pos.ToPlay(), moves)
}

// preferShortestRoute stops a player who is sure to win from wandering: it searches
// again among the moves on a shortest route, and takes one that is as safe.
func (j *job) preferShortestRoute(q question, r Result) Result {
	q.moves, q.whole, q.show = advancing(q.pos, q.moves), false, nil
	if len(q.moves) == 0 || slices.Contains(q.moves, r.Move) || !j.inTime(q.budget) {
		return r
	}
	q.budget, q.thorough = q.budget.split(2), len(q.moves) == 1
	if direct := j.grow(q, nil); direct.mean >= r.mean-directnessCost {
		return promote(r, direct.Candidates[0])
	}
	return r
}

// resist finds the most stubborn move in a lost position. A search that cannot
// see the proof picks the move whose refutation is hardest to find.
func (j *job) resist(q question) Result {
	q.plain, q.thorough, q.show = true, false, nil
	if q.budget.timed() || q.budget.playouts == 0 {
		q.budget = q.budget.split(2)
		q.budget.endBy(time.Now().Add(resistTime))
	}
	return lost(q.pos.ToPlay(), j.grow(q, nil))
}

// settleOthers spends the rest of the budget on the moves that a proven win
// has left open.
func (j *job) settleOthers(q question, r Result) Result {
	q = j.withMovesListed(q)
	decided := slices.DeleteFunc(slices.Clone(r.Candidates), func(c Candidate) bool { return c.Proven == board.None })
	q.moves, q.thorough, q.visitAll = without(q.moves, decided), true, true
	if !q.budget.spend(j.playouts) || len(q.moves) == 0 || !j.inTime(q.budget) {
		return r
	}
	j.report(r)
	return j.grow(q, decided)
}
