//go:build unix

package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/nn"
)

// decided returns the side that connects within two moves whatever the other does.
func decided(pos board.Position) board.Colour {
	winsAtOnce := func(c board.Colour) int {
		return len(slices.DeleteFunc(pos.Legal(), func(m board.Move) bool {
			next := pos
			return next.Play(c, m) != nil || next.Winner() != c
		}))
	}
	switch me := pos.ToPlay(); {
	case pos.Winner() != board.None:
		return pos.Winner()
	case winsAtOnce(me) > 0:
		return me
	case winsAtOnce(me.Opponent()) > 1:
		return me.Opponent()
	}
	return board.None
}

func TestSequelsAgreeWithTheBoard(t *testing.T) {
	random, own, seen := rand.New(rand.NewPCG(1, 1)), newSamplers(nil), map[sequel]int{}
	shapes, _, err := parseBoards([]string{"hex 4 1", "hex 5x4 1", "rectangle 4x5 1"})
	if err != nil {
		t.Fatal(err)
	}
	for _, shape := range shapes {
		g, planes := newGame(shape, 1, 1, 1), make([]uint8, shape.Cells()*nn.Planes)
		g.advance(own, 0, 0, 0, planes)
		for range 1000 {
			// The position is rebuilt from what the network is shown.
			pos, me, cells := board.New(shape), g.toPlay(), own.of(shape, g.toPlay()).Cells()
			var empty []int
			for i, cell := range cells {
				switch holds := slices.Index(planes[i*nn.Planes:][:3], 127); holds {
				case 0:
					empty = append(empty, i)
				default:
					err = pos.Play([]board.Colour{1: me, 2: me.Opponent()}[holds], cell)
				}
			}
			i := empty[random.IntN(len(empty))]
			if err != nil || pos.Play(me, cells[i]) != nil {
				t.Fatalf("%s: the planes show no open game:\n%s", shape, pos)
			}
			tried := g.try(own, i, make([]uint8, len(planes)))
			winrate := []float64{0.5, 0.3, 0.99}[random.IntN(3)]
			got, want := g.advance(own, i, winrate, 0.5, planes), map[board.Colour]sequel{me: won, me.Opponent(): lost}[decided(pos)]
			if seen[got]++; tried != want || got != want && (got != dropped || winrate < sure) {
				t.Fatalf("%s: sequels %d and %d, want %d, after %s moved in\n%s", shape, tried, got, want, me, pos)
			}
		}
	}
	if len(seen) != 4 {
		t.Errorf("not every sequel came up: %v", seen)
	}
}
