package search

import (
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/route"
)

// shortestPathCells returns those of some moves that bring the mover one stone
// nearer to winning.
func shortestPathCells(pos board.Position, moves []board.Move) []board.Move {
	return route.New(pos.Shape()).Advancing(knowledge.Stones(nil, pos), pos.ToPlay(), moves)
}

// quickest returns a move that hastens a win which no move can spoil.
func quickest(pos board.Position, moves []board.Move) board.Move {
	return append(shortestPathCells(pos, moves), moves[0])[0]
}

const (
	// From sureWinrate on, almost any move seems to win.
	sureWinrate = 0.98
	// hasteCost is the win rate that a more direct move may give up.
	hasteCost = 0.005
)

// hasten stops a player who is sure to win from wandering: it searches again
// among the moves on a shortest path, and takes one that is as safe.
func (j *job) hasten(q question, r Result) Result {
	q.moves, q.show = shortestPathCells(q.pos, q.moves), nil
	if len(q.moves) == 0 || slices.Contains(q.moves, r.Move) || !j.inTime(q.budget) {
		return r
	}
	q.budget, q.thorough = q.budget.split(2), len(q.moves) == 1
	if direct := j.grow(q, false); direct.Winrate >= r.Winrate-hasteCost {
		return promote(r, direct.Candidates[0])
	}
	return r
}
