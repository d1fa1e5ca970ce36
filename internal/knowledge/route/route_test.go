package route

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/brute"
)

// stonesNeeded tries every set of up to most empty cells, and returns the size
// of the smallest that wins for a colour, or most+1.
func stonesNeeded(pos board.Position, c board.Colour, empties []board.Move, most int) int {
	if pos.Winner() == c {
		return 0
	}
	fewest := most + 1
	for i := 0; i < len(empties) && fewest > 1; i++ {
		next := pos
		_ = next.Set(empties[i], c) // the cell is on the board
		fewest = min(fewest, 1+stonesNeeded(next, c, empties[i+1:], fewest-2))
	}
	return fewest
}

func TestRoutesAreAsShortAsBruteForceFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, shape := range brute.HexShapes(20) {
		pos := brute.Random(random, shape, 9)
		me, empties := pos.ToPlay(), pos.Legal()
		needed := stonesNeeded(pos, me, empties, len(empties))
		var stones []board.Colour
		for cell := range board.Move(shape.Cells()) {
			stones = append(stones, pos.At(cell))
		}
		finder := New(shape)
		route := finder.Shortest(stones, me, nil)
		if len(route) != needed || stonesNeeded(pos, me, route, needed) != needed {
			t.Fatalf("route %v for %v, want %d stones\n%v", route, me, needed, pos)
		}
		want := slices.DeleteFunc(slices.Clone(empties), func(m board.Move) bool {
			next := pos.After(m)
			return stonesNeeded(next, me, next.Legal(), needed) == needed
		})
		if got := slices.Sorted(slices.Values(finder.Advancing(stones, me, empties))); !slices.Equal(got, want) {
			t.Fatalf("%v advances by %v, want %v\n%v", me, got, want, pos)
		}
	}
}
