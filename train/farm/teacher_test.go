//go:build unix

package main

import (
	"math/rand/v2"
	"testing"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/testutil/brute"
)

// A policy that was laid on the wrong cells, for a colour or a view, would name losing moves.
func TestTheSearchedPolicyNamesWinningMoves(t *testing.T) {
	net, err := nn.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	shape, err := board.ParseShape("hex", "4")
	if err != nil {
		t.Fatal(err)
	}
	random, own, reference := rand.New(rand.NewPCG(1, 1)), newSamplers(nil), brute.Solver{}
	teacher, g := newTeacher(net, options{searched: 1, playouts: 16}), newGame(shape, 1, 1, 1)
	maps, taught := make([][2]float32, shape.Cells()), map[board.Colour]int{}
	for range 60 {
		g.moves = g.moves[:0]
		g.turn()
		pos := board.New(shape)
		// With more stones, knowledge would decide the game and leave nothing to teach.
		for i, cell := range random.Perm(shape.Cells())[:3+random.IntN(2)] {
			g.moves = append(g.moves, board.Move(cell))
			if err := pos.Play(mover(i), g.image[cell]); err != nil {
				t.Fatal(err)
			}
		}
		if !reference.Wins(pos) {
			continue
		}
		cells := own.of(shape, g.toPlay()).Cells()
		teacher.teach(g, cells, 0.5, maps)
		var winning float32
		for i, cell := range cells {
			if next := pos; next.Play(g.toPlay(), cell) == nil && !reference.Wins(next) {
				winning += maps[i][1]
			}
		}
		if taught[g.toPlay()]++; winning < 0.8 {
			t.Errorf("winning moves get %.2f of the policy in\n%s", winning, pos)
		}
	}
	if len(taught) != 2 {
		t.Errorf("not both colours were taught: %v", taught)
	}
}
