// Package simd holds the inner loops of the playout search. Each has a vector
// kernel, chosen at run time, and a twin in Go with identical results.
package simd

import (
	"math"

	"hexane/internal/support/isa"
)

//go:generate go run -C ../../../../tools/kernels ./simd -out ../../internal/mcts/uct/simd/generated_amd64.s -stubs ../../internal/mcts/uct/simd/generated_amd64.go -pkg simd
//go:generate go run -C ../../../../tools/kernels ./neon -pkg simd -out ../../internal/mcts/uct/simd/generated_arm64

var useVectors = isa.Has(vectorSet)

// Kernel names the code in use.
func Kernel() string {
	if useVectors {
		return string(vectorSet)
	}
	return string(isa.Go)
}

// Height is the most rows in a grid.
const Height = 32

// Rows is a grid, one word a row. Floods read the low half of each word.
type Rows [Height]uint64

// Route asks for a path of stones inside Within, from From to To.
type Route struct{ Within, From, To [Height]uint32 }

// Connects reports whether the stones hold such a path. The route lies in the
// first height rows, and height is less than Height.
func Connects(stones *Rows, route *Route, height int) bool {
	switch {
	case !useVectors:
		return connectsGo(stones, route, height)
	case height < Height/2:
		return connects16Vector(&stones[0], &route.Within[0])
	}
	return connects32Vector(&stones[0], &route.Within[0])
}

func connectsGo(stones *Rows, route *Route, height int) bool {
	var reached [Height + 2]uint32 // row y is at y+1
	grow := func(y int) bool {
		within := uint32(stones[y]) & route.Within[y]
		above, old, below := reached[y], reached[y+1], reached[y+2]
		row := (route.From[y] | old | above | above>>1 | below | below<<1) & within
		if row == old {
			return false
		}
		for before := uint32(0); row != before; {
			before, row = row, (row|row<<1|row>>1)&within
		}
		reached[y+1] = row
		return true
	}
	for grew := true; grew; {
		grew = false
		for y := range height {
			grew = grow(y) || grew
			if reached[y+1]&route.To[y] != 0 {
				return true
			}
		}
		for y := height - 2; y >= 0; y-- {
			grew = grow(y) || grew
		}
	}
	return false
}

// Lanes divides the width of every table.
const Lanes = 8

// The columns of a Table. A move whose link is negative is closed.
const (
	Visits = iota
	Wins
	RaveVisits
	RaveWins
	Links
	// Priors holds the bits of a float32 that is not negative.
	Priors
	Columns
)

// Table holds a node's moves: each column in turn, of one width up to 1024.
// Counts are never negative, and an open move has RAVE visits.
type Table []int32

// Column returns one column of the table.
func (t Table) Column(column int) []int32 {
	width := len(t) / Columns
	return t[column*width:][:width]
}

// IndexMask is the low bits of a score, which give way to the move's index so
// that one integer maximum finds the best move.
const IndexMask = 1<<10 - 1

// Select returns the open move with the best score, or -1 if there is none.
// The score blends the move's own win rate with RAVE's by the minimum-error
// schedule of Gelly and Silver (2011), and adds about
// (explore+prior)/sqrt(visits+1).
func (t Table) Select(bias, explore float32) int {
	var best int32
	if useVectors {
		best = selectVector(&t[0], len(t)/Columns, bias, explore)
	} else {
		best = t.selectGo(bias, explore)
	}
	if best < 0 {
		return -1
	}
	return int(best & IndexMask)
}

func (t Table) selectGo(bias, explore float32) int32 {
	visits, wins := t.Column(Visits), t.Column(Wins)
	raveVisits, raveWins := t.Column(RaveVisits), t.Column(RaveWins)
	priors, best := t.Column(Priors), int32(-1)
	for i, link := range t.Column(Links) {
		if link < 0 {
			continue
		}
		// The conversions stop the compiler from fusing a multiply with an add.
		n, raveN := float32(visits[i]), float32(raveVisits[i])
		weight := float32(raveN*bias) + 1
		score := (float32(float32(wins[i])*weight) + float32(raveWins[i])) / (float32(n*weight) + raveN)
		score += float32((explore + math.Float32frombits(uint32(priors[i]))) * inverseRoot(n+1))
		best = max(best, int32(math.Float32bits(score))&^IndexMask|int32(i))
	}
	return best
}

// inverseRoot is within 4% of 1/sqrt(x), by halving the exponent. Unlike the
// processor's own estimate it is the same on every machine.
func inverseRoot(x float32) float32 { return math.Float32frombits(0x5f3759df - math.Float32bits(x)>>1) }

// Credit gives a RAVE visit, and won wins (0 or 1), to each move whose cell has
// the given owner.
func (t Table) Credit(owners []int8, owner int8, won int32) {
	width := len(t) / Columns
	owners = owners[:width]
	if useVectors {
		creditVector(&t[RaveVisits*width], &owners[0], width, int32(owner), won)
		return
	}
	visits, wins := t[RaveVisits*width:][:width], t[RaveWins*width:][:width]
	for i, o := range owners {
		var mine int32
		if o == owner {
			mine = 1
		}
		visits[i] += mine
		wins[i] += mine & won
	}
}

// Merge adds to t's counts what a private copy has gained since it was base.
func (t Table) Merge(private, base Table) {
	counts := t[:len(t)/Columns*Links]
	private, base = private[:len(counts)], base[:len(counts)]
	if useVectors {
		mergeVector(&counts[0], &private[0], &base[0], len(counts))
		return
	}
	for i := range counts {
		counts[i] += private[i] - base[i]
	}
}
