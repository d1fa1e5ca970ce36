package match

import (
	"strings"

	"hexane/board"
)

// The two forms of swap lead to the same game in a mirror. So an engine that
// knows only one form is told that one, and everything after it is translated.
// One that knows neither is told nothing, since swap-sides changes no stone.

func (p *player) view(colour board.Colour) board.Colour {
	if p.mirrored {
		return colour.Opponent()
	}
	return colour
}

// engineShape returns the board as the engine sees it.
func (p *player) engineShape(shape *board.Shape) *board.Shape {
	if columns, rows, uneven := strings.Cut(shape.Size(), "x"); uneven && p.mirrored {
		shape, _ = board.ParseShape(shape.Game(), rows+"x"+columns)
	}
	return shape
}

// translate takes a move from the referee's board to the engine's, or back.
func (p *player) translate(move board.Move, from, to *board.Shape) board.Move {
	if !p.mirrored || !move.IsCell() {
		return move
	}
	at := from.Point(move)
	return to.Cell(board.Point{X: at.Y, Y: at.X})
}

// tellMove reports a move that the engine did not choose itself.
func (p *player) tellMove(shape *board.Shape, colour board.Colour, move board.Move) error {
	if move.IsSwap() {
		return p.tellSwap(shape, colour, move)
	}
	seen := p.engineShape(shape)
	err := p.tell("play %v %s", p.view(colour), p.Coordinates.Name(seen, p.translate(move, shape, seen)))
	if move == board.Pass && !shape.Rules().Contract && isRefusal(err) {
		return nil // an engine that knows no pass still has the right stones
	}
	return err
}

func (p *player) tellSwap(shape *board.Shape, colour board.Colour, form board.Move) error {
	say := func(form board.Move) error { return p.tell("play %v %s", colour, shape.Name(form)) }
	if p.swapsLikeMoHex() {
		p.mirrored = form == board.SwapPieces
		return say(board.SwapPieces)
	}
	err := say(form)
	if isRefusal(err) && shape.Rhombus() == shape {
		p.mirrored = true
		err = say(board.SwapPieces + board.SwapSides - form)
	}
	if isRefusal(err) {
		p.mirrored, err = form == board.SwapPieces, nil
	}
	return err
}

// swapsLikeMoHex reports whether the engine says swap-pieces for swap-sides.
func (p *player) swapsLikeMoHex() bool { return p.SwapDialect == MoHex || p.Preset == MoHex }

// readMove turns a reply to genmove into a move on the referee's board.
func (p *player) readMove(shape *board.Shape, reply string) (board.Move, error) {
	if strings.EqualFold(reply, "swap") {
		reply = shape.Name(shape.SwapMove())
	}
	seen := p.engineShape(shape)
	move, err := p.Coordinates.ParseMove(seen, reply)
	if move == board.SwapPieces && p.swapsLikeMoHex() {
		move = board.SwapSides
	}
	return p.translate(move, seen, shape), err
}
