package uct

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"hexane/board"
	"hexane/internal/mcts/uct/simd"
)

// A link in a node's table is a node's id, or one of these.
const (
	// leaf is an open move that has no node.
	leaf int32 = 0
	// pruned is a cell that is taken, or no better than some open move.
	pruned int32 = -1
	// blackFill and whiteFill are pruned cells that a colour has captured.
	blackFill, whiteFill int32 = -2, -3
)

// lostIn is the link of a move that loses after so many plies, itself included.
// It is its own inverse.
func lostIn(plies int32) int32 { return whiteFill - plies }

func isLost(link int32) bool { return link < whiteFill }

// node is a position's header; its moves are in a table indexed by cell. It
// fills a cache line, so that workers on different nodes do not share one.
type node struct {
	// mu guards the table and the fields that are not atomic.
	mu     spinLock
	visits int32
	// proof is 0 until the node is decided. Then it is the most plies that the
	// game can last, negative if the player to move loses.
	proof atomic.Int32
	// firstChild and sibling let the collector leave the tables alone.
	firstChild, sibling int32
	move, win           board.Move
	// studied is set once a worker has begun to work out the node's knowledge.
	studied bool
	filled  bool
	_       [38]byte
}

const chunkNodes = 64

type chunk struct {
	nodes  *[chunkNodes]node
	tables []int32
}

// arena hands out nodes of one size, by id. Nothing in a chunk is a pointer, so
// the garbage collector has no work to do however large the tree.
type arena struct {
	tableSize int
	// chunks has its full length from the start, as workers read it unlocked.
	chunks []chunk

	mu spinLock
	// used has a bit for each node of the chunks made so far, a word a chunk.
	used []uint64
	// next is the first chunk that may have a free node.
	next int
}

// mostChunks keeps the list of chunks small when memory is all but unbounded.
const mostChunks = 1 << 17

func newArena(cells int, memory int64) *arena {
	// Whole cache lines for each column.
	const perLine = 16
	a := &arena{tableSize: (cells + perLine - 1) / perLine * perLine * simd.Columns}
	chunkBytes := chunkNodes * (a.tableBytes() + int64(unsafe.Sizeof(node{})))
	a.chunks = make([]chunk, min(max(memory/chunkBytes, 1), mostChunks))
	return a
}

func (a *arena) tableBytes() int64 { return 4 * int64(a.tableSize) }

func (a *arena) capacity() int { return len(a.chunks) * chunkNodes }

func (a *arena) node(id int32) *node {
	return &a.chunks[uint32(id)/chunkNodes].nodes[uint32(id)%chunkNodes]
}

func (a *arena) table(id int32) simd.Table {
	return a.chunks[uint32(id)/chunkNodes].tables[int(uint32(id)%chunkNodes)*a.tableSize:][:a.tableSize]
}

// take fills ids to its capacity with free nodes, as far as there are any.
func (a *arena) take(ids []int32) []int32 {
	a.mu.Lock()
	defer a.mu.Unlock()
	for len(ids) < cap(ids) && a.next < len(a.chunks) {
		if a.next == len(a.used) {
			a.chunks[a.next] = chunk{new([chunkNodes]node), make([]int32, chunkNodes*a.tableSize)}
			a.used = append(a.used, 0)
			a.mark(leaf)
		}
		free := bits.TrailingZeros64(^a.used[a.next])
		if free == chunkNodes {
			a.next++
			continue
		}
		id := int32(a.next*chunkNodes + free)
		a.mark(id)
		ids = append(ids, id)
	}
	return ids
}

func (a *arena) mark(id int32) { a.used[id/chunkNodes] |= 1 << (id % chunkNodes) }

// freeAll frees every node; keep then takes some back.
func (a *arena) freeAll() {
	clear(a.used)
	a.next = 0
	if len(a.used) > 0 {
		a.mark(leaf)
	}
}

// keep marks a node and its descendants as used, but cuts off those with fewer
// than least visits. Their moves keep their counts and become leaves again.
func (a *arena) keep(id int32, least int32) {
	a.mark(id)
	for at := &a.node(id).firstChild; *at != leaf; {
		child := a.node(*at)
		if child.visits >= least {
			a.keep(*at, least)
			at = &child.sibling
			continue
		}
		if link := &a.table(id).Column(simd.Links)[child.move]; *link == *at {
			*link = leaf
		}
		*at = child.sibling
	}
}

// each calls visit for every node in use.
func (a *arena) each(visit func(id int32)) {
	for i, word := range a.used {
		for ; word != 0; word &= word - 1 {
			if id := int32(i*chunkNodes + bits.TrailingZeros64(word)); id != leaf {
				visit(id)
			}
		}
	}
}

// recycle frees at least half of the arena, the least visited nodes first.
func (a *arena) recycle(root int32) {
	var byMagnitude [33]int
	a.each(func(id int32) { byMagnitude[bits.Len32(uint32(a.node(id).visits))]++ })
	magnitude, kept := len(byMagnitude)-1, 0
	for ; magnitude > 0 && kept+byMagnitude[magnitude] < a.capacity()/2; magnitude-- {
		kept += byMagnitude[magnitude]
	}
	a.freeAll()
	a.keep(root, 1<<min(magnitude, 30))
}

// halve divides all counts by two, which keeps the rates.
func (a *arena) halve() {
	a.each(func(id int32) {
		a.node(id).visits /= 2
		counts := a.table(id)[:a.tableSize/simd.Columns*simd.Links]
		for i, count := range counts {
			counts[i] = (count + 1) / 2
		}
	})
}
