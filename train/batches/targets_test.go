package main

import (
	"math"
	"testing"

	"hexane/board"
	"hexane/internal/selfplay"
)

func TestWinrateFadesFromTheSearchToTheResult(t *testing.T) {
	// Both sides think that they are even, and after three turns Black has won.
	even := selfplay.Turn{Winrate: selfplay.One / 2}
	game := &selfplay.Game{Winner: board.Black, Turns: []selfplay.Turn{even, even, even}}
	for _, c := range []struct {
		turn          int
		horizon, want float64
	}{{2, 1, 0.75}, {1, 1, 0.375}, {0, 1, 0.5625}, {0, 1e9, 1}, {1, 1e9, 0}, {2, 0, 0.5}} {
		if got := (position{game, c.turn}).winrate(c.horizon); math.Abs(float64(got)-c.want) > 1e-4 {
			t.Errorf("turn %d, horizon %g: got %g, want %g", c.turn, c.horizon, got, c.want)
		}
	}
}
