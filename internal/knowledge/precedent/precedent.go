// Package precedent applies the proof of one Hex position to others like it.
//
// A proof needs only some of the winner's stones and some empty cells, which
// together are its zone. It holds in any position where the winner has those
// stones and the loser has nothing in the zone, whatever stands elsewhere. With
// one of the stones yet to be played it is a threat, which the other player must
// answer inside the zone.
package precedent

import (
	"math/bits"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
)

const (
	// mostRoom is the most proofs on a shelf. Each position is held against all.
	mostRoom = 2048
	// mostFlaws is the most cells in which a position may depart from a proof.
	mostFlaws = 6
)

// Library holds the latest proofs on one shape, for one goroutine.
type Library struct {
	exchange *Exchange
	// serial is that of the latest proof taken from the exchange.
	serial      uint32
	words, room int
	// shelves are by winner. Costly proofs have the second to themselves, so that
	// the many cheap ones do not push them out.
	shelves [3][2]shelf
	trimmer trimmer
	mender  mender
	found   []vc.Connection
}

// proof is a win for one colour although the other is to move.
type proof struct {
	winner board.Colour
	costly bool
	// firm is the part of the zone where a flaw is not worth trying to mend.
	stones, zone, firm cellset.Set
}

// shelf is a ring of proofs. Each set takes the library's number of words.
type shelf struct {
	stones, zones, firm []uint64
	serials             []uint32
	// newest is the place of the latest proof.
	newest int
}

// New returns an empty Library that takes at most so many bytes, for a shape that
// has a [board.Shape.Rhombus]. It shares its proofs by way of an exchange.
func New(shape *board.Shape, exchange *Exchange, memory int64) *Library {
	words := cellset.Words(shape)
	const shelves, slack = 4, 2 // a slice may have twice the room that it uses
	room := min(max(memory/int64(shelves*slack*(3*8*words+4)), 1), mostRoom)
	return &Library{exchange: exchange, words: words, room: int(room), trimmer: newTrimmer(shape), mender: mender{shape: shape}}
}

// Add records that winner wins a position, even if the loser has every empty
// cell outside carrier. The winner starts with key, which lies in the carrier,
// or the loser starts if key is NoMove.
func (l *Library) Add(b *inferior.Board, winner board.Colour, key board.Move, carrier cellset.Set, costly bool) {
	if key.IsCell() {
		carrier.Remove(key)
	}
	p := proof{winner: winner, costly: costly, stones: *l.trimmer.needed(b.Stones(), winner, key, &carrier), zone: carrier}
	p.zone.Unite(&p.stones)
	p.firm = l.mender.firm(b, &p)
	l.exchange.publish(&p)
}

func (l *Library) shelve(p *proof, serial uint32) {
	s, n := &l.shelves[p.winner][0], l.words
	if p.costly {
		s = &l.shelves[p.winner][1]
	}
	if len(s.serials) < l.room {
		s.stones, s.zones = append(s.stones, p.stones[:n]...), append(s.zones, p.zone[:n]...)
		s.firm, s.serials, s.newest = append(s.firm, p.firm[:n]...), append(s.serials, serial), len(s.serials)
		return
	}
	s.newest = (s.newest + 1) % l.room
	s.serials[s.newest] = serial
	copy(s.stones[s.newest*n:], p.stones[:n])
	copy(s.zones[s.newest*n:], p.zone[:n])
	copy(s.firm[s.newest*n:], p.firm[:n])
}

// Update takes in the proofs that have been added here or to the exchange's
// other libraries, and returns the serial number of the latest.
func (l *Library) Update() uint32 {
	l.serial = l.exchange.deliver(l.serial, l.shelve)
	return l.serial
}

// Match returns the proofs after a serial number that hold for a colour, as
// connections between its sides. The next call overwrites them.
func (l *Library) Match(b *inferior.Board, c board.Colour, after uint32) []vc.Connection {
	l.found = l.found[:0]
	l.mender.load(b, c)
	for i := range l.shelves[c] {
		s := &l.shelves[c][i]
		l.scan(s, 0, min(s.newest+1, len(s.serials)), after)
		l.scan(s, s.newest+1, len(s.serials), after)
	}
	return l.found
}

// scan tries the proofs from one place up to another, the latest first.
func (l *Library) scan(s *shelf, from, to int, after uint32) {
	n := l.words
	own, other := l.mender.own[:n], l.mender.other[:n]
	for i := to - 1; i >= from && s.serials[i] > after; i-- {
		firm, taken := s.firm[i*n:][:n], uint64(0)
		for w, cells := range firm {
			taken |= cells & other[w]
		}
		if taken != 0 {
			continue
		}
		stones, zone, keys, flaws := s.stones[i*n:][:n], s.zones[i*n:][:n], 0, 0
		for w := range firm {
			lacking := stones[w] &^ own[w]
			keys += bits.OnesCount64(lacking & firm[w])
			flaws += bits.OnesCount64(lacking | zone[w]&other[w])
		}
		if keys > 1 || flaws > mostFlaws {
			continue
		}
		if connection, holds := l.mender.mend(stones, zone); holds {
			l.found = append(l.found, connection)
		}
	}
}
