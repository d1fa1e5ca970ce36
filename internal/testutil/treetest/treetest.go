// Package treetest has the positions that tests of searches share.
package treetest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"hexane/board"
)

// Position reads a game, a size and any moves, such as "hex 5 c3 b4". A move
// may name its colour, as in "b:c2".
func Position(t testing.TB, text string) board.Position {
	t.Helper()
	fields := strings.Fields(text)
	shape, err := board.ParseShape(fields[0], fields[1])
	if err != nil {
		t.Fatal(err)
	}
	pos := board.New(shape)
	for _, field := range fields[2:] {
		mover := pos.ToPlay()
		if colour, name, named := strings.Cut(field, ":"); named {
			mover, _ = board.ParseColour(colour)
			field = name
		}
		move, err := shape.ParseMove(field)
		if err == nil {
			err = pos.Play(mover, move)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return pos
}

// After returns a position with one more move.
func After(t testing.TB, pos board.Position, move board.Move) board.Position {
	t.Helper()
	if err := pos.Play(pos.ToPlay(), move); err != nil {
		t.Fatal(err)
	}
	return pos
}

// Endgame plays at random until so many cells are empty, without ending the game.
func Endgame(start board.Position, empties int, random *rand.Rand) board.Position {
	pos := start
	for refused := 0; len(pos.Legal()) > empties; {
		moves := pos.Legal()
		if next := pos.After(moves[random.IntN(len(moves))]); next.Winner() == board.None {
			pos = next
		} else if refused++; refused > 200 {
			pos, refused = start, 0
		}
	}
	return pos
}
