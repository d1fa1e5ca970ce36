package dfpn

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

const (
	bucketSize  = 8
	pageBuckets = 8
	pageSize    = bucketSize * pageBuckets
	mostShards  = 256
	// rankedMoves is how many moves an entry keeps in order. The rest come back
	// in order of cell, which matters little for moves so unpromising.
	rankedMoves  = 16
	setsPerEntry = 6
)

// table holds nodes within a bound on memory. Each shard has its own lock, and
// doubles by adding pages, so that growing neither copies the table nor stops
// the other workers. A full table forgets the nodes that took least work.
type table struct {
	shards []shard
	// words is the width of a set of cells, and mostPages the limit for a shard.
	words, mostPages int
	// calls counts those to the solver, which date the entries.
	calls atomic.Uint32
}

func (t *table) age() uint8 { return uint8(t.calls.Load()) }

type shard struct {
	sync.Mutex
	pages []*page
	_     [32]byte // a cache line to itself
}

type page struct {
	// keys has 0 for an empty slot.
	keys    [pageSize]uint64
	entries [pageSize]entry
	// sets has each entry's proof, its moves past the ranked ones, its fill, and
	// its must-play region.
	sets []uint64
}

type entry struct {
	numbers
	work, bestWork uint32
	best           board.Move
	// busy counts the workers inside the node.
	busy      uint16
	age       uint8
	expanded  bool
	ranked    uint8
	moves     [rankedMoves]board.Move
	costs     [rankedMoves]cost
	refute    cost
	looksLost bool
	urgent    uint16
	recalled  uint32
}

func newTable(memory int64, words int) *table {
	// The allocator rounds sizes up, as it does the capacity of a slice.
	rounded := func(size int) int64 { return int64(cap(slices.Grow([]byte(nil), size))) }
	const overhead = 128 // a page's share of the shards and their lists
	pages := max(memory/(rounded(int(unsafe.Sizeof(page{})))+rounded(setsPerEntry*words*8*pageSize)+overhead), 1)
	t := &table{words: words, mostPages: 1}
	for ; pages > mostShards; pages /= 2 {
		t.mostPages *= 2
	}
	t.shards = make([]shard, pages)
	return t
}

// grown reports whether the table has passed its first few megabytes, or is full.
func (t *table) grown() bool { return len(t.shards[0].pages) >= min(t.mostPages, 4) }

func (t *table) lock(key uint64) *shard {
	i, _ := bits.Mul64(key, uint64(len(t.shards)))
	s := &t.shards[i]
	s.Lock()
	return s
}

// bucket returns the page and first slot for a key. The shard has pages.
func (s *shard) bucket(key uint64) (*page, int) {
	return s.pages[key/pageBuckets&uint64(len(s.pages)-1)], int(key%pageBuckets) * bucketSize
}

func (s *shard) find(key uint64) (*page, int) {
	if len(s.pages) > 0 {
		p, first := s.bucket(key)
		for i, k := range p.keys[first : first+bucketSize] {
			if k == key {
				return p, first + i
			}
		}
	}
	return nil, 0
}

// claim returns the slot for a key, making one if need be.
func (t *table) claim(s *shard, key uint64) (*page, int) {
	if p, i := s.find(key); p != nil {
		return p, i
	}
	for {
		if len(s.pages) > 0 {
			p, first := s.bucket(key)
			if i := t.victim(p, first); p.keys[i] == 0 || len(s.pages) == t.mostPages {
				p.keys[i], p.entries[i] = key, entry{age: t.age()}
				return p, i
			}
		}
		t.grow(s)
	}
}

// victim returns the slot of a bucket that is least worth keeping.
func (t *table) victim(p *page, first int) int {
	victim, least := first, ^uint64(0)
	for i := first; i < first+bucketSize; i++ {
		if p.keys[i] == 0 {
			return i
		}
		e := &p.entries[i]
		if worth := uint64(e.busy)<<32 | uint64(e.work>>((t.age()-e.age)/2)); worth < least {
			victim, least = i, worth
		}
	}
	return victim
}

