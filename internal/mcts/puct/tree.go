// Package puct is the Monte-Carlo tree that a network guides: its policy says
// where to look, and its value takes the place of playouts.
package puct

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
	"hexane/internal/nn"
)

// Tree implements [mcts.Tree] for the shapes that [nn.Supports] accepts.
//
// One lock guards all nodes. A worker holds it for a few percent of a
// simulation, since the network and the knowledge run outside it.
type Tree struct {
	config  mcts.Config
	net     nn.Backend
	workers []*worker

	root   mcts.Root
	stones []board.Colour
	key    uint64
	// keys has a random number for each colour on each cell.
	keys [][3]uint64

	mu    sync.Mutex
	arena arena
	cache cache
	// epoch changes when nodes move, which voids the simulations under way.
	epoch int
}

// New returns an empty tree.
func New(net nn.Backend, config mcts.Config) *Tree {
	return &Tree{
		config: config, net: net, workers: make([]*worker, config.Workers),
		arena: newArena(config.Memory / 4 * 3),
	}
}

// SetRoot implements [mcts.Tree].
func (t *Tree) SetRoot(root mcts.Root) {
	shape := root.Position.Shape()
	var kept node
	if shape != t.root.Position.Shape() {
		t.setShape(shape)
	} else if root.Knowledge == t.root.Knowledge {
		kept = t.find(root.Position)
	}
	t.root, t.stones, t.key = root, knowledge.Stones(t.stones, root.Position), 0
	for cell, stone := range t.stones {
		t.key ^= t.keys[cell][stone]
	}
	t.arena.replant(kept)

	w := t.worker(0)
	w.start(t)
	winrate := w.offer(t, root.Moves)
	n := t.arena.at(rootNode)
	if n.visits == 0 {
		n.mean, n.visits = 1-winrate, 1
	}
	n.outcome = open // an old proof may rest on other moves
	t.adopt(n, w)
}

func (t *Tree) setShape(shape *board.Shape) {
	clear(t.workers)
	t.cache = newCache(t.config.Memory / 4)
	random := rand.NewPCG(0, 0)
	t.keys = make([][3]uint64, shape.Cells())
	for cell := range t.keys {
		t.keys[cell] = [3]uint64{random.Uint64(), random.Uint64(), random.Uint64()}
	}
}

// find returns the old tree's node for a position, or a blank one.
func (t *Tree) find(pos board.Position) node {
	path, ok := mcts.Path(t.root.Position, pos)
	if !ok {
		return node{}
	}
	n := t.arena.at(rootNode)
	for _, move := range path {
		family := t.arena.children(n)
		i := slices.IndexFunc(family, func(child node) bool { return child.move == move })
		if i < 0 {
			return node{}
		}
		n = &family[i]
	}
	return *n
}

func (t *Tree) worker(i int) *worker {
	if t.workers[i] == nil {
		t.workers[i] = newWorker(t.net, t.root.Position.Shape())
	}
	return t.workers[i]
}

// Run implements [mcts.Tree].
func (t *Tree) Run(ctx context.Context, worker, most int) int {
	const cellsPerMillisecond = 1500
	w, made := t.worker(worker), 0
	for ; made < min(most, cellsPerMillisecond/len(t.stones)) && ctx.Err() == nil; made++ {
		t.simulate(w, anyChild)
	}
	return made
}

// Proven implements [mcts.Tree].
func (t *Tree) Proven() board.Colour {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.winner(-t.arena.at(rootNode).outcome)
}

// winner names the colour behind an outcome for the player at the root.
func (t *Tree) winner(o outcome) board.Colour {
	switch toPlay := t.root.Position.ToPlay(); o {
	case won:
		return toPlay
	case lost:
		return toPlay.Opponent()
	}
	return board.None
}

// Candidates implements [mcts.Tree].
func (t *Tree) Candidates(depth int) []mcts.Candidate {
	t.mu.Lock()
	defer t.mu.Unlock()
	root := t.arena.at(rootNode)
	family := slices.Clone(t.arena.children(root))
	slices.SortStableFunc(family, better)
	candidates := make([]mcts.Candidate, len(family))
	for i, child := range family {
		c := t.describe(&child)
		for n := child; len(c.PV) < depth; {
			c.PV = append(c.PV, n.move)
			if n.count == 0 {
				break
			}
			if n = slices.MinFunc(t.arena.children(&n), better); n.visits == 0 && n.outcome != won {
				break
			}
		}
		candidates[i] = c
	}
	return candidates
}

func (t *Tree) describe(child *node) mcts.Candidate {
	c := mcts.Candidate{
		Move: child.move, Winrate: float64(child.mean), Visits: int64(child.visits),
		Prior: float64(child.prior), Proven: t.winner(child.outcome),
	}
	if child.outcome != open {
		c.Winrate = float64(child.outcome.winrate())
	}
	return c
}

func (o outcome) winrate() float32 { return float32(o+1) / 2 }

// better orders moves best first. The win that took the fewest visits to prove
// tends to be the shortest, and the loss that took the most the longest.
func better(a, b node) int {
	if a.outcome == won && b.outcome == won {
		return cmp.Compare(a.visits, b.visits)
	}
	return cmp.Or(cmp.Compare(b.outcome, a.outcome), cmp.Compare(b.visits, a.visits),
		cmp.Compare(b.mean, a.mean), cmp.Compare(b.prior, a.prior))
}

// Moves appends the root's moves to buffer in a fixed order, without lines.
// With Visit, it lets self-play spread the simulations at the root its own way.
func (t *Tree) Moves(buffer []mcts.Candidate) []mcts.Candidate {
	family := t.arena.children(t.arena.at(rootNode))
	for i := range family {
		buffer = append(buffer, t.describe(&family[i]))
	}
	return buffer
}

// Visit has worker 0 make one simulation through the i-th of [Tree.Moves].
func (t *Tree) Visit(i int) { t.simulate(t.worker(0), i) }

// Forget makes the next SetRoot start afresh.
func (t *Tree) Forget() { t.arena.replant(node{}) }
