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
	// mostRacks bounds a shelf. Each position is held against all of it.
	mostRacks = 64
	// mostFlaws is the most cells in which a position may depart from a proof.
	mostFlaws = 6
)

// Library holds the latest proofs on one shape, for one goroutine.
type Library struct {
	exchange *Exchange
	// serial is that of the latest proof taken from the exchange.
	serial uint32
	// racks is the most on a shelf.
	racks int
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

// New returns an empty Library that takes at most so many bytes, for a shape that
// has a [board.Shape.Rhombus]. It shares its proofs by way of an exchange.
func New(shape *board.Shape, exchange *Exchange, memory int64) *Library {
	const shelves = 4
	racks := int(min(max(memory/shelves/rackBytes(shape), 1), mostRacks))
	return &Library{exchange: exchange, racks: racks, trimmer: newTrimmer(shape), mender: mender{shape: shape}}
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
	s := &l.shelves[p.winner][0]
	if p.costly {
		s = &l.shelves[p.winner][1]
	}
	s.add(p, serial, l.mender.shape, l.racks)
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
	for _, s := range &l.shelves[c] {
		s.scan(l.mender.taken, l.mender.free, after, l.try)
	}
	return l.found
}

func (l *Library) try(stones, zone []uint64) {
	flaws := 0
	for w := range zone {
		flaws += bits.OnesCount64(stones[w]&^l.mender.own[w] | zone[w]&l.mender.other[w])
	}
	if flaws > mostFlaws {
		return
	}
	if connection, holds := l.mender.mend(stones, zone); holds {
		l.found = append(l.found, connection)
	}
}
