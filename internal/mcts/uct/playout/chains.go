package playout

import (
	"math/bits"

	"hexane/board"
)

// chains labels each stone with one stone of its chain. An empty cell is its
// own label and touches nothing, so a cell's neighbours are read without a
// branch.
type chains struct {
	label [slots]uint16
	// next links the stones of a chain in a ring.
	next [slots]uint16
	// size and touches (as in site) hold for labels only.
	size, touches [slots]uint16
}

// findChains labels the whole board; join then keeps it up to date.
func (b *Board) findChains() {
	ch := &b.chains
	ch.label[outside] = outside
	for cell := range uint16(b.g.cells) {
		ch.label[cell&outside] = cell
	}
	clear(ch.touches[:b.g.cells])
	clear(ch.size[:b.g.cells])
	for cell, owner := range b.owners[:b.g.cells] {
		if owner != 0 {
			b.join(uint16(cell))
		}
	}
}

// join merges a stone with the labelled stones of its colour around it.
func (b *Board) join(cell uint16) {
	cell &= outside
	ch, s, owner := &b.chains, &b.g.sites[cell], b.owners[cell]
	ch.next[cell], ch.size[cell] = cell, 1
	ch.touches[cell] = s.touches & (0xff << (8 * (owner - 1)))
	for _, other := range &s.around {
		if b.owners[other&outside] != owner {
			continue
		}
		large, small := ch.label[other&outside]&outside, ch.label[cell]&outside
		if large == small || ch.size[large] == 0 {
			continue
		}
		if ch.size[large] < ch.size[small] {
			large, small = small, large
		}
		for stone := small; ch.label[stone] != large; stone = ch.next[stone] & outside {
			ch.label[stone] = large
		}
		ch.next[large], ch.next[small] = ch.next[small], ch.next[large]
		ch.size[large] += ch.size[small]
		ch.touches[large] |= ch.touches[small]
	}
}

// reach returns the borders that a stone of either colour on a cell would touch
// with its chain.
func (b *Board) reach(cell uint16) uint16 {
	s := &b.g.sites[cell&outside]
	touches := s.touches
	for _, other := range &s.around {
		touches |= b.chains.touches[b.chains.label[other&outside]&outside]
	}
	return touches
}

func (g *geometry) outcome(touches uint16, c board.Colour) board.Colour {
	return g.winner[c][uint8(touches>>(8*uint8(c-1)&15))]
}

// Ending is an empty cell on which a stone can end the game.
type Ending struct {
	Cell board.Move
	// Winner, by the colour of that stone, is who then wins, or None.
	Winner [3]board.Colour
}

// Endings appends the endings of an unfinished game to a slice.
func (b *Board) Endings(endings []Ending) []Ending {
	b.findChains()
	var linked links
	if b.g.conduct {
		linked = b.linkBorders()
	}
	for _, cell := range b.empty[:b.empties] {
		touches := b.reach(cell)
		if b.g.conduct {
			touches = linked.widen(touches)
		}
		black, white := b.g.outcome(touches, board.Black), b.g.outcome(touches, board.White)
		if black|white != board.None {
			endings = append(endings, Ending{board.Move(cell), [3]board.Colour{board.Black: black, board.White: white}})
		}
	}
	return endings
}

// links has, for each bit of site.touches, the borders joined to that one.
type links [16]uint16

func (l *links) widen(touches uint16) uint16 {
	for rest := touches; rest != 0; rest &= rest - 1 {
		touches |= l[bits.TrailingZeros16(rest)]
	}
	return touches
}

func (b *Board) linkBorders() (linked links) {
	for _, touches := range b.chains.touches[:b.g.cells] {
		touches = linked.widen(touches)
		for rest := touches; rest != 0; rest &= rest - 1 {
			linked[bits.TrailingZeros16(rest)] = touches
		}
	}
	return linked
}