func (t *table) grow(s *shard) {
	old := len(s.pages)
	for range max(old, 1) {
		s.pages = append(s.pages, &page{sets: make([]uint64, setsPerEntry*t.words*pageSize)})
	}
	for _, from := range s.pages[:old] {
		for i, key := range &from.keys {
			if to, _ := s.bucket(key); key != 0 && to != from {
				to.keys[i], to.entries[i], from.keys[i] = key, from.entries[i], 0
				copy(t.sets(to, i), t.sets(from, i))
			}
		}
	}
}

func (t *table) sets(p *page, i int) []uint64 {
	return p.sets[setsPerEntry*t.words*i:][:setsPerEntry*t.words]
}

// summary is the part of an entry that a parent needs.
type summary struct {
	numbers
	work uint32
	busy uint16
}

// peek updates a summary if the table has the key, and also proof if the node
// is solved.
func (t *table) peek(key uint64, into *summary, proof *cellset.Set) {
	s := t.lock(key)
	into.busy = 0
	if p, i := s.find(key); p != nil {
		e := &p.entries[i]
		if into.busy = e.busy; e.expanded {
			into.numbers, into.work = e.numbers, e.work
			if e.solved() {
				copy(proof[:], t.sets(p, i)[:t.words])
			}
		}
	}
	s.Unlock()
}

// enter marks a node as busy, and reads it if it has been expanded.
func (t *table) enter(key uint64, n *node) bool {
	s := t.lock(key)
	defer s.Unlock()
	p, i := t.claim(s, key)
	p.entries[i].busy++
	return t.unpack(p, i, n)
}

// read is enter without the mark.
func (t *table) read(key uint64, n *node) bool {
	s := t.lock(key)
	defer s.Unlock()
	p, i := s.find(key)
	return p != nil && t.unpack(p, i, n)
}

func (t *table) unpack(p *page, i int, n *node) bool {
	e := &p.entries[i]
	*n = node{numbers: numbers{1, 1}, best: board.NoMove, moves: n.moves[:0]}
	if !e.expanded {
		return false
	}
	n.numbers, n.work, n.best, n.bestWork = e.numbers, e.work, e.best, e.bestWork
	var rest cellset.Set
	sets := t.sets(p, i)
	copy(n.proof[:], sets[:t.words])
	copy(rest[:], sets[t.words:][:t.words])
	for j := range n.filled {
		copy(n.filled[j][:], sets[(2+j)*t.words:][:t.words])
	}
	copy(n.mustPlay[:], sets[5*t.words:])
	n.refute, n.looksLost, n.urgent, n.recalled = e.refute, e.looksLost, e.urgent, e.recalled
	var cost cost
	for j, m := range e.moves[:e.ranked] {
		cost = e.costs[j]
		n.moves = append(n.moves, choice{m, cost})
	}
	for m := range rest.All() {
		n.moves = append(n.moves, choice{m, cost})
	}
	return true
}

// save stores a node, unless another worker has solved it. It returns how many
// other workers are inside.
func (t *table) save(key uint64, n *node, leave bool) (others int) {
	s := t.lock(key)
	defer s.Unlock()
	p, i := t.claim(s, key)
	e := &p.entries[i]
	others, e.age = max(int(e.busy)-1, 0), t.age()
	if leave {
		e.busy = uint16(others)
	}
	if e.expanded && e.solved() {
		return 0
	}
	e.numbers, e.work, e.best, e.bestWork = n.numbers, max(n.work, e.work), n.best, n.bestWork
	e.expanded, e.refute, e.ranked = true, n.refute, uint8(min(len(n.moves), rankedMoves))
	e.looksLost, e.urgent, e.recalled = n.looksLost, n.urgent, n.recalled
	sets := t.sets(p, i)
	copy(sets, n.proof[:t.words])
	copy(sets[5*t.words:], n.mustPlay[:t.words])
	for j := range n.filled {
		copy(sets[(2+j)*t.words:], n.filled[j][:t.words])
	}
	rest := sets[t.words:][:t.words]
	clear(rest)
	for j, c := range n.moves {
		if j < rankedMoves {
			e.moves[j], e.costs[j] = c.move, c.cost
		} else {
			rest[c.move>>6] |= 1 << (c.move & 63)
		}
	}
	return others
}
