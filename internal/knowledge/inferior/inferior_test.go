package inferior

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/brute"
)

// The three dead patterns of the literature: four of a colour in a row, three
// facing one, and two facing two. A ring is dead if it holds one of them.
func TestDerivedPatternsAreTheKnownOnes(t *testing.T) {
	holds := func(r Ring, pattern string) bool {
		for turn := range 12 {
			own, fits := board.Black+board.Colour(turn/6), true
			for d, want := range pattern {
				got := r.At((turn + d) % 6)
				fits = fits && (want == '?' || want == 'x' && got == own || want == 'o' && got == own.Opponent())
			}
			if fits {
				return true
			}
		}
		return false
	}
	for r := range Ring(Rings) {
		want := holds(r, "xxxx??") || holds(r, "xxx?o?") || holds(r, "xx?oo?")
		if got := patterns()[r].dead != board.None; r.Valid() && got != want {
			t.Errorf("ring %012b: dead is %v", r, got)
		}
	}
}

// matters reports whether some way of filling the board lets a cell's colour
// decide the game.
func matters(pos board.Position, cell board.Move) bool {
	with := func(cell board.Move, c board.Colour) board.Position {
		next := pos
		_ = next.Set(cell, c)
		return next
	}
	if pos.Winner() != board.None {
		return false
	}
	for _, other := range pos.Legal() {
		if other != cell {
			return matters(with(other, board.Black), cell) || matters(with(other, board.White), cell)
		}
	}
	return with(cell, board.Black).Winner() != with(cell, board.White).Winner()
}

func TestDeadAndKilledCellsNeverMatter(t *testing.T) {
	random, dead, kills := rand.New(rand.NewPCG(1, 1)), 0, 0
	for _, shape := range brute.HexShapes(36) {
		b := NewBoard(shape)
		for range 8 {
			pos := brute.Random(random, shape, 9)
			if len(pos.Legal()) > 10 {
				continue
			}
			var stones []board.Colour
			for cell := range board.Move(shape.Cells()) {
				stones = append(stones, pos.At(cell))
			}
			b.Load(stones)
			b.Fill()
			b.Settle(board.None)
			for _, change := range b.Changes() {
				if change.Reason == Dead {
					if dead++; matters(pos, change.Cell) {
						t.Fatalf("%s is not dead\n%v", shape.Name(change.Cell), pos)
					}
				}
				_ = pos.Set(change.Cell, change.Colour)
			}
			if b.Winner() != pos.Winner() {
				t.Fatalf("winner %v\n%v", b.Winner(), pos)
			}
			for c := board.Black; c <= board.White; c++ {
				for _, kill := range b.Kills(c) {
					next := pos
					if kills++; next.Set(kill.Killer, c) != nil || matters(next, kill.Victim) {
						t.Fatalf("%v at %s does not kill %s\n%v", c, shape.Name(kill.Killer), shape.Name(kill.Victim), pos)
					}
				}
			}
			if b.Undo(0); !slices.Equal(b.Stones(), stones) {
				t.Fatal("undo left stones behind")
			}
		}
	}
	if dead < 100 || kills < 100 {
		t.Errorf("only %d dead cells and %d kills were checked", dead, kills)
	}
}
