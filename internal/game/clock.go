package game

import (
	"cmp"
	"time"

	"hexane/board"
	"hexane/search"
)

// TimeControl is the time that each player gets. The zero value is no clock.
type TimeControl struct {
	// Main is the time for the game, and Increment is added after each move.
	Main, Increment time.Duration
	// Cap, if not 0, is the most main time that increments can build up.
	Cap time.Duration
	// MoveCap, if not 0, is the most that one move may take.
	MoveCap time.Duration
	// Period is the time for every Stones moves once Main has run out.
	Period time.Duration
	Stones int
	// Japanese means that a correction counts periods instead of stones. The
	// engine moves within one period, so the number of periods is no matter.
	Japanese bool
}

// unseenLag is charged on each move for the time that the referee counts and
// we cannot see. Without corrections it would add up over a game.
const unseenLag = 2 * time.Millisecond

type clock struct {
	left    search.Clock
	running bool
	// replaced is the clock as it was before any correction since the latest move.
	replaced *clock
}

// clocks has Black's clock and White's.
type clocks [2]clock

func (cs *clocks) of(c board.Colour) *clock { return &cs[c-board.Black] }

// traded lets the clocks follow players who trade colours. A correction
// already names the new colour.
func (cs clocks) traded() clocks {
	after := cs
	for i, c := range cs {
		if other := &cs[1-i]; c.replaced == nil {
			after[i] = *cmp.Or(other.replaced, other)
		}
	}
	return after
}

func (c *clock) charge(spent time.Duration, control TimeControl) {
	if !c.running {
		return
	}
	left := &c.left
	over := spent - left.Main
	left.Main = max(-over, 0)
	if over > 0 && left.Stones > 0 {
		left.Period, left.Stones = max(left.Period-over, 0), left.Stones-1
		if left.Stones == 0 {
			left.Period, left.Stones = control.Period, control.Stones
		}
		return
	}
	left.Main += control.Increment
	if control.Cap > 0 {
		left.Main = min(left.Main, control.Cap)
	}
}

// TimeControl returns what [Game.SetTimeControl] was given.
func (g *Game) TimeControl() TimeControl { return g.control }

// SetTimeControl gives both players a full clock, now and in each new game.
func (g *Game) SetTimeControl(control TimeControl) {
	full := clock{
		left:    search.Clock{Main: control.Main, Increment: control.Increment, Period: control.Period, Stones: control.Stones},
		running: control != TimeControl{},
	}
	g.control, g.clocks = control, clocks{full, full}
	for i := range g.past {
		g.past[i].clocks = g.clocks
	}
}

// TimeLeft returns a colour's clock, and whether it is playing on one.
func (g *Game) TimeLeft(c board.Colour) (search.Clock, bool) {
	return g.clocks.of(c).left, g.clocks.of(c).running
}

// SetTimeLeft corrects a colour's clock, and starts it if there was none. With
// no stones the time is main time; otherwise it is byo-yomi for so many moves.
func (g *Game) SetTimeLeft(c board.Colour, remaining time.Duration, stones int) {
	left := search.Clock{Increment: g.control.Increment, Period: g.control.Period, Stones: g.control.Stones}
	switch remaining = max(remaining, 0); {
	case stones == 0:
		left.Main = remaining
	case g.control.Japanese:
		left.Period = remaining
	default:
		left.Period, left.Stones = remaining, stones
	}
	old := *g.clocks.of(c)
	*g.clocks.of(c) = clock{left: left, running: true, replaced: cmp.Or(old.replaced, &old)}
}
