package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"hexane/board"
	"hexane/search"
)

// Opening is the value of one first move.
type Opening struct {
	Cell board.Move
	// Winrate is for the stone's colour, if nobody swaps. For the first stone
	// of a contract it is Black's, should the other player take Black at once.
	Winrate float64
	// Proven is the colour that wins with perfect play, or None if unknown.
	Proven board.Colour
}

// Openings values each first move on an empty board, in order of cell. It
// searches one cell of each symmetric set, with limits for each, and calls
// progress, if not nil, after every search. If ctx ends it returns those done.
func Openings(ctx context.Context, s *search.Searcher, empty board.Position, limits search.Limits,
	progress func(done, total int),
) ([]Opening, error) {
	limits.Analyse, limits.Swap = true, false
	sets := symmetricSets(empty)
	var openings []Opening
	for i, set := range sets {
		opening, err := valueOpening(ctx, s, empty, set[0], limits)
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			break
		}
		for _, opening.Cell = range set {
			openings = append(openings, opening)
		}
		if progress != nil {
			progress(i+1, len(sets))
		}
	}
	slices.SortFunc(openings, func(a, b Opening) int { return int(a.Cell - b.Cell) })
	return openings, nil
}

// RefineNearestEven searches again, with larger limits, the count symmetric sets of a whole
// list of [Openings] that are nearest even, since those decide the swap.
func RefineNearestEven(ctx context.Context, s *search.Searcher, empty board.Position, limits search.Limits, openings []Opening, count int) error {
	limits.Analyse, limits.Swap = true, false
	byCell := map[board.Move]*Opening{}
	for i := range openings {
		byCell[openings[i].Cell] = &openings[i]
	}
	gap := func(set []board.Move) float64 { return math.Abs(byCell[set[0]].Winrate - 0.5) }
	sets := symmetricSets(empty)
	slices.SortStableFunc(sets, func(a, b []board.Move) int { return cmp.Compare(gap(a), gap(b)) })
	for _, set := range sets[:min(count, len(sets))] {
		opening, err := valueOpening(ctx, s, empty, set[0], limits)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, opening.Cell = range set {
			*byCell[opening.Cell] = opening
		}
	}
	return nil
}

func symmetricSets(empty board.Position) [][]board.Move {
	var sets [][]board.Move
	for _, cell := range empty.Legal() {
		if !cell.IsCell() {
			continue
		}
		var set []board.Move
		for _, image := range empty.Shape().Symmetries() {
			set = append(set, image[cell])
		}
		if slices.Sort(set); set[0] == cell {
			sets = append(sets, slices.Compact(set))
		}
	}
	return sets
}

func valueOpening(ctx context.Context, s *search.Searcher, pos board.Position, cell board.Move, limits search.Limits) (Opening, error) {
	if err := pos.Play(pos.ToPlay(), cell); err != nil {
		return Opening{}, err
	}
	if pos.InContract() {
		limits.Moves = []board.Move{board.Pass}
		r, err := s.Search(ctx, pos, limits)
		return Opening{Winrate: r.Winrate}, err
	}
	r, err := s.Search(ctx, pos, limits)
	return Opening{Winrate: 1 - r.Winrate, Proven: r.Proven}, err
}
