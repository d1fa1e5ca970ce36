package analysis

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/search"
)

func TestEvenOpeningsComeNearestEvenFirst(t *testing.T) {
	shape, _ := board.ParseShape("hex", "11")
	options, random := search.Options{Threads: 1, Seed: 1}, rand.New(rand.NewPCG(1, 2))
	var candidates [][]board.Move
	gaps := map[string]float64{}
	for range 300 {
		cells := random.Perm(shape.Cells())
		moves := []board.Move{board.Move(cells[0]), board.Move(cells[1]), board.Move(cells[2])}
		winrate, _, _ := search.New(options).Judge(board.New(shape).After(moves[0]).After(moves[1]).After(moves[2]))
		candidates, gaps[strings.Join(shape.Names(moves), " ")] = append(candidates, moves), math.Abs(winrate-0.5)
	}
	var found []float64
	for opening, err := range EvenOpenings(t.Context(), options, shape, slices.Values(candidates), search.Limits{Playouts: 4}) {
		gap, fresh := gaps[opening]
		if err != nil || !fresh {
			t.Fatalf("%q: %v", opening, err)
		}
		found = append(found, gap)
		delete(gaps, opening)
	}
	if len(found) < 2 || found[0] > 0.05 || slices.Max(found) <= 0.05 || slices.Max(found) > 0.15 {
		t.Errorf("the win rates are off even by %.2f", found)
	}
}

func TestNoSolvedOpeningIsEven(t *testing.T) {
	shape, _ := board.ParseShape("hex", "3")
	for _, evaluator := range []search.Evaluator{search.Net, search.Playouts} {
		options, candidates := search.Options{Threads: 1, Evaluator: evaluator}, [][]board.Move{{0}, {1}, {2}, {3}, {4}}
		for opening, err := range EvenOpenings(t.Context(), options, shape, slices.Values(candidates), search.Limits{}) {
			t.Errorf("with %v: %q, %v", evaluator, opening, err)
		}
	}
}

func TestEvenOpeningsStopWithTheirContext(t *testing.T) {
	shape, _ := board.ParseShape("hex", "9")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var errs []error
	for _, err := range EvenOpenings(ctx, search.Options{Threads: 1}, shape, slices.Values([][]board.Move{{0}, {1}}), search.Limits{}) {
		errs = append(errs, err)
	}
	if len(errs) != 1 || !errors.Is(errs[0], context.Canceled) {
		t.Errorf("got %v", errs)
	}
}
