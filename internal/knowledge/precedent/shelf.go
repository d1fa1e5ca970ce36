package precedent

import (
	"math/bits"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/vc"
)

// rackSize is the number of proofs that are held against a position at once, one to a bit.
const rackSize = 256

type places [rackSize / 64]uint64

// rack holds some proofs, indexed by cell.
type rack struct {
	serials []uint32
	ends    [rackSize][2]vc.End
	// stones and zones have a set for each proof, in the words that the shape needs.
	stones, zones []uint64
	// blocked has, by cell, the proofs that a stone of the loser there ruins, and
	// needed those that must have one of the winner.
	blocked, needed []places
}

// rackBytes is the memory that a rack takes, or a little more.
func rackBytes(shape *board.Shape) int64 {
	return int64(rackSize*(8+2*8*cellset.Words(shape))+2*shape.Cells()*rackSize/8) * 5 / 4
}

func newRack(shape *board.Shape) *rack {
	words, cells := cellset.Words(shape), shape.Cells()
	return &rack{
		serials: make([]uint32, 0, rackSize), stones: make([]uint64, rackSize*words), zones: make([]uint64, rackSize*words),
		blocked: make([]places, cells), needed: make([]places, cells),
	}
}

func (r *rack) empty() {
	r.serials = r.serials[:0]
	clear(r.blocked)
	clear(r.needed)
}

func (r *rack) add(p *proof, serial uint32) {
	i, words := len(r.serials), len(r.zones)/rackSize
	r.serials, r.ends[i] = append(r.serials, serial), p.ends
	copy(r.stones[i*words:], p.stones[:words])
	copy(r.zones[i*words:], p.zone[:words])
	for cell := range p.firm.All() {
		if r.blocked[cell][i/64] |= 1 << (i % 64); p.stones.Has(cell) {
			r.needed[cell][i/64] |= 1 << (i % 64)
		}
	}
}

// unfit returns the proofs that a stone of the loser ruins, or that lack two of the winner's.
func (r *rack) unfit(taken, free []board.Move) places {
	var a, b, c, d uint64
	for _, cell := range taken {
		p := &r.blocked[cell]
		a, b, c, d = a|p[0], b|p[1], c|p[2], d|p[3]
	}
	if a&b&c&d == ^uint64(0) {
		return places{a, b, c, d}
	}
	var e, f, g, h uint64 // those that lack one
	for _, cell := range free {
		p := &r.needed[cell]
		a, b, c, d = a|e&p[0], b|f&p[1], c|g&p[2], d|h&p[3]
		e, f, g, h = e|p[0], f|p[1], g|p[2], h|p[3]
	}
	return places{a, b, c, d}
}

// shelf holds the latest racks, the oldest first.
type shelf []*rack

func (s *shelf) add(p *proof, serial uint32, shape *board.Shape, room int) {
	switch last := len(*s) - 1; {
	case last >= 0 && len((*s)[last].serials) < rackSize:
	case len(*s) < room:
		*s = append(*s, newRack(shape))
	default:
		oldest := (*s)[0]
		oldest.empty()
		*s = append((*s)[:copy(*s, (*s)[1:])], oldest)
	}
	(*s)[len(*s)-1].add(p, serial)
}

// scan visits the proofs after a serial number that might fit, the latest first.
func (s shelf) scan(taken, free []board.Move, after uint32, visit func(stones, zone []uint64, ends [2]vc.End)) {
	for i := len(s) - 1; i >= 0; i-- {
		r := s[i]
		if r.serials[len(r.serials)-1] <= after {
			return
		}
		unfit, words := r.unfit(taken, free), len(r.zones)/rackSize
		for w := (len(r.serials) - 1) / 64; w >= 0; w-- {
			for fit := ^unfit[w] & (1<<(len(r.serials)-64*w) - 1); fit != 0; {
				bit := bits.Len64(fit) - 1
				fit &^= 1 << bit
				if at := 64*w + bit; r.serials[at] > after {
					visit(r.stones[at*words:][:words], r.zones[at*words:][:words], r.ends[at])
				}
			}
		}
	}
}
