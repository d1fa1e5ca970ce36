package search

import (
	"slices"

	"hexane/board"
	"hexane/internal/mcts"
)

// resultOf plays the first of some candidates.
func resultOf(candidates []Candidate, proven board.Colour) Result {
	return Result{Move: candidates[0].Move, Winrate: candidates[0].Winrate, Proven: proven, Candidates: candidates}
}

func candidateOf(c mcts.Candidate) Candidate {
	return Candidate{Move: c.Move, Winrate: c.Winrate, Visits: c.Visits, Prior: c.Prior, Proven: c.Proven, PV: c.PV}
}

// unsearched is a candidate that took no simulations.
func unsearched(move board.Move, winrate float64, proven board.Colour) Candidate {
	return Candidate{Move: move, Winrate: winrate, Proven: proven, PV: []board.Move{move}}
}

// unsearchedResult plays a move whose value is unknown.
func unsearchedResult(move board.Move) Result {
	return resultOf([]Candidate{unsearched(move, 0.5, board.None)}, board.None)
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

// promote puts a candidate first in a result, with the visits that it had.
func promote(r Result, best Candidate) Result {
	candidates := []Candidate{best}
	for _, c := range r.Candidates {
		if c.Move == best.Move {
			candidates[0].Visits, candidates[0].Prior = c.Visits, c.Prior
		} else {
			candidates = append(candidates, c)
		}
	}
	return resultOf(candidates, best.Proven)
}

func winrateOf(player, winner board.Colour) float64 {
	if player == winner {
		return 1
	}
	return 0
}

func indexOfMove(candidates []Candidate, move board.Move) int {
	return slices.IndexFunc(candidates, func(c Candidate) bool { return c.Move == move })
}

// without returns the moves that are not among some candidates.
func without(moves []board.Move, candidates []Candidate) []board.Move {
	return slices.DeleteFunc(slices.Clone(moves), func(move board.Move) bool { return indexOfMove(candidates, move) >= 0 })
}
