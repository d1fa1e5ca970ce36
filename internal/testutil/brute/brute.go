// Package brute solves small positions by trying every move. It is the
// reference for the tests of the solver and of the trees, and knows nothing but the rules.
package brute

import (
	"fmt"
	"math/rand/v2"

	"hexane/board"
)

// Solver remembers the winner of each position it has seen, by hash.
type Solver map[uint64]bool

// Wins reports whether the player to move wins.
func (s Solver) Wins(pos board.Position) bool {
	if winner := pos.Winner(); winner != board.None {
		return winner == pos.ToPlay()
	}
	wins, known := s[pos.Hash()]
	if !known {
		for _, m := range pos.Legal() {
			if wins = !s.Wins(pos.After(m)); wins {
				break
			}
		}
		s[pos.Hash()] = wins
	}
	return wins
}

// Winner returns the colour that wins.
func (s Solver) Winner(pos board.Position) board.Colour {
	if s.Wins(pos) {
		return pos.ToPlay()
	}
	return pos.ToPlay().Opponent()
}

// Winning returns every winning move of a game that is not over.
func (s Solver) Winning(pos board.Position) []board.Move {
	var moves []board.Move
	for _, m := range pos.Legal() {
		if !s.Wins(pos.After(m)) {
			moves = append(moves, m)
		}
	}
	return moves
}

// Carrier returns empty cells with which a position's winner still wins if the
// loser has all the others. None of them can be spared.
func (s Solver) Carrier(pos board.Position) []board.Move {
	winner := s.Winner(pos)
	for _, cell := range pos.Legal() {
		if next := pos; next.Set(cell, winner.Opponent()) == nil && s.Winner(next) == winner {
			pos = next
		}
	}
	return pos.Legal()
}

// Concede returns a position with a colour's stone on every empty cell but those
// that keep accepts.
func Concede(pos board.Position, c board.Colour, keep func(board.Move) bool) board.Position {
	for _, cell := range pos.Legal() {
		if !keep(cell) {
			_ = pos.Set(cell, c)
		}
	}
	return pos
}

// Random returns a position that is not over, past any contract, with random
// stones on all but so many cells, or on fewer where every stone would end it.
func Random(random *rand.Rand, shape *board.Shape, empty int) board.Position {
	pos := board.New(shape)
	if pos.InContract() {
		pos = pos.After(board.Pass)
	}
	colour := func() board.Colour { return board.Black + board.Colour(random.IntN(2)) }
	left := shape.Cells()
	for _, cell := range random.Perm(left) {
		first := colour()
		for _, c := range []board.Colour{first, first.Opponent()} {
			if next := pos; left > empty && next.Set(board.Move(cell), c) == nil && next.Winner() == board.None {
				pos, left = next, left-1
				break
			}
		}
	}
	pos.SetToPlay(colour())
	return pos
}

// HexShapes returns every Hex and Rectangle Hex shape of up to so many cells.
func HexShapes(cells int) []*board.Shape {
	var shapes []*board.Shape
	for _, game := range []string{"hex", "rectangle"} {
		for a := 1; a <= board.MaxSize; a++ {
			for b := 1; b <= board.MaxSize && a*b <= 2*cells; b++ {
				shape, err := board.ParseShape(game, fmt.Sprintf("%dx%d", a, b))
				if err == nil && shape.Cells() <= cells {
					shapes = append(shapes, shape)
				}
			}
		}
	}
	return shapes
}
