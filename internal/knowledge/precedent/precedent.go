// Package precedent applies the proof of one Hex position to others like it.
//
// A proof needs only some of the winner's stones and some empty cells, which
// together are its zone. It holds in any position where the winner has those
// stones and the loser has nothing in the zone, whatever stands elsewhere. With
// one of the stones yet to be played it is a threat, which the other player must
// answer inside the zone.
//
// A proof also falls into stretches, which meet at groups that every winning chain
// passes through. Each is kept as a lemma for the connection search to build on, so
// that fights in different parts of the board cost their sum and not their product.
package precedent

import (
	"math"
	"math/bits"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
	"hexane/internal/support/zobrist"
)

// A stretch with only bridgeCells needs no lemma.
const bridgeCells = 2

// Library holds the latest proofs on one shape, for one goroutine.
type Library struct {
	exchange *Exchange
	// serial is that of the latest proof taken from the exchange.
	serial uint32
	// racks is the most on a shelf that memory allows.
	racks int
	// shelves are by winner and kind.
	shelves  [3][kinds]shelf
	trimmer  trimmer
	mender   mender
	splitter splitter
	// recent has the hashes of the latest lemmas, most of which come up many times.
	recent map[uint64]struct{}
	found  []vc.Connection
	lemmas []vc.Lemma
}

// kind says which shelf a proof goes on, so that the many cheap ones push out no others.
type kind uint8

const (
	cheapWin kind = iota
	costlyWin
	lemma
	kinds
)

// bounds has, by kind, the most racks on a shelf, since each position is held against
// them all, and the most cells in which a position may depart from a proof. Lemmas
// are small, so that far more of them nearly fit.
var bounds = [kinds]struct{ racks, flaws int }{cheapWin: {64, 6}, costlyWin: {64, 6}, lemma: {16, 2}}

// proof shows that one colour joins two ends although the other is to move.
type proof struct {
	winner board.Colour
	kind   kind
	ends   [2]vc.End
	// hash is set only for a lemma.
	hash uint64
	// firm is the part of the zone where a flaw is not worth trying to mend.
	stones, zone, firm cellset.Set
}

// New returns an empty Library that takes at most so many bytes, for a shape that
// has a [board.Shape.Rhombus]. It shares its proofs by way of an exchange.
func New(shape *board.Shape, exchange *Exchange, memory int64) *Library {
	const shelves = 2 * int64(kinds)
	racks := int(min(max(memory/shelves/rackBytes(shape), 1), math.MaxInt32))
	return &Library{
		exchange: exchange, racks: racks, recent: map[uint64]struct{}{},
		trimmer: newTrimmer(shape), mender: mender{shape: shape}, splitter: newSplitter(shape),
	}
}

// Add records that winner wins a position, even if the loser has every empty
// cell outside carrier. The winner starts with key, which lies in the carrier,
// or the loser starts if key is NoMove.
func (l *Library) Add(b *inferior.Board, winner board.Colour, key board.Move, carrier cellset.Set, costly bool) {
	own := *b.Cells(winner)
	if key.IsCell() {
		carrier.Remove(key)
		own.Add(key)
	}
	p := proof{winner: winner, ends: [2]vc.End{vc.SideEnd(0), vc.SideEnd(1)}, stones: *l.trimmer.needed(&own, winner, &carrier)}
	if costly {
		p.kind = costlyWin
	}
	l.publish(b, &p, &carrier)
	for _, part := range l.splitter.split(winner, &own, &carrier) {
		if part.cells.Len() <= bridgeCells {
			continue
		}
		p := proof{winner: winner, kind: lemma, stones: *l.trimmer.needed(&own, winner, &part.cells)}
		p.hash = hash(&p.stones, winner) ^ hash(&part.cells, winner.Opponent())
		if _, known := l.recent[p.hash]; !known {
			p.ends = l.splitter.ends(&part, &p.stones, key)
			l.publish(b, &p, &part.cells)
		}
	}
}

func hash(cells *cellset.Set, c board.Colour) (sum uint64) {
	for cell := range cells.All() {
		sum ^= zobrist.Stone(cell, c)
	}
	return sum
}

// publish completes a proof that has its stones.
func (l *Library) publish(b *inferior.Board, p *proof, carrier *cellset.Set) {
	p.zone = *carrier
	p.zone.Unite(&p.stones)
	p.firm = l.mender.firm(b, p)
	l.exchange.publish(p)
}

func (l *Library) shelve(p *proof, serial uint32) {
	racks := min(l.racks, bounds[p.kind].racks)
	if p.kind == lemma {
		// Forgetting lets a lemma that is still in use return before it falls off the shelf.
		if len(l.recent) >= racks*rackSize/2 {
			clear(l.recent)
		}
		l.recent[p.hash] = struct{}{}
	}
	l.shelves[p.winner][p.kind].add(p, serial, l.mender.shape, racks)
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
	for _, k := range [...]kind{cheapWin, costlyWin} {
		l.scan(k, after, func(found vc.Lemma) { l.found = append(l.found, found.Connection) })
	}
	return l.found
}

// Lemmas is Match for the stretches of proofs.
func (l *Library) Lemmas(b *inferior.Board, c board.Colour, after uint32) []vc.Lemma {
	l.lemmas = l.lemmas[:0]
	l.mender.load(b, c)
	l.scan(lemma, after, func(found vc.Lemma) { l.lemmas = append(l.lemmas, found) })
	return l.lemmas
}

// scan hands over the proofs of a kind that hold in the mender's position.
func (l *Library) scan(k kind, after uint32, take func(vc.Lemma)) {
	m := &l.mender
	l.shelves[m.winner][k].scan(m.taken, m.free, after, func(stones, zone []uint64, ends [2]vc.End) {
		flaws := 0
		for w := range zone {
			flaws += bits.OnesCount64(stones[w]&^m.own[w] | zone[w]&m.other[w])
		}
		if flaws > bounds[k].flaws {
			return
		}
		if connection, holds := m.mend(stones, zone, ends); holds {
			take(vc.Lemma{Connection: connection, Ends: ends})
		}
	})
}
