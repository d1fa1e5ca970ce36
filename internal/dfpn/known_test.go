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
