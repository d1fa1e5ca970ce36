package dfpn

import (
	"slices"
	"strings"
	"testing"

	"hexane/board"
)

func cells(t testing.TB, shape *board.Shape, names string) []board.Move {
	t.Helper()
	var moves []board.Move
	for name := range strings.FieldsSeq(names) {
		m, err := shape.ParseMove(name)
		if err != nil {
			t.Fatal(err)
		}
		moves = append(moves, m)
	}
	slices.Sort(moves)
	return moves
}

// The values for Rectangle Hex are those of Larry Back's article on the game.
func TestFirstMoves(t *testing.T) {
	for _, c := range []struct {
		game, size string
		first      board.Colour
		// Exactly these moves win, or exactly these lose.
		win, lose string
	}{
		{game: "hex", size: "5", first: board.Black, win: "e1 b2 c2 d2 e2 b3 c3 d3 a4 b4 c4 d4 a5"},
		{game: "hex", size: "6", first: board.Black, lose: "a1 b1 c1 d1 e1 a2 f5 b6 c6 d6 e6 f6"},
		{game: "rectangle", size: "3x3", first: board.Black, win: "a2 c2"},
		{game: "rectangle", size: "4x5", first: board.Black, lose: "c1 c4"},
		{game: "rectangle", size: "4x5", first: board.White, win: "b1 b3 c2 c3 d1 d3"},
		{game: "rectangle", size: "5x5", first: board.Black, win: "b2 b3 d2 d3"},
		{game: "rectangle", size: "6x7", first: board.White, win: "d2 d4"},
	} {
		shape := mustShape(t, c.game, c.size)
		pos := board.New(shape)
		pos.SetToPlay(c.first)
		r := New(Options{Threads: 2}).SolveAll(t.Context(), pos, Limits{})
		got := r.Winning
		if c.lose != "" {
			got = r.Losing
		}
		if want := cells(t, shape, c.win+c.lose); !slices.Equal(got, want) || len(r.Unsolved) > 0 {
			t.Errorf("%v, %v first: got %v, want %v", shape, c.first, got, want)
		}
	}
}

// A template joins a black stone to Rectangle Hex's jagged bottom side, whoever
// moves first. A weak cell is one where a white stone, and the move, break it.
func TestRectangleTemplates(t *testing.T) {
	shape := mustShape(t, "rectangle", "13x15")
	solver := New(Options{Threads: 1})
	for _, c := range []struct {
		stone string
		// tops has each column's highest empty cell.
		tops, weak string
		size       int
	}{
		{"g12", "f12 g13 h12", "", 3},
		{"h11", "f12 g12 h12 i12 j12", "", 7},
		{"g11", "d12 e12 f11 g12 h11 i12 j12", "f12 h12", 12},
		{"h10", "d12 e12 f11 g11 h11 i11 j11 k12 l12", "g12 h11 h12 i12", 18},
		{"g10", "b12 c12 d11 e11 f10 g11 h10 i11 j11 k12 l12", "f11 f12 g11 g12 h11 h12", 25},
		{"h9", "b12 c12 d11 e11 f10 g10 h10 i10 j10 k11 l11 m12 n12", "f12 g11 g12 h10 h11 h12 i11 i12 j12", 33},
	} {
		const down, up = 1, 4 // directions along a column
		pos := board.New(shape)
		paint := func(from board.Move, direction int, colour board.Colour) {
			for cell := from; cell.IsCell(); cell = shape.Neighbours(cell)[direction] {
				_ = pos.Set(cell, colour)
			}
		}
		for cell := range board.Move(shape.Cells()) {
			_ = pos.Set(cell, board.White)
		}
		paint(cells(t, shape, c.stone)[0], up, board.Black)
		for _, top := range cells(t, shape, c.tops) {
			paint(top, down, board.None)
		}
		pos.SetToPlay(board.White)
		if r := solver.Solve(t.Context(), pos, Limits{}); len(pos.Legal()) != c.size || r.Winner != board.Black {
			t.Errorf("%s: %d cells, and %v wins", c.stone, len(pos.Legal()), r.Winner)
		}
		weak := slices.DeleteFunc(pos.Legal(), func(cell board.Move) bool {
			intruded := pos
			_ = intruded.Set(cell, board.White)
			return solver.Solve(t.Context(), intruded, Limits{}).Winner != board.White
		})
		if want := cells(t, shape, c.weak); !slices.Equal(weak, want) {
			t.Errorf("%s: weak cells %v, want %v", c.stone, weak, want)
		}
	}
}
