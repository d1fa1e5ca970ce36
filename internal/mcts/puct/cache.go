package puct

import (
	"math"
	"unsafe"

	"hexane/board"
	"hexane/internal/nn"
)

// leafMoves is how many moves a new node gets. It has all of them once it has
// been visited often enough to matter, and a leaf fits in a cache line.
const leafMoves = 12

// leaf is what the tree needs of an evaluation.
type leaf struct {
	key     uint64
	winrate float32
	winner  board.Colour
	count   uint8
	// complete means that no move was left out.
	complete bool
	moves    [leafMoves]board.Move
	priors   [leafMoves]uint16
}

// newLeaf keeps the likeliest moves, best first. Above 1, softness flattens
// their priors.
func newLeaf(key uint64, e nn.Evaluation, softness float32) leaf {
	l := leaf{key: key, winrate: e.Winrate, winner: e.Winner, complete: len(e.Choices) <= leafMoves}
	var best [leafMoves]nn.Choice
	for _, choice := range e.Choices {
		i := int(l.count)
		if i < leafMoves {
			l.count++
		} else if i--; choice.Logit <= best[i].Logit {
			continue
		}
		for ; i > 0 && best[i-1].Logit < choice.Logit; i-- {
			best[i] = best[i-1]
		}
		best[i] = choice
	}
	var priors [leafMoves]float32
	softmax(priors[:l.count], best[:l.count], softness)
	for i := range l.count {
		l.moves[i], l.priors[i] = best[i].Move, uint16(priors[i]*math.MaxUint16)
	}
	return l
}

func softmax(priors []float32, choices []nn.Choice, softness float32) {
	most, total := float32(math.Inf(-1)), float32(0)
	for _, choice := range choices {
		most = max(most, choice.Logit)
	}
	for i, choice := range choices {
		priors[i] = float32(math.Exp(float64(max((choice.Logit-most)/softness, -30))))
		total += priors[i]
	}
	for i := range choices {
		priors[i] /= total
	}
}

// cache remembers evaluations, since Hex reaches a position by many orders.
// It starts small and grows as it fills, so that a short search costs little.
type cache struct {
	entries      []leaf
	stored, most int
}

func newCache(memory int64) cache {
	const first, largest = 1 << 10, 1 << 20
	c := cache{most: first}
	// While it grows, the old and the new table are both alive.
	for c.most < largest && int64(c.most)*4*int64(unsafe.Sizeof(leaf{})) <= memory {
		c.most *= 2
	}
	c.entries = make([]leaf, first)
	return c
}

func (c *cache) slot(key uint64) *leaf { return &c.entries[key&uint64(len(c.entries)-1)] }

func (c *cache) put(l *leaf) {
	if c.stored++; c.stored > len(c.entries)/4 && len(c.entries) < c.most {
		old := c.entries
		c.entries = make([]leaf, min(4*len(old), c.most))
		for i := range old {
			if old[i].key != 0 {
				*c.slot(old[i].key) = old[i]
			}
		}
	}
	*c.slot(l.key) = *l
}
