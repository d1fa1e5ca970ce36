package book

import (
	"strings"
	"testing"

	"hexane/board"
)

func TestEveryLineIsASaneSwapMap(t *testing.T) {
	if table == "" {
		t.Fatal("the table is empty")
	}
	for line := range strings.Lines(table) {
		name, values, _ := strings.Cut(line, ":")
		game, size, _ := strings.Cut(name, " ")
		shape, err := board.ParseShape(game, size)
		if err != nil {
			t.Fatal(err)
		}
		o := For(shape)
		if len(o) != shape.Cells() || strings.Trim(values, "0123456789. \n") != "" {
			t.Fatalf("%s: %d values in %q", shape, len(o), values)
		}
		n, _ := shape.Grid()
		// The acute corner is proved to lose, and the centre wins wherever it is known.
		if corner, centre := o[0], o[shape.Cell(board.Point{X: n / 2, Y: (n - 1) / 2})]; corner >= 0.5 || centre <= 0.5 {
			t.Errorf("%s: a1 has %v and the centre %v", shape, corner, centre)
		}
		if n >= 9 && len(o.Even()) < 2 {
			t.Errorf("%s has no pair of even openings", shape)
		}
	}
}
