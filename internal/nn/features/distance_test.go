package features

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/nn/kernel"
)

// plainTwoDistance follows the definition: Black's distance from the top for
// each empty cell, where cells next to the same black chain are neighbours.
func plainTwoDistance(pos board.Position) map[board.Move]uint8 {
	shape := pos.Shape()
	neighbours, distance := map[board.Move][]board.Move{}, map[board.Move]uint8{}
	for _, cell := range pos.Legal() {
		seen, touches := []board.Move{cell}, uint8(0)
		for i := 0; i < len(seen); i++ {
			if i > 0 && pos.At(seen[i]) == board.None {
				neighbours[cell] = append(neighbours[cell], seen[i])
				continue
			}
			touches |= shape.Touches(seen[i])
			around := shape.Neighbours(seen[i])
			next := around[:]
			if touches&3 == 2 { // the bottom edge is a black chain too
				next = append(next, shape.Rules().Borders[1].Cells...)
			}
			for _, n := range next {
				if n.IsCell() && pos.At(n) != board.White && !slices.Contains(seen, n) {
					seen = append(seen, n)
				}
			}
		}
		if distance[cell] = far; touches&1 != 0 {
			distance[cell] = 1
		}
	}
	for range far {
		for cell, around := range neighbours {
			near := []uint8{far, far}
			for _, n := range around {
				near = append(near, distance[n])
			}
			slices.Sort(near)
			distance[cell] = min(distance[cell], near[1]+1)
		}
	}
	return distance
}

func TestTwoDistanceFollowsItsDefinition(t *testing.T) {
	shape, err := board.ParseShape("hex", "7")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(6, 6))
	e := NewEncoder(shape, board.Black, kernel.Best())
	for range 200 {
		pos, stones := board.New(shape), make([]board.Colour, shape.Cells())
		for _, cell := range random.Perm(shape.Cells())[:random.IntN(22)] {
			stones[cell] = pos.ToPlay()
			_ = pos.Play(pos.ToPlay(), board.Move(cell))
		}
		if e.Load(stones) != board.None {
			continue
		}
		if wins, _ := e.WinningMoves(board.Black); wins > 0 {
			continue
		}
		e.distances.measure(e.View, &e.groups)
		for cell, want := range plainTwoDistance(pos) {
			if got := e.distances.to[top][e.Points[cell]]; got != want {
				t.Fatalf("%s is at %d, want %d\n%s", shape.Name(cell), got, want, pos)
			}
		}
	}
}
