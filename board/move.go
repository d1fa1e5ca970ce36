// Package board holds the shapes, positions and moves of Hex, Rectangle Hex,
// Atoll and Unlur.
//
// A [Shape] is a set of cells on a hexagonal grid with borders and a win rule,
// all of them data. A [Position] is the stones on a shape.
package board

import (
	"fmt"
	"strings"
)

// Colour is a stone's colour, or None for an empty cell or "nobody".
type Colour int8

// The colours. Black normally moves first.
const (
	None Colour = iota
	Black
	White
)

// Opponent returns the other colour, and None for None.
func (c Colour) Opponent() Colour {
	if c == None {
		return None
	}
	return Black + White - c
}

// String returns "black", "white" or "none".
func (c Colour) String() string {
	switch c {
	case Black:
		return "black"
	case White:
		return "white"
	}
	return "none"
}

// ParseColour reads "b", "black", "w" or "white" in any case.
func ParseColour(text string) (Colour, error) {
	switch strings.ToLower(text) {
	case "b", "black":
		return Black, nil
	case "w", "white":
		return White, nil
	}
	return None, fmt.Errorf("unknown colour %s: want black or white", quote(text))
}

// Move is a cell, numbered from 0 to [Shape.Cells]-1 row by row of the grid,
// or one of the negative special moves.
type Move int16

// The moves that place no stone.
const (
	NoMove Move = -1 - iota
	Pass
	Resign
	// SwapPieces mirrors the first stone in the long diagonal and recolours it.
	SwapPieces
	// SwapSides leaves the first stone and has the players trade colours.
	SwapSides
)

var specialNames = map[Move]string{
	Pass: "pass", Resign: "resign", SwapPieces: "swap-pieces", SwapSides: "swap-sides",
}

// IsCell reports whether the move places a stone.
func (m Move) IsCell() bool { return m >= 0 }

// IsSwap reports whether the move is either form of swap.
func (m Move) IsSwap() bool { return m == SwapPieces || m == SwapSides }

// quote makes a user's text short and printable for an error message.
func quote(text string) string {
	const most = 24
	if len(text) > most {
		return fmt.Sprintf("%+q...", text[:most])
	}
	return fmt.Sprintf("%+q", text)
}
