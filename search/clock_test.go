package search

import (
	"math"
	"testing"
	"time"

	"hexane/internal/testutil/treetest"
)

// A player who takes the most time on every move, and lags too, must survive
// a game that fills the board.
func TestTheClockNeverRunsOut(t *testing.T) {
	const ms = time.Millisecond
	shape := treetest.Position(t, "hex 13").Shape()
	for _, start := range []Clock{
		{Main: 2 * time.Second},
		{Main: 500 * ms, Increment: 50 * ms},
		{Main: time.Minute, Increment: time.Minute},
		{Period: time.Second, Stones: 1},
		{Main: time.Second, Period: time.Second, Stones: 10},
		{Main: math.MaxInt64},
	} {
		c := start
		for empties := 169; empties > 0; empties -= 2 {
			usual, most := c.plan(shape, empties)
			if usual > most || empties == 169 && usual < 30*ms {
				t.Fatalf("%+v: planned %v, at most %v", c, usual, most)
			}
			if c.Main -= most + 2*ms; c.Main < 0 {
				c.Main, c.Period, c.Stones = 0, c.Period+c.Main, c.Stones-1
			}
			if c.Period < 0 {
				t.Fatalf("%+v ran out with %d cells left", start, empties)
			}
			if c.Stones == 0 {
				c.Period, c.Stones = start.Period, start.Stones
			}
			c.Main += c.Increment
		}
	}
}

func TestAnEmptyClockStillMoves(t *testing.T) {
	for _, c := range []Clock{{}, {Main: -time.Second}} {
		pos := treetest.Position(t, "hex 11")
		treetest.After(t, pos, mustSearch(t, searcher(Max), pos, Limits{Clock: &c}).Move)
	}
}
