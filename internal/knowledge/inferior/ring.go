// Package inferior finds the cells of a Hex position that need no search.
//
// A cell is dead if its colour can never change the winner. Everything else
// follows from that:
//
//   - A stone kills an empty cell if it leaves that cell dead.
//   - Two cells are captured by a colour if its stone on either kills the
//     other, since it can then answer one with the other. They can be filled.
//   - A move is vulnerable if a reply kills it. A player who can win has a
//     winning move that is not vulnerable.
//   - A move is dominated by another that kills or captures its cell.
package inferior

import (
	"math/bits"
	"sync"

	"hexane/board"
)

// Ring is the colours of a cell's six neighbours, two bits each, in the order
// of [board.Point.Neighbours]. Off the board it has the colour of the side.
type Ring uint16

// Rings is the number of values that a Ring can take.
const Rings = 1 << 12

// At returns the colour in one direction.
func (r Ring) At(direction int) board.Colour { return board.Colour(r >> (2 * direction) & 3) }

// Valid reports whether every direction holds a colour or None.
func (r Ring) Valid() bool { return r&(r>>1)&0x555 == 0 }

// With returns the ring with another colour in one direction.
func (r Ring) With(direction int, c board.Colour) Ring {
	return r&^(3<<(2*direction)) | Ring(c)<<(2*direction)
}

// WithAll returns the ring with a colour wherever another ring has it.
func (r Ring) WithAll(other Ring, c board.Colour) Ring {
	places := other >> (c - board.Black) & 0x555
	return r&^(3*places) | Ring(c)*places
}

// commoner is the colour to give a dead cell: longer runs kill more cells.
func (r Ring) commoner() board.Colour {
	if bits.OnesCount16(uint16(r&0xaaa)) > bits.OnesCount16(uint16(r&0x555)) {
		return board.White
	}
	return board.Black
}

// pattern is what a ring says about the empty cell inside it.
type pattern struct {
	// dead is the colour to fill the cell with if it is dead, and else None.
	dead board.Colour
	// killers has, for each colour, a bit for each direction in which a stone
	// of that colour would kill the cell.
	killers [3]uint8
	// changers is like killers, but the stone may also replace one.
	changers [3]uint8
}

var patterns = sync.OnceValue(derivePatterns)

// derivePatterns works from full rings back to emptier ones. In a full ring
// the centre matters only if it separates two runs of one colour.
func derivePatterns() *[Rings]pattern {
	var table [Rings]pattern
	for r := Ring(Rings - 1); r < Rings; r-- {
		if !r.Valid() {
			continue
		}
		p, changes, full, dead := &table[r], 0, true, true
		for d := range 6 {
			if r.At(d) != r.At((d+1)%6) {
				changes++
			}
			if r.At(d) != board.None {
				continue
			}
			full = false
			for c := board.Black; c <= board.White; c++ {
				if table[r.With(d, c)].dead != board.None {
					p.killers[c] |= 1 << d
				} else {
					dead = false
				}
			}
		}
		if !dead || full && changes > 2 {
			continue
		}
		p.dead = r.commoner()
	}
	for r := range Ring(Rings) {
		for d := range 6 {
			for c := board.Black; c <= board.White; c++ {
				if table[r.With(d, c)].dead != board.None {
					table[r].changers[c] |= 1 << d
				}
			}
		}
	}
	return &table
}

// opposite turns a direction round.
var opposite = [8]uint8{3, 4, 5, 0, 1, 2}
