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
// that the chain touches nothing that the stone does not.
type host struct {
	Template
	shape *board.Shape
	// cells has the host's cell for each of the template's board.
	cells []board.Move
	// black is the owner's stones, and any points between a jagged side and the bottom.
	black cellset.Set
}

func newHost(t Template) *host {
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
// can lead from the stone to the top without changing the question.
func (h *host) embed(cells []board.Move) (board.Position, bool) {
	var empty, beside cellset.Set
	for _, cell := range cells {
		empty.Add(h.cell(cell))
	}
	stone := []board.Move{h.cell(h.Stone)}
	group := flood(h.shape, stone, h.black.Has)
	// Whatever the stone cannot reach plays no part, and becomes white.
	inPlay := flood(h.shape, stone, func(cell board.Move) bool { return empty.Has(cell) || h.black.Has(cell) })
	borders := h.shape.Rules().Borders
	top, bottom := borders[Top].Cells, borders[Bottom].Cells
	for cell := range inPlay.All() {
		around := h.shape.Neighbours(cell)
		if group.Has(cell) || slices.ContainsFunc(around[:], func(near board.Move) bool { return near.IsCell() && group.Has(near) }) {
			continue
		}
		if slices.Contains(top, cell) {
			return board.Position{}, false
		}
		for _, near := range around {
			if near.IsCell() {
				beside.Add(near)
			}
		}
	}
	// The chain takes all the room that it may, which is as good as a narrow way.
	chain := flood(h.shape, slices.Collect(group.All()), func(cell board.Move) bool {
		return !inPlay.Has(cell) && !beside.Has(cell) && !slices.Contains(bottom, cell)
	})
	game := board.New(h.shape)
	for cell := range board.Move(h.shape.Cells()) {
		if chain.Has(cell) || inPlay.Has(cell) && h.black.Has(cell) {
			_ = game.Set(cell, board.Black)
		} else if !inPlay.Has(cell) {
			_ = game.Set(cell, board.White)
		}
	}
	game.SetToPlay(board.White)
	return game, slices.ContainsFunc(top, chain.Has)
}
