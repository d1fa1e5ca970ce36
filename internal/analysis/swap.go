package analysis

import (
	"math"
	"slices"

	"hexane/board"
	"hexane/search"
)

// SwapVerdict judges the second player's choice to swap or not.
type SwapVerdict struct {
	Stone           board.Move
	Swapped, Should bool
	// Winrate is the first stone's value to whoever keeps it.
	Winrate float64
	// Close means that the two choices lie within the margin of each other.
	Close bool
}

func (r *reviewRun) judgeSwap() (*SwapVerdict, error) {
	if len(r.turns) < 2 || r.turns[1].Node.Move == board.Resign {
		return nil, nil
	}
	first, second := r.turns[0], r.turns[1]
	if !second.Before.CanSwap() || second.Node.Colour == first.Node.Colour {
		return nil, nil
	}
	limits := r.limits
	limits.Swap = true
	result, err := r.searcher.Search(r.ctx, second.Before, limits)
	r.budget.spend(1)
	swap := slices.IndexFunc(result.Candidates, func(c search.Candidate) bool { return c.Move.IsSwap() })
	if err != nil || swap < 0 || r.stopped() {
		return nil, err
	}
	worth := result.Candidates[swap].Winrate
	return &SwapVerdict{
		Stone: first.Node.Move, Swapped: second.Node.Move.IsSwap(), Should: result.Move.IsSwap(),
		Winrate: worth, Close: math.Abs(worth-(1-worth)) <= second.margin,
	}, nil
}
