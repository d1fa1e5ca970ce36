// Package analysis asks the search the questions that a player has: what are
// these moves worth, how good is each opening, and where was this game lost.
package analysis

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hexane/board"
	"hexane/search"
)

// Position searches a position for its values. Unlike a plain search, it gives
// each of limits.Moves an equal part of the budget and a value of its own, and
// Proven then still speaks of the whole position. A finished game has no
// candidates.
func Position(ctx context.Context, s *search.Searcher, pos board.Position, limits search.Limits) (search.Result, error) {
	named := slices.Compact(slices.Sorted(slices.Values(limits.Moves)))
	limits.Analyse, limits.Moves = true, nil
	if len(named) == 0 || pos.Winner() != board.None {
		return s.Search(ctx, pos, limits)
	}
	limits.MoveTime = (limits.MoveTime + time.Duration(len(named)) - 1) / time.Duration(len(named))
	limits.Playouts = (limits.Playouts + len(named) - 1) / len(named)
	var total search.Result
	progress := limits.Progress
	for _, move := range named {
		next := pos
		if err := next.Play(pos.ToPlay(), move); err != nil {
			return total, err
		}
		with := func(reply search.Result) search.Result {
			return withCandidate(total, pos.ToPlay(), candidateFrom(pos, next, reply), reply)
		}
		if progress != nil {
			limits.Progress = func(reply search.Result) { progress(with(reply)) }
		}
		reply, err := s.Search(ctx, next, limits)
		if err != nil {
			return total, err
		}
		total = with(reply)
	}
	return total, nil
}

// candidateFrom values a move by the search of the position after it. The two
// players always take turns, even where a swap or a contract trades colours.
func candidateFrom(before, after board.Position, reply search.Result) search.Candidate {
	_, move := after.Last()
	c := search.Candidate{Move: move, Winrate: 1 - reply.Winrate, Visits: reply.Playouts, PV: []board.Move{move}}
	if len(reply.Candidates) > 0 && after.Shape() == before.Shape() {
		c.PV = append(c.PV, reply.Candidates[0].PV...)
	}
	switch reply.Proven {
	case after.ToPlay():
		c.Proven = before.ToPlay().Opponent()
	case after.ToPlay().Opponent():
		c.Proven = before.ToPlay()
	}
	return c
}

func withCandidate(r search.Result, mover board.Colour, c search.Candidate, cost search.Result) search.Result {
	r.Candidates = append(slices.Clone(r.Candidates), c)
	slices.SortStableFunc(r.Candidates, func(a, b search.Candidate) int { return cmp.Compare(b.Winrate, a.Winrate) })
	r.Move, r.Winrate = r.Candidates[0].Move, r.Candidates[0].Winrate
	r.Playouts, r.Elapsed = r.Playouts+cost.Playouts, r.Elapsed+cost.Elapsed
	if c.Proven == mover {
		r.Proven = mover
	}
	return r
}
