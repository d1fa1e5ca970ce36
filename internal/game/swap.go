package game

import (
	"fmt"
	"strings"

	"hexane/board"
)

// Dialect is what the other side means by "swap-pieces".
type Dialect int

const (
	// Auto mirrors the stone, but takes the swap as swap-sides after all if
	// the player who swapped then moves straight away.
	Auto Dialect = iota
	// MoHex says swap-pieces for swap-sides.
	MoHex
)

// String returns the name that [ParseDialect] reads.
func (d Dialect) String() string {
	if d == MoHex {
		return "mohex"
	}
	return "auto"
}

// ParseDialect reads "auto" or "mohex".
func ParseDialect(name string) (Dialect, error) {
	for _, d := range []Dialect{Auto, MoHex} {
		if strings.EqualFold(name, d.String()) {
			return d, nil
		}
	}
	return Auto, fmt.Errorf("unknown swap dialect %+.24q: want auto or mohex", name)
}

// Swap returns the swap as the engine names it, on this board and in this dialect.
func (g *Game) Swap() board.Move {
	if g.settings.Dialect == MoHex {
		return board.SwapPieces
	}
	return g.pos.Shape().SwapMove()
}

// CanSwap reports whether the swap rule is on and lets the side to move swap.
func (g *Game) CanSwap() bool { return g.settings.Swap && swapIsOpen(g.pos) }

func swapIsOpen(pos board.Position) bool {
	mover, _ := pos.Last()
	// A lone white stone is how a client that replays the stones shows a
	// swap-pieces, which must not be swapped back.
	mirrored := mover == board.White && pos.Shape().SwapMove() == board.SwapPieces
	return pos.CanSwap() && pos.ToPlay() != mover && !mirrored
}

// turnOf returns the state in which a colour moves next. That settles what a
// swap-pieces just before it meant.
func (g *Game) turnOf(c board.Colour) state {
	now := state{g.pos, g.clocks}
	if mover, last := g.pos.Last(); last != board.SwapPieces || mover != c {
		return now
	}
	sides := g.pos
	if sides.Undo() != nil || sides.Play(c, board.SwapSides) != nil {
		return now
	}
	return state{sides, g.clocks.traded()}
}

// PositionFor returns the position with a colour to play.
func (g *Game) PositionFor(c board.Colour) board.Position {
	pos := g.turnOf(c).pos
	pos.SetToPlay(c)
	return pos
}

// meaning returns what a move stands for in the dialect.
func (g *Game) meaning(m board.Move) board.Move {
	if m == board.SwapPieces && g.settings.Dialect == MoHex {
		return board.SwapSides
	}
	return m
}
