package puct

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

const (
	pageBits  = 12
	pageNodes = 1 << pageBits
	pageBytes = pageNodes * int64(unsafe.Sizeof(node{}))
	// fewestPages leaves room to grow beside the largest family of a root.
	fewestPages = 3
	// firstCollection is the size, in nodes, below which garbage is left alone.
	firstCollection = 64 * pageNodes
	// collectionCost is about the longest that collecting takes for each node.
	collectionCost = 20 * time.Nanosecond
)

// arena hands out nodes from pages, which it takes only as it needs them.
type arena struct {
	// pages has its full length from the start, as workers read it unlocked.
	pages []*[pageNodes]node

	mu   sync.Mutex
	used int32
	// due is set once used passes collectAt.
	collectAt int32
	due       atomic.Bool
}

func newArena(memory int64) *arena {
	// A collection needs a list of the families, which is under a sixteenth of them.
	pages := min(max(memory/16*15/pageBytes, fewestPages), 1<<(30-pageBits))
	a := &arena{pages: make([]*[pageNodes]node, pages)}
	a.restart(0)
	return a
}

// limit is the size at which the arena counts as full. The page beyond it is
// for a new root, and for the simulations that are under way.
func (a *arena) limit() int32 { return int32(len(a.pages)-1) * pageNodes }

// restart frees all but the first so many nodes.
func (a *arena) restart(used int32) {
	a.used, a.collectAt = used, int32(min(max(2*int64(used), firstCollection), int64(a.limit())))
	a.due.Store(false)
}

func (a *arena) at(i int32) *node { return &a.pages[i>>pageBits][i%pageNodes] }

func (a *arena) family(first int32, count int16) []node {
	if count == 0 {
		return nil
	}
	return a.pages[first>>pageBits][first%pageNodes:][:count]
}

func (a *arena) children(n *node) []node { return a.family(n.first, n.count) }

// fit returns the first index from i on where a family lies on one page.
func fit(i int32, count int16) int32 {
	if room := pageNodes - i%pageNodes; int32(count) > room {
		return i + room
	}
	return i
}

// allocate returns the index of count nodes, which the caller must overwrite,
// and whether there was room.
func (a *arena) allocate(count int16) (first int32, ok bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	first = fit(a.used, count)
	page := int(first >> pageBits)
	if page == len(a.pages) {
		return 0, false
	}
	if a.pages[page] == nil {
		a.pages[page] = new([pageNodes]node)
	}
	if a.used = first + int32(count); a.used > a.collectAt {
		a.due.Store(true)
	}
	return first, true
}

// pause returns how long a collection may take.
func (a *arena) pause() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Duration(a.used) * collectionCost
}

// collect frees all that does not descend from root, and slides the rest to the
// front, in place. If that would fill more than two thirds of the arena, the
// least visited nodes lose their children but keep their values. The main line
// is spared, or a long analysis would see it shrink. Nothing else may run meanwhile.
func (a *arena) collect(root *node) {
	// Each family that stays: its index in the high half, its parent's in the low.
	const ofRoot = -1
	room := a.limit() / 3 * 2
	line, lineNodes := a.mainLine(root, room/4)
	fewestVisits, count := a.cutoff(root, room-lineNodes)
	families := make([]int64, 0, count+len(line))
	var list func(n *node, index int32, depth int)
	list = func(n *node, index int32, depth int) {
		if spared := depth < len(line) && line[depth] == n; !spared && n.visits < fewestVisits {
			n.count, n.stage = 0, partial
			return
		}
		families = append(families, int64(n.first)<<32|int64(uint32(index)))
		for i := n.first; i < n.first+int32(n.count); i++ {
			if child := a.at(i); child.count > 0 {
				list(child, i, depth+1)
			}
		}
	}
	if root.count > 0 {
		list(root, ofRoot, 0)
	}
	slices.Sort(families)

	// Parents learn the new places while they are still in their old ones.
	used := int32(0)
	for i, entry := range families {
		parent := root
		if index := int32(entry); index != ofRoot {
			parent = a.at(index)
		}
		parent.first = fit(used, parent.count)
		used = parent.first + int32(parent.count)
		families[i] = entry>>32<<32 | int64(parent.count)
	}
	used = 0
	for _, entry := range families {
		from, count := int32(entry>>32), int16(entry)
		used = fit(used, count)
		copy(a.family(used, count), a.family(from, count))
		used += int32(count)
	}
	a.restart(used)
}

// mainLine returns root and the best nodes below it, as far as their children fit
// into room, and how many children those nodes have.
func (a *arena) mainLine(root *node, room int32) (line []*node, nodes int32) {
	line = []*node{root}
	for n := root; n.count > 0; {
		family := a.children(n)
		n = &family[0]
		for i := range family {
			if better(family[i], *n) < 0 {
				n = &family[i]
			}
		}
		if nodes+int32(n.count) > room {
			break
		}
		line, nodes = append(line, n), nodes+int32(n.count)
	}
	return line, nodes
}

// cutoff returns the fewest visits with which a node can keep its children, if
// at most so many nodes are to stay below root, and how many families that is.
func (a *arena) cutoff(root *node, room int32) (visits int32, families int) {
	// Few visits are told apart exactly, since most nodes have few.
	const exact = 32
	var classes [2 * exact]struct{ nodes, families, fewestVisits int32 }
	var count func(n *node)
	count = func(n *node) {
		i := min(n.visits, exact+int32(bits.Len32(uint32(n.visits))))
		class := &classes[i]
		if class.families == 0 || n.visits < class.fewestVisits {
			class.fewestVisits = n.visits
		}
		class.nodes, class.families = class.nodes+int32(n.count), class.families+1
		family := a.children(n)
		for i := range family {
			if family[i].count > 0 {
				count(&family[i])
			}
		}
	}
	count(root)
	visits = 1<<31 - 1
	for _, class := range slices.Backward(classes[:]) {
		if room -= class.nodes; room < 0 {
			break
		}
		if class.families > 0 {
			visits, families = class.fewestVisits, families+int(class.families)
		}
	}
	return visits, families
}
