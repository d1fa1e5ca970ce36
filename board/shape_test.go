package board_test

import (
	"math"
	"strings"
	"testing"

	"hexane/board"
)

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		game, size        string
		cells, symmetries int
	}{
		{"hex", "", 121, 2}, {"HEX", "7X6", 42, 2}, {"hex", "26", 676, 2}, {"hex", "1", 1, 1},
		{"rectangle", "", 188, 4}, {"rectangle", "3x3", 8, 4}, {"rectangle", "10x11", 105, 4},
		{"atoll", "", 104, 2}, {"atoll", "15", 202, 2}, {"atoll", "19", 332, 2},
		{"unlur", "", 91, 12}, {"unlur", "4", 37, 12}, {"unlur", "8", 169, 12},
	} {
		shape := shapeOf(t, c.game, c.size)
		if shape.Cells() != c.cells || len(shape.Symmetries()) != c.symmetries {
			t.Errorf("%s: %d cells and %d symmetries, want %d and %d", shape, shape.Cells(), len(shape.Symmetries()), c.cells, c.symmetries)
		}
		if shapeOf(t, shape.Game(), shape.Size()) != shape {
			t.Errorf("%s does not read back as itself", shape)
		}
		if drawn := board.New(shape).String(); strings.Count(drawn, ".") != c.cells || strings.Contains(drawn, "\n\n") {
			t.Errorf("%s is drawn without a cell or with a blank line:\n%s", shape, drawn)
		}
		for cell := range board.Move(shape.Cells()) {
			if m, err := shape.ParseMove(strings.ToUpper(shape.Name(cell))); m != cell || shape.Cell(shape.Point(cell)) != cell {
				t.Fatalf("%s: %s reads back as %d, %v", shape, shape.Name(cell), m, err)
			}
			x, y := shape.Centre(shape.Point(cell))
			for _, p := range shape.Point(cell).Neighbours() {
				if nx, ny := shape.Centre(p); math.Abs(math.Hypot(nx-x, ny-y)-1) > 1e-9 {
					t.Fatalf("%s: %s is not drawn one unit from its neighbour", shape, shape.Name(cell))
				}
			}
		}
	}
}

func TestRefusedShapes(t *testing.T) {
	for game, sizes := range map[string][]string{
		"hex":       {"0", "27", "1000", "-3", "3x", "x3", "3x0", "3x3x3", "2.5", "eleven", "267"},
		"rectangle": {"1x3", "5x4", "5x1", "20x15", "2x27"},
		"atoll":     {"13", "11x11"},
		"unlur":     {"3", "9", "6x6"},
		"go":        {"19"},
	} {
		for _, size := range sizes {
			if shape, err := board.ParseShape(game, size); err == nil || !strings.Contains(err.Error(), "want") {
				t.Errorf("%s %s: %v, %v", game, size, shape, err)
			}
		}
	}
}
