// Package puct is the Monte-Carlo tree that a network guides: its policy says
// where to look, and its value takes the place of playouts.
package puct

import (
	"context"
	"slices"
	"sync"
	"time"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
	"hexane/internal/nn"
	"hexane/internal/support/samemath"
	"hexane/internal/support/zobrist"
)

// Tree implements [mcts.Tree] for the shapes that [nn.Supports] accepts.
type Tree struct {
	config      mcts.Config
	studyVisits int32
	net         nn.Backend
	workers     []*worker

	question mcts.Root
	stones   []board.Colour
	key      uint64
	// gains has, by cell, the network's view of each move at the root.
	gains []float32
	// salt chooses the view of each position. It changes with each new tree.
	salt uint64

	// world is held for reading by each simulation, and for writing to collect.
	world sync.RWMutex
	// levels has a lock for the nodes at each depth, so workers follow each other
	// down the tree. None is held while the network or the knowledge runs.
	levels []level
	root   node
	arena  *arena
	cache  *cache
}

type level struct {
	sync.Mutex
	_ [56]byte // a cache line to itself
}

// New returns an empty tree.
func New(net nn.Backend, config mcts.Config) *Tree {
	return &Tree{
		config: config, studyVisits: int32(config.Tuning.NetStudyVisits), net: net,
		workers: make([]*worker, config.Workers), salt: config.Seed, arena: newArena(config.Memory / 4 * 3),
	}
}

// SetRoot implements [mcts.Tree]. It keeps the whole subtree, and copies nothing.
func (t *Tree) SetRoot(root mcts.Root) {
	shape := root.Position.Shape()
	var kept node
	if shape != t.question.Position.Shape() {
		clear(t.workers)
		t.cache, t.levels = newCache(t.config.Memory/4), make([]level, shape.Cells()+2)
	} else if root.Knowledge == t.question.Knowledge {
		kept = t.find(root.Position)
	}
	t.root, t.question, t.stones = kept, root, knowledge.Stones(t.stones, root.Position)
	t.key = zobrist.Stones(t.stones) ^ zobrist.Turn(root.Position.ToPlay())
	if kept.count == 0 {
		t.arena.restart(0)
		t.salt = zobrist.Mix(t.salt)
	} else if t.arena.used > t.arena.limit() {
		t.arena.collect(&t.root)
	}

	w := t.worker(0)
	w.start(t)
	e := w.evaluate(w.view(t.salt, 1))
	t.gains = w.gains(t.gains)
	if t.root.visits == 0 {
		t.root.mean, t.root.visits = 1-e.Winrate, 1
	}
	w.moves = append(w.moves[:0], root.Moves...)
	t.replaceFamily(w, &t.root)
	t.root.outcome = open // an old proof may rest on other moves
	t.root.settle(t.arena.children(&t.root))
}

// find returns the old tree's node for a position, or a blank one.
func (t *Tree) find(pos board.Position) node {
	path, ok := mcts.Path(t.question.Position, pos)
	if !ok {
		return node{}
	}
	n := &t.root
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
		t.workers[i] = newWorker(t.net, t.question.Position.Shape(), float32(t.config.Tuning.NetSoftness))
	}
	return t.workers[i]
}

// Run implements [mcts.Tree].
func (t *Tree) Run(ctx context.Context, worker, most int) int {
	const cellsPerMillisecond = 1500
	w, made := t.worker(worker), 0
	for ; made < min(most, cellsPerMillisecond/len(t.stones)) && ctx.Err() == nil; made++ {
		if t.arena.due.Load() && !t.endsBeforeCollection(ctx) {
			t.collect()
		}
		t.simulate(w, anyChild)
	}
	return made
}

// endsBeforeCollection reports whether a collection might outlast the search.
// Until then, a full tree goes on without new nodes.
func (t *Tree) endsBeforeCollection(ctx context.Context) bool {
	end, timed := ctx.Deadline()
	return timed && time.Until(end) < t.arena.pause()
}

// collect makes room in the arena, unless another worker has just done so.
func (t *Tree) collect() {
	t.world.Lock()
	defer t.world.Unlock()
	if t.arena.due.Load() {
		t.arena.collect(&t.root)
	}
}

// Proven implements [mcts.Tree].
func (t *Tree) Proven() board.Colour {
	t.levels[0].Lock()
	defer t.levels[0].Unlock()
	return t.root.outcome.winner(t.question.Position.ToPlay().Opponent())
}

// Candidates implements [mcts.Tree].
func (t *Tree) Candidates(depth int) []mcts.Candidate {
	t.world.RLock()
	defer t.world.RUnlock()
	var family []node
	var root node
	t.change([]*node{&t.root}, func(n *node) { family, root = slices.Clone(t.arena.children(n)), *n })
	slices.SortStableFunc(family, better)
	candidates, factor := make([]mcts.Candidate, len(family)), logitFactor(root.visits, len(t.stones))
	for i, child := range family {
		c := t.describe(&child, 1-root.mean)
		if c.Winrate, c.PV = c.Mean, t.line(child, depth); child.outcome == open {
			c.Winrate = calibrate(c.Mean, factor)
		}
		candidates[i] = c
	}
	return candidates
}

// line returns at most so many moves of the best line through a child of the root.
func (t *Tree) line(n node, most int) []board.Move {
	var moves []board.Move
	for len(moves) < most {
		if moves = append(moves, n.move); n.count == 0 {
			break
		}
		level := &t.levels[len(moves)+1]
		level.Lock()
		n = slices.MinFunc(t.arena.children(&n), better)
		n = *t.follow(&n)
		level.Unlock()
		if n.visits == 0 && n.outcome != won {
			break
		}
	}
	return moves
}

// describe takes the win rate at the root, from which an unvisited move's is worked out.
func (t *Tree) describe(child *node, before float32) mcts.Candidate {
	c := mcts.Candidate{
		Move: child.move, Mean: float64(child.mean), Visits: int64(child.visits),
		Prior: float64(child.prior), Proven: child.outcome.winner(t.question.Position.ToPlay()),
	}
	if child.outcome != open {
		c.Mean = float64(child.outcome.winrate())
	} else if child.visits == 0 {
		// A guess is no surer than leastGuess unless the root is.
		const leastGuess = 0.01
		p := min(max(float64(before), leastOpen), 1-leastOpen)
		odds := float64(p / (1 - p) * samemath.Exp(float64(min(max(t.gains[child.move], -30), 30))))
		c.Mean = min(max(odds/(1+odds), min(p, leastGuess)), max(p, 1-leastGuess))
	}
	return c
}

// Moves appends the root's moves to buffer in a fixed order, with means but no win rates or lines.
// With Visit, it lets self-play spread the simulations at the root its own way.
func (t *Tree) Moves(buffer []mcts.Candidate) []mcts.Candidate {
	family := t.arena.children(&t.root)
	for i := range family {
		buffer = append(buffer, t.describe(&family[i], 1-t.root.mean))
	}
	return buffer
}

// Visit has worker 0 make one simulation through the i-th of [Tree.Moves].
func (t *Tree) Visit(i int) {
	if t.arena.due.Load() {
		t.collect()
	}
	t.simulate(t.worker(0), i)
}

// Forget makes the tree behave from here on as a new one would.
func (t *Tree) Forget() { t.root, t.salt = node{}, t.config.Seed }
