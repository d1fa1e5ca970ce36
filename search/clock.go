package search

import (
	"time"

	"hexane/board"
)

const (
	// reserve is never planned with. It covers a stall of the process or the
	// connection to the referee.
	reserve = 200 * time.Millisecond
	// lag is what each move may cost beyond the search.
	lag = 3 * time.Millisecond
	// stretch is how much longer than usual a hard move may take.
	stretch = 2.5
)

// movesToThink returns how many more of the mover's moves are likely to need
// thought.
func movesToThink(shape *board.Shape, empties int) float64 {
	cells := float64(shape.Cells())
	if shape.Rhombus() == nil {
		return max(float64(empties)/5, 10)
	}
	// Hex is mostly proven by the time that so much of the board is filled, and
	// the moves after that are instant. A game that lasts longer spends a fixed
	// share of what is left on each move.
	const provenAt = 0.35
	stones := cells - float64(empties)
	return max((float64(provenAt*cells)-stones)/2, cells/25, 6)
}

// plan returns the time for a usual move and for a hard one.
func (c Clock) plan(shape *board.Shape, empties int) (usual, most time.Duration) {
	// Even the instant moves of a decided game lag, perhaps until the board is full.
	kept := reserve + (lag-min(max(c.Increment, 0), lag))*time.Duration(empties/2)
	// In seconds, because a clock of centuries must not overflow.
	main := max(c.Main.Seconds()-kept.Seconds(), c.Main.Seconds()/10, 0)
	share, limit := main/movesToThink(shape, empties)+c.Increment.Seconds(), main/3
	if c.Stones > 0 {
		perStone := max(c.Period-min(reserve, c.Period/2), 0).Seconds() / float64(c.Stones)
		share, limit = share+float64(0.9*perStone), limit+float64(0.95*perStone)
	}
	duration := func(seconds float64) time.Duration {
		return max(time.Duration(min(seconds, limit, 1e9)*float64(time.Second))-lag, 0)
	}
	return duration(share), duration(stretch * share)
}

// keepsUnusedTime reports whether a quick move leaves more for the later ones.
func (c Clock) keepsUnusedTime() bool { return c.Main > 0 || c.Stones > 1 }

// budget is what a search may spend. A zero field is no limit.
type budget struct {
	// A search of usual difficulty ends at usual, and every search by latest.
	usual, latest time.Time
	// flexible means that the time which this move leaves goes to later ones.
	flexible bool
	playouts int64
}

func newBudget(start time.Time, pos board.Position, limits Limits, level rung) budget {
	b := budget{playouts: int64(limits.Playouts)}
	if limits.Clock != nil {
		usual, most := limits.Clock.plan(pos.Shape(), len(pos.Stones(board.None)))
		b.usual, b.latest, b.flexible = start.Add(usual), start.Add(most), limits.Clock.keepsUnusedTime()
	}
	if limits.MoveTime > 0 {
		b.endBy(start.Add(limits.MoveTime))
	}
	if level.moveTime > 0 {
		b.endBy(start.Add(level.moveTime))
	}
	if level.simulations > 0 && (b.playouts == 0 || b.playouts > level.simulations) {
		b.playouts = level.simulations
	}
	return b
}

func (b budget) timed() bool { return !b.latest.IsZero() }

func (b budget) bounded() bool { return b.timed() || b.playouts > 0 }

func (b *budget) endBy(end time.Time) {
	if !b.timed() || end.Before(b.usual) {
		b.usual = end
	}
	if !b.timed() || end.Before(b.latest) {
		b.latest = end
	}
}

// split takes one nth of what is left, for one of several searches in a row.
func (b *budget) split(n int) budget {
	var part budget
	if now := time.Now(); b.timed() {
		part.endBy(now.Add(b.usual.Sub(now) / time.Duration(n)))
	}
	if b.playouts > 0 {
		part.playouts = max(b.playouts/int64(n), 1)
		b.spend(part.playouts)
	}
	return part
}

// spend takes some playouts off the budget, and reports whether that left any.
// It leaves one in any case, since none would mean no limit.
func (b *budget) spend(playouts int64) bool {
	if b.playouts == 0 {
		return true
	}
	left := b.playouts - playouts
	b.playouts = max(left, 1)
	return left > 0
}
