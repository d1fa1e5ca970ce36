package coordinates

import (
	"fmt"
	"strings"
	"testing"

	"hexane/board"
)

func mustShape(t *testing.T, game, size string) *board.Shape {
	t.Helper()
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

func TestKnownNames(t *testing.T) {
	for _, c := range [][4]string{
		{"13", "a1", "B26", "(1,1)"}, {"13", "g7", "U14", "(19,13)"}, {"13", "d10", "R8", "(16,19)"},
		{"13", "h12", "AB4", "(26,23)"}, {"13", "i8", "Z12", "(24,15)"}, {"13", "i9", "AA10", "(25,17)"},
		{"7x5", "g5", "S2", "(17,9)"}, {"26", "z26", "CB2", "(76,51)"},
	} {
		shape := mustShape(t, "hex", c[0])
		cell, _ := shape.ParseMove(c[1])
		if got := Doubled.Name(shape, cell); got != c[2] {
			t.Errorf("%v: named %s", c, got)
		}
		for _, text := range []string{c[2], strings.ToLower(c[2]), c[3]} {
			if got, err := Doubled.ParseMove(shape, text); got != cell {
				t.Errorf("%v: %s is %s (%v)", c, text, shape.Name(got), err)
			}
		}
	}
}

// Most points of the Go board lie between cells or beside the board.
func TestEachCellIsOnePoint(t *testing.T) {
	for _, c := range [][2]string{{"hex", "1"}, {"hex", "26"}, {"hex", "3x9"}, {"rectangle", "4x5"}, {"unlur", "4"}} {
		shape := mustShape(t, c[0], c[1])
		pairs, names := map[board.Move]int{}, map[board.Move]int{}
		for x := range 80 {
			letters := strings.TrimSpace(string(" ABC"[x/25])) + string(goLetters[x%25])
			for y := range 60 {
				if cell, err := Doubled.ParseMove(shape, fmt.Sprintf("(%d,%d)", x, y)); err == nil {
					pairs[cell]++
				}
				name := fmt.Sprint(letters, y)
				if cell, err := Doubled.ParseMove(shape, name); err == nil {
					if names[cell]++; Doubled.Name(shape, cell) != name {
						t.Errorf("%v: %s is read as %s", c, name, Doubled.Name(shape, cell))
					}
				}
			}
		}
		for cell := range board.Move(shape.Cells()) {
			if pairs[cell] != 1 || names[cell] != 1 {
				t.Errorf("%v: %s has %d pairs and %d names", c, shape.Name(cell), pairs[cell], names[cell])
			}
		}
	}
}

func TestOtherMoves(t *testing.T) {
	shape := mustShape(t, "hex", "5")
	for _, s := range []System{Plain, Doubled} {
		for text, want := range map[string]board.Move{"pass": board.Pass, "PSS": board.Pass, "swap-sides": board.SwapSides} {
			if got, err := s.ParseMove(shape, text); got != want {
				t.Errorf("%v: %s is %d (%v)", s, text, got, err)
			}
		}
		for _, text := range []string{"", "(1,1", "(-1,1)", "(1,1,1)", "(99999999999999999999,1)", "I10", "AAA2", "\x1b"} {
			if _, err := s.ParseMove(shape, text); err == nil || strings.Contains(err.Error(), "\x1b") {
				t.Errorf("%v: %q gives %v", s, text, err)
			}
		}
	}
}
