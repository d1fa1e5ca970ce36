package uct

import "hexane/internal/mcts/uct/simd"

// Every simulation writes to the whole table of each node on its path, so cores
// would spend their time passing the top of the tree back and forth. Instead a
// worker copies the nodes that it keeps coming back to, and adds what the copies
// have gained to the shared nodes at the end of each batch.
const (
	mostCopies = 48
	// A node is copied on this visit of a batch...
	copyOnVisit = 2
	// ...once it has had so many in all that a batch's delay matters little.
	leastToCopy = 64
)

type nodeCopy struct {
	id                 int32
	visits, baseVisits int32
	filled, studied    bool
	table, base        simd.Table
}

type copies struct {
	pool []nodeCopy
	used int
	// seen is a cache, by id, of the nodes visited in this batch.
	seen [256]struct {
		id     int32
		visits int16
		// index counts from 1.
		index int16
	}
}

func (c *copies) init(count, tableSize int) {
	c.pool = make([]nodeCopy, count)
	tables := make(simd.Table, 2*count*tableSize)
	for i := range c.pool {
		c.pool[i].table, c.pool[i].base = tables[2*i*tableSize:][:tableSize], tables[(2*i+1)*tableSize:][:tableSize]
	}
}

// of counts a visit to a node and returns its copy, or nil if it has none.
func (c *copies) of(a *arena, id int32) *nodeCopy {
	seen := &c.seen[uint8(uint32(id)*0x9e3779b1>>24)]
	switch {
	case seen.index != 0 && seen.id == id:
		return &c.pool[seen.index-1]
	case seen.index != 0 || c.used == len(c.pool):
		return nil
	case seen.id != id:
		seen.id, seen.visits = id, 0
	}
	if seen.visits++; seen.visits < copyOnVisit {
		return nil
	}
	n := a.node(id)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.visits < leastToCopy {
		return nil
	}
	private := &c.pool[c.used]
	c.used++
	seen.index = int16(c.used)
	private.id, private.visits, private.baseVisits = id, n.visits, n.visits
	private.filled, private.studied = n.filled, n.studied
	copy(private.table, a.table(id))
	copy(private.base, private.table[:len(private.table)/simd.Columns*simd.Links])
	return private
}

// merge ends a batch.
func (c *copies) merge(a *arena) {
	for i := range c.pool[:c.used] {
		private := &c.pool[i]
		n := a.node(private.id)
		n.mu.Lock()
		n.visits += private.visits - private.baseVisits
		a.table(private.id).Merge(private.table, private.base)
		n.mu.Unlock()
	}
	c.used = 0
	clear(c.seen[:])
}
