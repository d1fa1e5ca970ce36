package precedent

import (
	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// trimmer finds which of a winner's stones a proof needs: enough of each group
// to join the same cells of the proof to each other, or to the same side.
type trimmer struct {
	shape *board.Shape
	// own is the winner's stones that no flood has reached.
	own, kept cellset.Set
	// from has the stone from which the flood reached each stone.
	from, queue []board.Move
}

func newTrimmer(shape *board.Shape) trimmer {
	return trimmer{shape: shape, from: make([]board.Move, shape.Cells())}
}

// needed returns those among the winner's own. The next call overwrites the result.
func (t *trimmer) needed(own *cellset.Set, winner board.Colour, proof *cellset.Set) *cellset.Set {
	t.own, t.kept = *own, cellset.Set{}
	var sides uint8
	for i, border := range t.shape.Rules().Borders {
		if border.Owner == winner {
			sides |= 1 << i
		}
	}
	for i, border := range t.shape.Rules().Borders {
		if border.Owner != winner {
			continue
		}
		wanted := *proof
		for _, cell := range border.Cells {
			wanted.Remove(cell)
			t.visit(cell, board.NoMove)
		}
		t.flood(&wanted, sides&^(1<<i))
	}
	for cell := range proof.All() {
		for _, stone := range t.shape.Neighbours(cell) {
			if t.visit(stone, board.NoMove); len(t.queue) > 0 {
				wanted := *proof
				wanted.Remove(cell)
				t.flood(&wanted, 0)
			}
		}
	}
	return &t.kept
}

func (t *trimmer) visit(cell, from board.Move) {
	if cell.IsCell() && t.own.Has(cell) {
		t.own.Remove(cell)
		t.from[cell], t.queue = from, append(t.queue, cell)
	}
}

// flood spreads from the stones in the queue, and keeps the shortest way to each
// wanted cell and to the far side, which is a bit as in [board.Shape.Touches].
func (t *trimmer) flood(wanted *cellset.Set, farSide uint8) {
	for i := 0; i < len(t.queue); i++ {
		stone := t.queue[i]
		useful := t.shape.Touches(stone)&farSide != 0
		for _, near := range t.shape.Neighbours(stone) {
			if t.visit(near, stone); near.IsCell() && wanted.Has(near) {
				wanted.Remove(near)
				useful = true
			}
		}
		for ; useful && stone.IsCell() && !t.kept.Has(stone); stone = t.from[stone] {
			t.kept.Add(stone)
		}
	}
	t.queue = t.queue[:0]
}
