package playout

import (
	"math/bits"

	"hexane/board"
	"hexane/internal/mcts/uct/simd"
)

// Board is a position that is cheap to copy and to play on. It trusts its
// caller: cells are empty when played.
type Board struct {
	g    *geometry
	rows simd.Rows
	// empty lists the empty cells, and where has each one's index in that list.
	empties      int
	empty, where [slots]uint16
	owners       [slots]int8
	chains       chains
}

// New returns a board with the stones of a position.
func New(pos board.Position) *Board {
	b := &Board{g: newGeometry(pos.Shape())}
	b.rows, b.empties = b.g.frame, b.g.cells
	for cell := range uint16(b.empties) {
		b.empty[cell], b.where[cell] = cell, cell
	}
	for _, c := range []board.Colour{board.Black, board.White} {
		for _, cell := range pos.Stones(c) {
			b.Place(cell, c)
		}
	}
	return b
}

// CopyFrom makes b the same position as other. It also sets up a zero Board.
func (b *Board) CopyFrom(other *Board) {
	cells := other.g.cells
	b.g, b.rows, b.empties = other.g, other.rows, other.empties
	copy(b.empty[:], other.empty[:other.empties])
	copy(b.where[:], other.where[:cells])
	copy(b.owners[:], other.owners[:cells])
}

// Place puts a stone on an empty cell.
func (b *Board) Place(cell board.Move, c board.Colour) {
	b.empties--
	b.put(uint16(cell), b.where[cell&outside], b.empties, c)
}

// put fills the cell at an index of the empty list, which is left that long.
func (b *Board) put(cell, index uint16, left int, c board.Colour) {
	moved, s := b.empty[left&outside], &b.g.sites[cell&outside]
	b.empty[index&outside], b.where[moved&outside] = moved, index
	b.owners[cell&outside] = int8(c)
	b.rows[(s.y+1)%simd.Height] |= stoneBits[c&3] << 1 << (s.x & 31)
}

// Empties returns the number of empty cells.
func (b *Board) Empties() int { return b.empties }

// Owners returns each cell's board.Colour, followed by padding that is None.
func (b *Board) Owners() []int8 { return b.owners[:] }

// Replies returns the cells that restore a bridge entered by the stone on a
// cell: the same one twice if there is only one, NoMove if there is none.
func (b *Board) Replies(cell board.Move) [2]board.Move {
	s := &b.g.sites[cell]
	directions := b.g.replies[pattern(&b.rows, s.x, s.y)]
	if directions == 0 {
		return [2]board.Move{board.NoMove, board.NoMove}
	}
	return [2]board.Move{board.Move(s.around[directions&15-1]), board.Move(s.around[directions>>4-1])}
}

// Random is a small, fast generator (wyrand). Any value is a good seed.
type Random uint64

func (r Random) next() (Random, uint64) {
	r += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(r), uint64(r)^0xe7037ed1a0b428db)
	return r, high ^ low
}

// below scales the high half of a random number to 0..n-1.
func below(random uint64, n int) uint16 { return uint16(random >> 32 * uint64(n) >> 32) }

// Finish plays an unfinished game to its end and returns the winner. Moves are
// random, except that an intrusion into a bridge is answered, starting with
// last unless that is NoMove.
func (b *Board) Finish(toPlay board.Colour, last board.Move, random *Random) board.Colour {
	var directions uint8
	var s *site
	if last.IsCell() {
		s = &b.g.sites[last]
		directions = b.g.replies[pattern(&b.rows, s.x, s.y)]
	}
	if b.g.routes == nil {
		return b.playCarefully(toPlay, s, directions, random)
	}
	b.fill(toPlay, s, directions, random)
	for i := range b.g.routes {
		if simd.Connects(&b.rows, &b.g.routes[i], b.g.height) {
			return board.Black
		}
	}
	return board.White
}

// reply picks one of the two directions by a bit of a random number.
func (s *site) reply(directions uint8, random uint64) uint16 {
	return s.around[directions>>(random&4)&15-1]
}

// fill plays until the board is full, which is cheaper than watching for a win.
func (b *Board) fill(c board.Colour, s *site, directions uint8, random *Random) {
	g, state := b.g, *random
	for left := b.empties; left > 0; left-- {
		var r uint64
		state, r = state.next()
		index := below(r, left)
		cell := b.empty[index&outside]
		if directions != 0 {
			cell = s.reply(directions, r)
			index = b.where[cell&outside]
		}
		b.put(cell, index, left-1, c)
		s = &g.sites[cell&outside]
		directions = g.replies[pattern(&b.rows, s.x, s.y)]
		c ^= board.Black ^ board.White
	}
	b.empties, *random = 0, state
}

// playCarefully judges each move, for rules under which a stone can hurt its
// owner. A player makes a losing move only when there is no other.
func (b *Board) playCarefully(c board.Colour, s *site, directions uint8, random *Random) board.Colour {
	g := b.g
	b.findChains()
	for ; b.empties > 0; c = c.Opponent() {
		var r uint64
		*random, r = random.next()
		index := below(r, b.empties)
		if directions != 0 {
			index = b.where[s.reply(directions, r)&outside]
		}
		for untried := b.empties; ; {
			winner := g.outcome(b.reach(b.empty[index&outside]), c)
			if winner == board.None {
				break
			}
			if untried--; winner == c || untried == 0 {
				b.Place(board.Move(b.empty[index&outside]), c)
				return winner
			}
			b.exchange(index, uint16(untried))
			*random, r = random.next()
			index = below(r, untried)
		}
		cell := b.empty[index&outside]
		b.Place(board.Move(cell), c)
		b.join(cell)
		s = &g.sites[cell&outside]
		directions = g.replies[pattern(&b.rows, s.x, s.y)]
	}
	return c.Opponent() // no game has draws, but rules of that kind must not hang
}

func (b *Board) exchange(i, j uint16) {
	b.empty[i], b.empty[j] = b.empty[j], b.empty[i]
	b.where[b.empty[i]], b.where[b.empty[j]] = i, j
}
