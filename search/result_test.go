package search

import (
	"context"
	"math"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/treetest"
)

func TestAPriorIsTheShareAmongAllLegalMoves(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		// The idle network's logit for a cell is its number modulo 7.
		weight := func(cell board.Move) float64 {
			if tree.evaluator == Playouts {
				return 1
			}
			return math.Exp(float64(cell % 7))
		}
		for text, named := range map[string][]board.Move{
			"hex 11 f6":                 {0, 70},
			"hex 7 a1":                  nil, // knowledge prunes some moves
			"hex 9 b:g2 b:f4 b:e6 b:d8": nil, // connections decide it
			"hex 3 b:b1 b:b2 w:a1":      nil, // a win in one
			"hex 5x4":                   nil, // a pairing
		} {
			pos, total := treetest.Position(t, text), 0.0
			for _, cell := range pos.Legal() {
				total += weight(cell)
			}
			check := func(r Result) {
				for _, c := range r.Candidates {
					if want := weight(c.Move) / total; math.Abs(c.Prior-want) > 1e-9 {
						t.Fatalf("%s: %s has the prior %v, want %v", text, pos.Shape().Name(c.Move), c.Prior, want)
					}
				}
			}
			s := New(Options{Threads: 1, Seed: 1, Evaluator: tree.evaluator, Network: &Network{&idleNetwork{}}})
			check(mustSearch(t, s, pos, Limits{Playouts: 30, Analyse: true, Moves: named, Progress: check, Interval: 1}))
		}
	})
}

func TestNoMoveIsWorthNothingWithoutAVisitOrAProof(t *testing.T) {
	onBothTrees(t, checkUnvisitedMoves)
}

func checkUnvisitedMoves(t *testing.T, tree testedTree) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	unvisited := 0
	for text, pos := range tree.positions(t,
		"hex 1", "hex 7", "hex 9 e5", "hex 19 j10 d16", "hex 7 d3 b4 c5 e4 e1 d5 b7 c4", "hex 5x4 c2",
		"rectangle 7x9", "atoll 11 f5", "unlur 5", "unlur 5 e5 pass",
	) {
		for _, ctx := range []context.Context{t.Context(), stopped} {
			for _, limits := range []Limits{{Playouts: 20}, {Playouts: 20, Swap: true, Analyse: true, SettleAll: true}} {
				r, err := tree.searcher(1, 1).Search(ctx, pos, limits)
				if err != nil {
					t.Fatal(err)
				}
				for _, c := range r.Candidates {
					if c.Visits > 0 || c.Proven != board.None {
						continue
					}
					if unvisited++; c.Winrate < 0.001 || math.IsNaN(c.Winrate) {
						t.Errorf("%s: %s is worth %v", text, pos.Shape().Name(c.Move), c.Winrate)
					}
				}
			}
		}
	}
	if unvisited < 500 {
		t.Errorf("saw only %d moves with no visit", unvisited)
	}
}
