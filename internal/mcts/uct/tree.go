// Package uct is the playout tree: UCT with RAVE, shared by all workers, with
// proven wins and losses backed up.
package uct

import (
	"context"
	"slices"
	"sync"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
	"hexane/internal/mcts/uct/playout"
	"hexane/internal/mcts/uct/simd"
)

// Tree implements [mcts.Tree].
type Tree struct {
	config  mcts.Config
	workers []*worker

	// world is held for reading while workers run, and for writing to recycle.
	world sync.RWMutex
	arena *arena
	// recycled counts the times that the tree has been made smaller.
	recycled int

	root      int32
	pos       board.Position
	stones    []board.Colour
	start     *playout.Board
	knowledge bool
	proofs    *mcts.Proofs
}

// mostVisits is where counts are halved, well short of overflow.
const mostVisits = 1 << 30

// New returns a tree that takes memory only once it has a root.
func New(config mcts.Config) *Tree { return &Tree{config: config} }

// SetRoot implements [mcts.Tree].
func (t *Tree) SetRoot(root mcts.Root) {
	if t.pos.Shape() != root.Position.Shape() {
		t.setShape(root.Position.Shape())
	}
	root.Knowledge = root.Knowledge && root.Position.Shape().Rhombus() != nil
	t.root = t.find(root)
	t.stones = knowledge.Stones(t.stones, root.Position)
	t.pos, t.start, t.knowledge, t.proofs = root.Position, playout.New(root.Position), root.Knowledge, root.Proofs
	t.arena.freeAll()
	t.emptyStashes()
	if t.root != leaf {
		t.arena.keep(t.root, 0)
	} else {
		t.root = t.arena.take(make([]int32, 0, 1))[0]
		t.workers[0].board.CopyFrom(t.start)
		t.workers[0].initNode(t.root, board.NoMove)
	}
	if w := t.workers[0]; t.knowledge {
		w.analyse(nil)
		w.setPriors(t.root)
	}
	t.restrict(root.Moves)
}

func (t *Tree) setShape(shape *board.Shape) {
	// The workers' private copies of nodes get at most an eighth of the memory.
	workers, memory := t.config.Workers, t.config.Memory
	t.root, t.arena = leaf, newArena(shape.Cells(), memory-memory/8)
	copies := 0
	if workers > 1 {
		copies = int(min(mostCopies, memory/8/int64(workers)/(2*t.arena.tableBytes())))
	}
	stash := min(max(t.arena.capacity()/8/workers, 1), mostStashed)
	t.workers = make([]*worker, workers)
	for i := range t.workers {
		t.workers[i] = newWorker(t, i, copies, stash)
	}
}

// find returns the node of the old tree that can be the new root, or leaf.
func (t *Tree) find(root mcts.Root) int32 {
	if t.root == leaf || root.Knowledge != t.knowledge {
		return leaf
	}
	path, ok := mcts.Path(t.pos, root.Position)
	if !ok {
		return leaf
	}
	id := t.root
	for _, move := range path {
		// A decided child has lost its link, but is still on the list.
		for id = t.arena.node(id).firstChild; id != leaf && t.arena.node(id).move != move; {
			id = t.arena.node(id).sibling
		}
		if id == leaf {
			return leaf
		}
	}
	return id
}

// restrict makes the root's moves exactly the given ones, and decides the root
// anew on those.
func (t *Tree) restrict(moves []board.Move) {
	n, links := t.arena.node(t.root), t.arena.table(t.root).Column(simd.Links)
	n.studied = true // the caller has chosen the moves
	allowed := make([]bool, len(links))
	for _, move := range moves {
		allowed[move] = true
	}
	for cell, link := range links {
		switch {
		case allowed[cell] && link < 0 && !isLost(link):
			links[cell] = leaf
		case !allowed[cell] && (link >= 0 || isLost(link)):
			links[cell] = pruned
		}
	}
	// Children that are no longer linked must not be found again.
	for at := &n.firstChild; *at != leaf; {
		if child := t.arena.node(*at); links[child.move] == *at || isLost(links[child.move]) {
			at = &child.sibling
		} else {
			*at = child.sibling
		}
	}
	if n.proof.Load() <= 0 || !allowed[n.win] {
		n.proof.Store(0)
	}
	w := t.workers[0]
	w.board.CopyFrom(t.start)
	w.applyTactics(n, links, t.pos.ToPlay())
}

func (t *Tree) emptyStashes() {
	for _, w := range t.workers {
		w.stash = w.stash[:0]
	}
}

// Run implements [mcts.Tree].
func (t *Tree) Run(ctx context.Context, worker, most int) int {
	w := t.workers[worker]
	t.world.RLock()
	done, full := w.runBatch(most)
	if w.wantsStudy() {
		w.study(ctx)
	}
	recycled := t.recycled
	t.world.RUnlock()
	if full {
		t.makeRoom(recycled)
	}
	return done
}

// makeRoom recycles the tree, unless another worker has just done so.
func (t *Tree) makeRoom(recycled int) {
	t.world.Lock()
	defer t.world.Unlock()
	if t.recycled != recycled {
		return
	}
	t.recycled++
	t.emptyStashes()
	t.arena.recycle(t.root)
	if t.arena.node(t.root).visits >= mostVisits {
		t.arena.halve()
	}
}

// Proven implements [mcts.Tree].
func (t *Tree) Proven() board.Colour {
	switch proof := t.arena.node(t.root).proof.Load(); {
	case proof > 0:
		return t.pos.ToPlay()
	case proof < 0:
		return t.pos.ToPlay().Opponent()
	}
	return board.None
}

// Candidates implements [mcts.Tree].
func (t *Tree) Candidates(depth int) []mcts.Candidate {
	t.world.RLock()
	defer t.world.RUnlock()
	moves, me := t.movesOf(t.root, nil), t.pos.ToPlay()
	slices.SortStableFunc(moves, moveStats.compare)
	candidates := make([]mcts.Candidate, len(moves))
	var total float64
	for _, m := range moves {
		total += m.prior
	}
	var scratch []moveStats
	for i, m := range moves {
		c := mcts.Candidate{Move: m.move, Mean: m.winrate(), Winrate: m.winrate(), Visits: int64(m.visits), Prior: m.prior / total}
		if m.won {
			c.Proven = me
		} else if isLost(m.link) {
			c.Proven = me.Opponent()
		}
		for len(c.PV) < depth {
			c.PV = append(c.PV, m.move)
			if m.link <= leaf {
				break
			}
			if scratch = t.movesOf(m.link, scratch[:0]); len(scratch) == 0 {
				break
			}
			m = slices.MinFunc(scratch, moveStats.compare)
		}
		candidates[i] = c
	}
	return candidates
}
