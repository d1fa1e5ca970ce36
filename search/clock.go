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
	// A player expects one more move for so many empty cells, but never fewer
	// than leastMovesLeft.
	cellsPerMove, leastMovesLeft = 5, 10
)

// plan returns the time for a usual move and for a hard one.
func (c Clock) plan(empties int) (usual, most time.Duration) {
	// In seconds, because a clock of centuries must not overflow.
	main := max(c.Main.Seconds()-reserve.Seconds(), c.Main.Seconds()/10, 0)
	share, limit := main/float64(max(empties/cellsPerMove, leastMovesLeft))+0.8*c.Increment.Seconds(), main/3
	if c.Stones > 0 {
		perStone := max(c.Period-min(reserve, c.Period/2), 0).Seconds() / float64(c.Stones)
		share, limit = share+0.7*perStone, limit+0.95*perStone
	}
	duration := func(seconds float64) time.Duration {
		return max(time.Duration(min(seconds, limit, 1e9)*float64(time.Second))-lag, 0)
	}
	return duration(share), duration(stretch * share)
}

// budget is what a search may spend. A zero field is no limit.
type budget struct {
	// A search ends at soft if its choice is clear, and at hard in any case.
	soft, hard time.Time
	playouts   int64
}

func newBudget(start time.Time, pos board.Position, limits Limits, level handicap) budget {
	b := budget{playouts: int64(limits.Playouts)}
	if limits.Clock != nil {
		usual, most := limits.Clock.plan(len(pos.Stones(board.None)))
		b.soft, b.hard = start.Add(usual), start.Add(most)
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

func (b budget) timed() bool { return !b.hard.IsZero() }

func (b budget) bounded() bool { return b.timed() || b.playouts > 0 }

func (b *budget) endBy(deadline time.Time) {
	if !b.timed() || deadline.Before(b.soft) {
		b.soft = deadline
	}
	if !b.timed() || deadline.Before(b.hard) {
		b.hard = deadline
	}
}

// split takes one nth of what is left, for one of several searches in a row.
func (b *budget) split(n int) budget {
	var part budget
	if now := time.Now(); b.timed() {
		part.endBy(now.Add(b.soft.Sub(now) / time.Duration(n)))
	}
	if b.playouts > 0 {
		part.playouts = max(b.playouts/int64(n), 1)
		b.spend(part.playouts)
	}
	return part
}

// spend leaves one playout at least, since none would mean no limit.
func (b *budget) spend(playouts int64) {
	if b.playouts > 0 {
		b.playouts = max(b.playouts-playouts, 1)
	}
}
