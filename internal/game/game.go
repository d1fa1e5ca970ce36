// Package game is the game in progress together with the engine that plays
// it. GTP, the terminal and the browser all go through it, so that swap, undo,
// the clocks and pondering are written once.
package game

import (
	"errors"
	"strings"

	"hexane/board"
	"hexane/search"
)

// Game is not safe for concurrent use. A method that fails changes nothing.
// With Settings.Ponder, call [Game.Rest] when done with it.
type Game struct {
	pos board.Position
	// past holds the state before each move.
	past []state
	// resigner is the engine's colour if it has just resigned. That is not a
	// move, since GTP clients do not undo it.
	resigner board.Colour

	control TimeControl
	clocks  clocks

	settings      Settings
	searcher      *search.Searcher
	stopPondering func()
}

type state struct {
	pos    board.Position
	clocks clocks
}

// New returns a game that has reached pos, whose moves can be undone. It is
// cheap: the engine takes memory only when it searches.
func New(pos board.Position, settings Settings) *Game {
	g := &Game{settings: settings}
	g.Reset(pos)
	return g
}

// Reset goes to pos, whose moves can be undone, and winds up the clocks.
func (g *Game) Reset(pos board.Position) {
	g.Rest()
	g.pos, g.past, g.resigner = pos, make([]state, pos.Moves()), board.None
	for i := len(g.past) - 1; i >= 0 && pos.Undo() == nil; i-- {
		g.past[i].pos = pos
	}
	g.SetTimeControl(g.control)
}

// Position returns the present position.
func (g *Game) Position() board.Position { return g.pos }

// Start returns the position before the first move, with any set-up stones.
func (g *Game) Start() board.Position {
	if len(g.past) == 0 {
		return g.pos
	}
	return g.past[0].pos
}

// Winner returns who has won, on the board or because the other has just
// resigned. Otherwise it is None.
func (g *Game) Winner() board.Colour {
	switch mover, last := g.pos.Last(); {
	case g.pos.Winner() != board.None:
		return g.pos.Winner()
	case last == board.Resign:
		return mover.Opponent()
	}
	return g.resigner.Opponent()
}

// ColourOf returns the present colour of the player who began with a colour.
// It differs after swap-sides, or a contract taken by the second player.
func (g *Game) ColourOf(began board.Colour) board.Colour {
	if g.pos.Traded() {
		return began.Opponent()
	}
	return began
}

// ParseMove reads a move on the present board, in the settings' coordinates;
// "swap" is the board's usual swap.
func (g *Game) ParseMove(text string) (board.Move, error) {
	return g.ParseMoveFor(g.pos.ToPlay(), text)
}

// ParseMoveFor is [Game.ParseMove] for either colour, which matters when it
// decides whether a swap has transposed an uneven board.
func (g *Game) ParseMoveFor(c board.Colour, text string) (board.Move, error) {
	if strings.EqualFold(text, "swap") {
		return g.Swap(), nil
	}
	return g.settings.Coordinates.ParseMove(g.turnOf(c).pos.Shape(), text)
}

// Play makes a move for a colour, whoever's turn it is.
func (g *Game) Play(c board.Colour, m board.Move) error {
	before := g.turnOf(c)
	if mover, _ := before.pos.Last(); m.IsSwap() && mover == c && before.pos.CanSwap() {
		return errors.New("only the second player can swap")
	}
	return g.advance(before, before.clocks, c, g.meaning(m))
}

// PlayAll plays moves in turn, starting with the side to move: all or none.
// On an error it returns the index of the move at fault.
func (g *Game) PlayAll(names []string) (int, error) {
	g.Rest()
	saved := *g
	for i, name := range names {
		m, err := g.ParseMove(name)
		if err == nil {
			err = g.Play(g.pos.ToPlay(), m)
		}
		if err != nil {
			*g = saved
			return i, err
		}
	}
	return 0, nil
}

// advance plays a move from before, leaving the clocks as given. Undo returns to
// the present state instead, in which a swap is not yet settled.
func (g *Game) advance(before state, now clocks, c board.Colour, m board.Move) error {
	next := before.pos
	if err := next.Play(c, m); err != nil {
		return err
	}
	g.Rest()
	for i := range now {
		now[i].replaced = nil
	}
	if next.Traded() != before.pos.Traded() {
		now = now.traded()
	}
	g.past = append(g.past, state{g.pos, g.clocks})
	g.pos, g.clocks, g.resigner = next, now, board.None
	return nil
}

// Undo takes back the latest move and gives back its time.
func (g *Game) Undo() error {
	if len(g.past) == 0 {
		return errors.New("there is no move to undo")
	}
	g.Rest()
	last := g.past[len(g.past)-1]
	g.pos, g.clocks, g.past = last.pos, last.clocks, g.past[:len(g.past)-1]
	g.resigner = board.None
	return nil
}
