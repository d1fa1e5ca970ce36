package precedent

import (
	"math/bits"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
)

// mender fits a proof to a position in which it has flaws: cells of its zone that
// the loser has taken, and stones that the winner lacks. A flaw does no harm if
// its cell is dead once the loser has all that lies outside the zone. That is how
// a proof survives a probe into a bridge, and the reply.
//
// Every step turns a sound proof into another, with one flaw fewer.
type mender struct {
	shape      *board.Shape
	board      *inferior.Board
	winner     board.Colour
	own, other cellset.Set
	// taken lists the cells of other, and free the empty ones.
	taken, free []board.Move
	// stones and zone are the proof as mended so far.
	stones, zone cellset.Set
	// ends are never dead, however little they do for other stones.
	ends [2]vc.End
}

func (m *mender) load(b *inferior.Board, winner board.Colour) {
	m.board, m.winner, m.own, m.other = b, winner, *b.Cells(winner), *b.Cells(winner.Opponent())
	m.taken, m.free = m.other.Append(m.taken[:0]), b.Cells(board.None).Append(m.free[:0])
}

// ring returns the colours around a cell when the winner has only the proof's
// stones, and the loser has everything outside its zone.
func (m *mender) ring(cell board.Move) inferior.Ring {
	return m.board.Imagine(cell, m.winner, &m.stones, &m.zone)
}

// firm returns the cells of a proof's zone that no single stone of the winner kills.
func (m *mender) firm(b *inferior.Board, p *proof) cellset.Set {
	m.board, m.winner, m.stones, m.zone, m.ends = b, p.winner, p.stones, p.zone, p.ends
	firm := p.zone
	for cell := range p.zone.All() {
		if !m.isEnd(cell) && b.Killers(m.ring(cell), m.winner)&b.Inward(cell) != 0 {
			firm.Remove(cell)
		}
	}
	return firm
}

// mend returns the proof as a connection, unless it takes more than one move to
// mend it.
func (m *mender) mend(stones, zone []uint64, ends [2]vc.End) (vc.Connection, bool) {
	m.ends = ends
	copy(m.stones[:], stones)
	copy(m.zone[:], zone)
	key := board.NoMove
	for w := range zone {
		for taken := zone[w] & m.other[w]; taken != 0; taken &= taken - 1 {
			cell := board.Move(w<<6 + bits.TrailingZeros64(taken))
			killer, dies := m.kill(cell, true)
			if !dies || killer.IsCell() && key.IsCell() {
				return vc.Connection{}, false
			}
			if m.drop(cell); killer.IsCell() {
				key = killer
				m.need(key)
			}
		}
	}
	for w := range stones {
		for lacking := stones[w] &^ (m.own[w] | m.other[w]); lacking != 0; lacking &= lacking - 1 {
			cell := board.Move(w<<6 + bits.TrailingZeros64(lacking))
			switch killer, dies := m.kill(cell, false); {
			case dies && killer.IsCell(): // the winner answers either cell with the other
				m.stones.Remove(cell)
				m.zone.Add(killer)
			case dies:
				m.drop(cell)
			case key.IsCell():
				return vc.Connection{}, false
			default:
				key = cell
			}
		}
	}
	c := vc.Connection{Key: key}
	for w := range zone {
		c.Carrier[w] = m.zone[w] &^ m.own[w]
	}
	return c, true
}

func (m *mender) isEnd(cell board.Move) bool {
	return vc.End(cell) == m.ends[0] || vc.End(cell) == m.ends[1]
}

func (m *mender) need(cell board.Move) { m.stones.Add(cell); m.zone.Add(cell) }
func (m *mender) drop(cell board.Move) { m.stones.Remove(cell); m.zone.Remove(cell) }

// kill reports whether a cell of the zone is dead, or else would be with a stone
// of the winner on killer, an empty neighbour. That lies outside the zone, unless
// anywhere is set. The winner's stones that it relies on join the proof.
func (m *mender) kill(cell board.Move, anywhere bool) (killer board.Move, dies bool) {
	if m.isEnd(cell) {
		return board.NoMove, false
	}
	around, stones, ring := m.shape.Neighbours(cell), m.board.Stones(), m.ring(cell)
	if m.board.Dead(ring) {
		return board.NoMove, true
	}
	if m.board.Dead(ring.WithAll(m.board.Ring(cell), m.winner)) {
		for _, near := range around {
			if near.IsCell() && stones[near] == m.winner {
				m.need(near)
			}
		}
		return board.NoMove, true
	}
	for ways := m.board.Killers(ring, m.winner); ways != 0; ways &= ways - 1 {
		if near := around[bits.TrailingZeros8(ways)]; near.IsCell() && stones[near] == board.None && (anywhere || !m.zone.Has(near)) {
			return near, true
		}
	}
	return board.NoMove, false
}
