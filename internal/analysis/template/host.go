package template

import (
	"fmt"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// host is a Hex board on which a template becomes a whole game, so that all the
// solver's knowledge applies. The template is turned to make its side Black's
// bottom, a chain of black stones leads from its stone to the top, and every
// other cell is white. Black then wins exactly if the stone connects, provided
// that the chain touches nothing that the stone does not. Between two stones, a
// second chain leads from the other one to the bottom.
type host struct {
	Template
	shape *board.Shape
	// cells has the host's cell for each of the template's board, or NoMove.
	cells []board.Move
	// black is the owner's stones, and any points between a jagged side and the bottom.
	black cellset.Set
}

func newHost(t Template) *host {
	if t.Side == NoSide {
		return newPairHost(t)
	}
	shape := t.Position.Shape()
	columns, rows := shape.Grid()
	if t.Side >= Left {
		columns, rows = rows, columns
	}
	// Two rows above the board keep its far side apart from the host's.
	extra := min(2, board.MaxSize-rows)
	h := &host{Template: t}
	h.shape, _ = board.ParseShape("hex", fmt.Sprintf("%dx%d", columns, rows+extra)) // the size is within bounds
	lowest := make([]int, columns)
	for cell := range board.Move(shape.Cells()) {
		p := shape.Point(cell)
		if t.Side >= Left {
			p.X, p.Y = p.Y, p.X
		}
		if t.Side == Top || t.Side == Left {
			p.X, p.Y = columns-1-p.X, rows-1-p.Y
		}
		p.Y += extra
		h.cells, lowest[p.X] = append(h.cells, h.shape.Cell(p)), max(lowest[p.X], p.Y)
		if t.Position.At(cell) == t.Owner() {
			h.black.Add(h.cells[cell])
		}
	}
	for cell := range board.Move(h.shape.Cells()) {
		if p := h.shape.Point(cell); t.Owner() == board.Black && p.Y > lowest[p.X] {
			h.black.Add(cell)
		}
	}
	return h
}

func (h *host) cell(cell board.Move) board.Move { return h.cells[cell] }

// embed returns the game for some cells, with White to play, or false if no chain
// can be laid without changing the question.
func (h *host) embed(cells []board.Move) (board.Position, bool) {
	var empty cellset.Set
	for _, cell := range cells {
		if h.cell(cell).IsCell() {
			empty.Add(h.cell(cell))
		}
	}
	stones, lay := []board.Move{h.cell(h.Stone)}, h.chainToTop
	if h.Side == NoSide {
		stones, lay = append(stones, h.cell(h.To)), h.chainsApart
	}
	// Whatever the stones cannot reach plays no part, and becomes white.
	inPlay := flood(h.shape, stones, func(cell board.Move) bool { return empty.Has(cell) || h.black.Has(cell) })
	chain, fits := lay(&inPlay)
	game := board.New(h.shape)
	for cell := range board.Move(h.shape.Cells()) {
		if chain.Has(cell) || inPlay.Has(cell) && h.black.Has(cell) {
			_ = game.Set(cell, board.Black)
		} else if !inPlay.Has(cell) {
			_ = game.Set(cell, board.White)
		}
	}
	game.SetToPlay(board.White)
	return game, fits
}

// chainToTop takes all the room that it may, which is as good as a narrow way.
func (h *host) chainToTop(inPlay *cellset.Set) (cellset.Set, bool) {
	borders := h.shape.Rules().Borders
	top, bottom := borders[Top].Cells, borders[Bottom].Cells
	group := flood(h.shape, []board.Move{h.cell(h.Stone)}, h.black.Has)
	closed, touched := h.outOfBounds(&group, inPlay), neighbourhood(h.shape, &group)
	chain := flood(h.shape, group.Append(nil), func(cell board.Move) bool { return !closed.Has(cell) && !slices.Contains(bottom, cell) })
	shortCut := slices.ContainsFunc(top, func(cell board.Move) bool { return inPlay.Has(cell) && !touched.Has(cell) })
	return chain, !shortCut && slices.ContainsFunc(top, chain.Has)
}

// outOfBounds returns the cells that a group's chain cannot take: those in play, and
// those that touch one in play which the group does not.
func (h *host) outOfBounds(group, inPlay *cellset.Set) cellset.Set {
	untouched := *inPlay
	untouched.Subtract(new(neighbourhood(h.shape, group)))
	closed := neighbourhood(h.shape, &untouched)
	closed.Unite(inPlay)
	return closed
}

// neighbourhood returns some cells and all that they touch.
func neighbourhood(shape *board.Shape, cells *cellset.Set) cellset.Set {
	all := *cells
	for cell := range cells.All() {
		for _, near := range shape.Neighbours(cell) {
			if near.IsCell() {
				all.Add(near)
			}
		}
	}
	return all
}
