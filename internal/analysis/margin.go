package analysis

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"hexane/board"
)

// Phases is how many parts of a game have a margin of their own.
const Phases = 3

// PhaseLength is the share of the cells that is filled in each phase but the last.
const PhaseLength = 0.1

// leastMargin holds however good the network is.
const leastMargin = 0.05

// marginsText has a line for each size of square board, in rising order: the side,
// and the margin of each phase in percent. tools/margins writes it.
//
//go:embed margins.txt
var marginsText string

// margins say how large a loss the review may see in a move that loses nothing.
type margins []sizeMargins

type sizeMargins struct {
	cells   int
	byPhase [Phases]float64
}

var builtInMargins = sync.OnceValue(func() margins {
	var all margins
	for line := range strings.Lines(marginsText) {
		var side int
		var p [Phases]float64
		if _, err := fmt.Sscanf(line, "%d: %f %f %f", &side, &p[0], &p[1], &p[2]); err != nil {
			panic(fmt.Errorf("margins.txt: %w", err))
		}
		for phase, percent := range p {
			p[phase] = max(percent/100, leastMargin)
		}
		all = append(all, sizeMargins{side * side, p})
	}
	return all
})

// at interpolates between the sizes measured. Beyond them it takes the nearest.
func (m margins) at(pos board.Position) float64 {
	cells := pos.Shape().Cells()
	filled := float64(cells-len(pos.Stones(board.None))) / float64(cells)
	phase := min(int(filled/PhaseLength), Phases-1)
	below := m[0]
	for _, above := range m[1:] {
		if cells < above.cells {
			part := max(0, float64(cells-below.cells)/float64(above.cells-below.cells))
			return below.byPhase[phase] + part*(above.byPhase[phase]-below.byPhase[phase])
		}
		below = above
	}
	return below.byPhase[phase]
}
