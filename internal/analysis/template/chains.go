package template

import (
	"fmt"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// newPairHost returns the host for two stones: the part of the board that is in
// play, with a margin for the chains to go round in.
func newPairHost(t Template) *host {
	const margin = 3
	shape := t.Position.Shape()
	inPlay := flood(shape, []board.Move{t.Stone, t.To}, func(cell board.Move) bool {
		return t.Position.At(cell) == t.Owner() || slices.Contains(t.Cells, cell)
	})
	low, high := shape.Point(t.Stone), shape.Point(t.Stone)
	for cell := range inPlay.All() {
		p := shape.Point(cell)
		low.X, low.Y, high.X, high.Y = min(low.X, p.X), min(low.Y, p.Y), max(high.X, p.X), max(high.Y, p.Y)
	}
	width, height := high.X-low.X+1, high.Y-low.Y+1
	columns, rows := min(width+2*margin, board.MaxSize), min(height+2*margin, board.MaxSize)
	h := &host{Template: t, cells: slices.Repeat([]board.Move{board.NoMove}, shape.Cells())}
	h.shape, _ = board.ParseShape("hex", fmt.Sprintf("%dx%d", columns, rows)) // the size is within bounds
	for cell := range inPlay.All() {
		p := shape.Point(cell)
		h.cells[cell] = h.shape.Cell(board.Point{X: p.X - low.X + (columns-width)/2, Y: p.Y - low.Y + (rows-height)/2})
		if t.Position.At(cell) == t.Owner() {
			h.black.Add(h.cells[cell])
		}
	}
	return h
}

// chainsApart returns a chain from one stone to the top and one from the other to
// the bottom, or false if it finds no two that keep apart.
func (h *host) chainsApart(inPlay *cellset.Set) (cellset.Set, bool) {
	borders := h.shape.Rules().Borders
	if slices.ContainsFunc(slices.Concat(borders[Top].Cells, borders[Bottom].Cells), inPlay.Has) {
		return cellset.Set{}, false
	}
	stones := [2]board.Move{h.cell(h.Stone), h.cell(h.To)}
	for first := range stones {
		upper, reachesTop := h.shortestChain(stones[first], Top, inPlay, &cellset.Set{})
		apart := neighbourhood(h.shape, &upper)
		if lower, reachesBottom := h.shortestChain(stones[1-first], Bottom, inPlay, &apart); reachesTop && reachesBottom {
			upper.Unite(&lower)
			return upper, true
		}
	}
	return cellset.Set{}, false
}

// shortestChain leads from a stone's group to one side of the host. It keeps off the
// other side and the barred cells, and touches nothing in play that the group does not.
func (h *host) shortestChain(stone board.Move, side Side, inPlay, barred *cellset.Set) (chain cellset.Set, found bool) {
	borders := h.shape.Rules().Borders
	group := flood(h.shape, []board.Move{stone}, h.black.Has)
	closed := h.outOfBounds(&group, inPlay)
	closed.Unite(barred)
	for _, cell := range borders[Top+Bottom-side].Cells {
		closed.Add(cell)
	}
	queue, from := group.Append(nil), make([]board.Move, h.shape.Cells())
	for i := 0; i < len(queue); i++ {
		if cell := queue[i]; slices.Contains(borders[side].Cells, cell) {
			for ; !group.Has(cell); cell = from[cell] {
				chain.Add(cell)
			}
			return chain, true
		}
		for _, near := range h.shape.Neighbours(queue[i]) {
			if near.IsCell() && !closed.Has(near) {
				closed.Add(near)
				queue, from[near] = append(queue, near), queue[i]
			}
		}
	}
	return chain, false
}
