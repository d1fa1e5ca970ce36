package puct

import (
	"unsafe"

	"hexane/board"
)

// outcome is what is proved about a move, for the player who makes it.
type outcome int8

const (
	lost outcome = iota - 1
	open
	won
)

// node is a move and the position after it. Its children lie side by side.
type node struct {
	// mean is the win rate of the player who made the move.
	mean   float32
	prior  float32
	visits int32
	first  int32
	count  int16
	move   board.Move
	// pending counts the simulations under way through here.
	pending int16
	outcome outcome
	// complete means that a winning reply, if there is one, is among the children.
	complete bool
}

const (
	pageBits  = 12
	pageNodes = 1 << pageBits
	pageBytes = pageNodes * int64(unsafe.Sizeof(node{}))
	// fewestPages lets the root's children and a spare copy of them fit.
	fewestPages = 4
	// mostKept bounds the pause while the tree is copied, to about 10 ms.
	mostKept = 200 * pageNodes
	rootNode = 0
)

// arena hands out nodes from pages, which it takes only as it needs them.
type arena struct {
	pages, spare []*[pageNodes]node
	used         int32
	// limit is the most nodes in use, and keep the most that survive a copy.
	limit, keep int32
}

func newArena(memory int64) arena {
	pages := int32(min(max(memory/pageBytes, fewestPages), 1<<(30-pageBits)))
	keep := min(pages/4*pageNodes, mostKept)
	return arena{limit: pages*pageNodes - keep, keep: keep}
}

func (a *arena) at(i int32) *node { return &a.pages[i>>pageBits][i%pageNodes] }

func (a *arena) children(n *node) []node {
	if n.count == 0 {
		return nil
	}
	return a.pages[n.first>>pageBits][n.first%pageNodes:][:n.count]
}

// full reports whether one more family might not fit.
func (a *arena) full() bool { return a.used > a.limit-2*board.MaxSize*board.MaxSize }

// allocate gives a node room for count children, all on one page.
func (a *arena) allocate(parent *node, count int) []node {
	if end := int32(len(a.pages)) * pageNodes; a.used+int32(count) > end {
		if last := len(a.spare) - 1; last >= 0 {
			a.pages, a.spare = append(a.pages, a.spare[last]), a.spare[:last]
			*a.pages[len(a.pages)-1] = [pageNodes]node{}
		} else {
			a.pages = append(a.pages, new([pageNodes]node))
		}
		a.used = end
	}
	parent.first, parent.count = a.used, int16(count)
	a.used += int32(count)
	return a.children(parent)
}

// replant copies the subtree of root to fresh pages, breadth first, and frees
// the rest. If that is too large, little-visited nodes lose their children but
// keep their values.
func (a *arena) replant(root node) {
	// A visit makes about a family of nodes, and passes some eight ancestors.
	fewestVisits := int32(0)
	if size := int64(root.visits) * leafMoves; size > int64(a.keep) {
		fewestVisits = int32(size * 8 / int64(a.keep))
	}
	old := arena{pages: a.pages}
	a.pages, a.used = nil, 0
	a.allocate(new(node), 1)[0] = root
	for i := int32(0); i < a.used; i++ {
		n := a.at(i)
		family := old.children(n)
		n.pending = 0
		room := a.used < a.keep-2*board.MaxSize*board.MaxSize
		// A proof is kept whole where there is room, since play must follow it.
		if len(family) > 0 && (i == rootNode || room && (n.visits >= fewestVisits || n.outcome != open)) {
			copy(a.allocate(n, len(family)), family)
		} else {
			n.count, n.complete = 0, false
		}
	}
	a.spare = append(a.spare, old.pages...)
}
