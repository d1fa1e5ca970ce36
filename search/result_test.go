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

func TestMovesWithNoVisitAreWorthWhatASearchFindsOnAverage(t *testing.T) {
	options := Options{Threads: 1, Seed: 1, Evaluator: Net, Tuning: map[string]float64{"knowledge": 0}}
	for _, texts := range [][]string{
		{"hex 9 a3 e5 d6", "hex 9 c2 e5 f5 f4", "hex 9 a9 d6 f5", "hex 9 h2"},
		{"hex 11 a3 f6 h5 g7 d7 e5 c5 d3 b4 c2 i6 h8 j8 i9", "hex 11 c2 e7 g6 f5 d6 e4 h4 g8 i7 h9 c8 d8 f7 e9", "hex 11 a11 f6 g7 h5 e5 d7 f4 c6 i6 j4"},
		{"hex 13 a3 j4 d10 e9", "hex 13 c2 d10 j4 h7 f8", "hex 13 a13 g7 j5 d9 e10 i5", "hex 13 g3 d10"},
	} {
		s, excess, count := New(options), 0.0, 0.0
		for _, text := range texts {
			pos := treetest.Position(t, text)
			for _, c := range mustSearch(t, s, pos, Limits{Playouts: 16, Analyse: true}).Candidates {
				if c.Visits == 0 && c.Move%7 == 0 {
					reply := mustSearch(t, s, pos.After(c.Move), Limits{Playouts: 16, Analyse: true})
					excess, count = excess+c.Winrate-(1-reply.Winrate), count+1
				}
			}
		}
		if count < 30 || math.Abs(excess/count) > 0.08 {
			t.Errorf("%s and the like: %v moves are overrated by %.3f", texts[0], count, excess/count)
		}
	}
}
