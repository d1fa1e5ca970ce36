package puct

import (
	"math"
	"sync"
	"unsafe"

	"hexane/board"
	"hexane/internal/nn"
)

// mostLeafMoves fills two cache lines.
const mostLeafMoves = 28

// leafMoves returns how many moves a new node gets. It has all of them once it
// has been visited often enough to matter.
func leafMoves(cells int) int { return min(max(cells/10, 8), mostLeafMoves) }

// leaf is what the tree needs of an evaluation.
type leaf struct {
	key     uint64
	winrate float32
	winner  board.Colour
	count   uint8
	// complete means that no move was left out.
	complete bool
	moves    [mostLeafMoves]board.Move
	// priors are shares of the whole policy, so they need not add up to one.
	priors [mostLeafMoves]uint16
}

// newLeaf keeps at most so many of an evaluation's moves, likeliest first.
func newLeaf(key uint64, e nn.Evaluation, priors []float32, most int) leaf {
	l := leaf{key: key, winrate: e.Winrate, winner: e.Winner, complete: len(e.Choices) <= most}
	for _, choice := range e.Choices {
		i, prior := int(l.count), uint16(priors[choice.Move]*math.MaxUint16)
		if i < most {
			l.count++
		} else if i--; prior <= l.priors[i] {
			continue
		}
		for ; i > 0 && l.priors[i-1] < prior; i-- {
			l.moves[i], l.priors[i] = l.moves[i-1], l.priors[i-1]
		}
		l.moves[i], l.priors[i] = choice.Move, prior
	}
	return l
}

const shardBits = 6

// cache remembers evaluations, since Hex reaches a position by many orders.
// Each shard has its own lock. It starts small and grows as it fills, so that a
// short search costs little.
type cache struct {
	shards [1 << shardBits]shard
	// most is the entries that a shard can grow to.
	most int
}

type shard struct {
	mu      sync.Mutex
	entries []leaf
	stored  int
	_       [24]byte // a cache line to itself
}

func newCache(memory int64) *cache {
	const first, largest = 8, 1 << (20 - shardBits)
	c := &cache{most: first}
	for c.most < largest && int64(2*c.most<<shardBits)*int64(unsafe.Sizeof(leaf{})) <= memory {
		c.most *= 2
	}
	for i := range c.shards {
		c.shards[i].entries = make([]leaf, first)
	}
	return c
}

func (c *cache) lock(key uint64) *shard {
	s := &c.shards[key>>(64-shardBits)]
	s.mu.Lock()
	return s
}

func (s *shard) slot(key uint64) *leaf { return &s.entries[key&uint64(len(s.entries)-1)] }

func (c *cache) get(key uint64) (leaf, bool) {
	s := c.lock(key)
	defer s.mu.Unlock()
	l := s.slot(key)
	return *l, l.key == key
}

func (c *cache) put(l *leaf) {
	s := c.lock(l.key)
	defer s.mu.Unlock()
	if s.stored++; s.stored > len(s.entries)/2 && len(s.entries) < c.most {
		old := s.entries
		s.entries = make([]leaf, min(4*len(old), c.most))
		for i := range old {
			if old[i].key != 0 {
				*s.slot(old[i].key) = old[i]
			}
		}
	}
	*s.slot(l.key) = *l
}
