package inferior

import (
	"math/bits"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// Reason says why a cell has its stone.
type Reason uint8

// The reasons.
const (
	Played Reason = iota
	Dead
	Captured
)

// Change is one stone put on a Board.
type Change struct {
	Cell   board.Move
	Colour board.Colour
	Reason Reason
}

// Board is a position in which dead and captured cells are filled as they
// arise, with undo. It serves shapes that have a [board.Shape.Rhombus].
type Board struct {
	patterns *[Rings]pattern
	// around has a spare cell in place of NoMove, which spares loops a test.
	around [][6]board.Move
	bare   []Ring
	rings  []Ring
	stones []board.Colour
	// cells has those of each colour, and the empty ones.
	cells [3]cellset.Set
	// inward has, by cell, a bit for each direction that stays on the board.
	inward  []uint8
	trail   []Change
	scratch []board.Move

	// sides has the cells along each colour's two sides.
	sides  [3][][]board.Move
	graphs [cellset.Widths]anyGraph
	// empties and vertex number the empty cells, one way and the other.
	empties []board.Move
	vertex  []int16
	winner  board.Colour
	kills   [3][]Kill
}

// NewBoard returns an empty board.
func NewBoard(shape *board.Shape) *Board {
	n := shape.Cells()
	b := &Board{
		patterns: patterns(), around: make([][6]board.Move, n),
		bare: make([]Ring, n+1), rings: make([]Ring, n+1), stones: make([]board.Colour, n+1),
		inward: make([]uint8, n), trail: make([]Change, 0, n), graphs: newGraphs(), vertex: make([]int16, n),
	}
	for _, border := range shape.Rules().Borders {
		b.sides[border.Owner] = append(b.sides[border.Owner], border.Cells)
	}
	columns, rows := shape.Grid()
	for cell := range board.Move(n) {
		b.around[cell] = shape.Neighbours(cell)
		b.cells[board.None].Add(cell)
		for d, p := range shape.Point(cell).Neighbours() {
			if b.around[cell][d].IsCell() {
				b.inward[cell] |= 1 << d
				continue
			}
			side := board.Black
			if (p.X < 0 || p.X >= columns) && p.Y >= 0 && p.Y < rows {
				side = board.White
			}
			b.around[cell][d], b.bare[cell] = board.Move(n), b.bare[cell].With(d, side)
		}
	}
	copy(b.rings, b.bare)
	b.stones[n] = board.Black
	return b
}

// Load sets the stones, by cell, and forgets all changes. It fills nothing.
func (b *Board) Load(stones []board.Colour) {
	copy(b.rings, b.bare)
	b.cells = [3]cellset.Set{}
	for cell, c := range stones {
		b.cells[c].Add(board.Move(cell))
		if b.stones[cell] = c; c != board.None {
			b.flip(board.Move(cell), c)
		}
	}
	b.trail = b.trail[:0]
}

// Stones returns the stones by cell. The slice follows the board.
func (b *Board) Stones() []board.Colour { return b.stones[:len(b.around)] }

// Cells returns those that hold a colour, or for None the empty ones. The set
// follows the board.
func (b *Board) Cells(c board.Colour) *cellset.Set { return &b.cells[c] }

// Imagine returns the ring that a cell would have if a colour had just some stones,
// within a zone that is otherwise empty, and its opponent had every other cell.
func (b *Board) Imagine(cell board.Move, c board.Colour, stones, zone *cellset.Set) Ring {
	var own, inside Ring
	for d, near := range &b.around[cell] {
		own |= Ring(stones[near>>6]>>(near&63)&1) << (2 * d)
		inside |= Ring(zone[near>>6]>>(near&63)&1) << (2 * d)
	}
	bare := b.bare[cell]
	return bare | own*Ring(c) | (0x555&^(inside|bare|bare>>1))*Ring(c.Opponent())
}

// Killers returns a bit for each direction in which a colour's stone, in place of
// whatever is there, would kill a cell with such a ring.
func (b *Board) Killers(r Ring, c board.Colour) uint8 { return b.patterns[r%Rings].changers[c] }

// Inward returns a bit for each direction in which a cell has a neighbour.
func (b *Board) Inward(cell board.Move) uint8 { return b.inward[cell] }

// Quiet reports whether a stone would surely kill and capture nothing.
func (b *Board) Quiet(cell board.Move, c board.Colour) bool {
	var effects uint8
	for d, near := range &b.around[cell] {
		p := &b.patterns[(b.rings[near]^Ring(c)<<(2*opposite[d]))%Rings]
		if effect := uint8(p.dead) | p.killers[c]; b.stones[near] == board.None {
			effects |= effect
		}
	}
	return effects == 0
}

// Ring returns the colours around a cell.
func (b *Board) Ring(cell board.Move) Ring { return b.rings[cell] }

// Dead reports whether an empty cell with such a ring around it is dead.
func (b *Board) Dead(r Ring) bool { return b.patterns[r%Rings].dead != board.None }

// Changes returns the stones added since Load, oldest first.
func (b *Board) Changes() []Change { return b.trail }

// flip adds a stone to the rings around it, or takes it out again.
func (b *Board) flip(cell board.Move, c board.Colour) {
	around, rings, r := &b.around[cell], b.rings, Ring(c)
	rings[around[0]] ^= r << 6
	rings[around[1]] ^= r << 8
	rings[around[2]] ^= r << 10
	rings[around[3]] ^= r
	rings[around[4]] ^= r << 2
	rings[around[5]] ^= r << 4
}

// Put adds a stone and fills nothing.
func (b *Board) Put(cell board.Move, c board.Colour, why Reason) {
	b.stones[cell] = c
	b.cells[board.None].Remove(cell)
	b.cells[c].Add(cell)
	b.flip(cell, c)
	b.trail = append(b.trail, Change{cell, c, why})
}

// Play adds a stone and fills the cells that it settles.
func (b *Board) Play(cell board.Move, c board.Colour) {
	from := len(b.trail)
	b.Put(cell, c, Played)
	b.Spread(from, board.None)
}

// Undo keeps only the first so many changes.
func (b *Board) Undo(keep int) {
	for _, change := range b.trail[keep:] {
		b.stones[change.Cell] = board.None
		b.cells[change.Colour].Remove(change.Cell)
		b.cells[board.None].Add(change.Cell)
		b.flip(change.Cell, change.Colour)
	}
	b.trail = b.trail[:keep]
}

// Fill fills every dead or captured cell.
func (b *Board) Fill() {
	from := len(b.trail)
	for cell := range board.Move(len(b.around)) {
		if b.stones[cell] == board.None {
			b.settle(cell, board.None)
		}
	}
	b.Spread(from, board.None)
}

// Spread fills the cells that are settled by the changes from an index on, and
// by those in turn. If only is a colour, the other one captures nothing.
func (b *Board) Spread(from int, only board.Colour) {
	for ; from < len(b.trail); from++ {
		for _, cell := range &b.around[b.trail[from].Cell] {
			if b.stones[cell] == board.None {
				b.settle(cell, only)
			}
		}
	}
}

func (b *Board) pattern(cell board.Move) *pattern { return &b.patterns[b.rings[cell]%Rings] }

func (b *Board) settle(cell board.Move, only board.Colour) {
	p := b.pattern(cell)
	if p.dead != board.None {
		b.Put(cell, p.dead, Dead)
		return
	}
	for c := board.Black; c <= board.White; c++ {
		if p.killers[c] == 0 || c == only.Opponent() {
			continue
		}
		if other := b.partner(cell, c); other.IsCell() {
			b.Put(cell, c, Captured)
			b.Put(other, c, Captured)
			return
		}
	}
}

// partner returns a cell that c has captured together with this one, or NoMove.
func (b *Board) partner(cell board.Move, c board.Colour) board.Move {
	for ways := b.pattern(cell).killers[c]; ways != 0; ways &= ways - 1 {
		d := bits.TrailingZeros8(ways)
		if other := b.around[cell][d]; b.pattern(other).killers[c]>>opposite[d&7]&1 != 0 {
			return other
		}
	}
	return board.NoMove
}

// Captures returns the cells that a stone would capture at once, perhaps with
// repeats. The next call overwrites them.
func (b *Board) Captures(cell board.Move, c board.Colour) []board.Move {
	if b.Quiet(cell, c) {
		return nil
	}
	b.scratch = b.scratch[:0]
	b.flip(cell, c)
	for _, near := range &b.around[cell] {
		if b.stones[near] == board.None && b.pattern(near).killers[c] != 0 {
			if other := b.partner(near, c); other.IsCell() {
				b.scratch = append(b.scratch, near, other)
			}
		}
	}
	b.flip(cell, c)
	return b.scratch
}
