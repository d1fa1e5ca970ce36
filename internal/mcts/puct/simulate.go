package puct

import (
	"math"
	"slices"

	"hexane/board"
)

// Products that feed a sum are wrapped in float32(), which stops the compiler
// from fusing the two on some processors. The search is then the same on all.

const anyChild = -1

// simulate is one iteration: descend to a node that needs work, evaluate it,
// and update the nodes on the way.
func (t *Tree) simulate(w *worker, through int) {
	t.world.RLock()
	defer t.world.RUnlock()
	n := t.descend(w, through)
	winrate := n.mean
	switch {
	case n.outcome != open:
	case n.count == 0:
		winrate = t.expand(w, int(n.pending)-1)
	case n.stage == complete: // every child is lost
		t.settle(w)
	default:
		winrate = t.study(w, n.mean)
	}
	t.update(w, winrate)
}

// descend walks down to a node that is proved, has no children, or is due for
// study. It returns a copy of that node.
func (t *Tree) descend(w *worker, through int) node {
	w.start(t)
	t.levels[0].Lock()
	t.root.pending++
	n := t.root
	t.levels[0].Unlock()
	for depth := 1; ; depth++ {
		t.levels[depth].Lock()
		family := t.arena.children(&n)
		i := through
		if i == anyChild && depth == 1 && t.question.VisitAll {
			i = neglected(&n, family)
		}
		if i == anyChild {
			i = t.choose(&n, family)
		}
		if through = anyChild; i < 0 {
			t.levels[depth].Unlock()
			return n
		}
		child := t.follow(&family[i])
		child.pending++
		// While one worker studies a node, the others pass through.
		due := child.stage == partial && child.count > 0 && child.outcome == open && child.visits >= t.studyVisits
		if due {
			child.stage = studying
		}
		n = *child
		t.levels[depth].Unlock()

		w.path = append(w.path, child)
		w.play(n.move)
		if due || n.count == 0 || n.outcome != open {
			return n
		}
	}
}

// neglected returns the index of an open child that has had less than a quarter
// of an even share of the visits, or anyChild.
func neglected(n *node, family []node) int {
	for i := range family {
		load := int64(family[i].visits) + int64(family[i].pending)
		if family[i].outcome == open && 4*load*int64(len(family)) < int64(n.visits) {
			return i
		}
	}
	return anyChild
}

// choose returns the index of the child with the best value plus prior-weighted
// doubt, or -1 if all are lost.
func (t *Tree) choose(n *node, family []node) int {
	tuning := &t.config.Tuning
	mine := 1 - n.mean
	// Values bunch up in a lopsided game, so the doubt shrinks with them.
	spread := sqrt(float32(4*mine*n.mean) + 0.02)
	explore := float32(tuning.NetExplore) * sqrt(float32(n.visits)) * spread
	caution := float32(tuning.NetCaution) * spread

	best, bestScore, tried, sawNew := -1, float32(math.Inf(-1)), float32(0), false
	for i := range family {
		child := &family[i]
		var score float32
		switch load := float32(child.visits) + float32(child.pending); {
		case child.outcome == lost:
			continue
		case load > 0:
			// A simulation under way counts as a loss, to spread the workers.
			score = child.mean*float32(child.visits)/load + explore*child.prior/(1+load)
			tried += child.prior
		case sawNew: // children go by prior, so the first new one is the best of them
			continue
		default:
			sawNew = true
			score = mine - float32(caution*sqrt(tried)) + float32(explore*child.prior)
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// follow returns where a node is now, since another worker may have given its
// parent a new family. The node's level must be locked.
func (t *Tree) follow(n *node) *node {
	for n.stage == moved {
		n = t.arena.at(n.first)
	}
	return n
}

// change runs edit on the last node of a path, with it and its children locked.
func (t *Tree) change(path []*node, edit func(n *node)) {
	depth := len(path) - 1
	t.levels[depth].Lock()
	defer t.levels[depth].Unlock()
	t.levels[depth+1].Lock()
	defer t.levels[depth+1].Unlock()
	edit(t.follow(path[depth]))
}

// expand gives a leaf its likeliest children, and returns the win rate of the
// move that led to it. A worker that finds others at the leaf takes another
// view of it, so its time is not wasted.
func (t *Tree) expand(w *worker, others int) float32 {
	view := w.view(t.salt, others)
	key := w.key + uint64(view)
	l, cached := t.cache.get(key)
	if !cached {
		l = newLeaf(key, w.evaluate(view), w.priors, leafMoves(len(w.stones)))
		t.cache.put(&l)
	}
	t.change(w.path, func(n *node) {
		if l.winner == w.toPlay.Opponent() {
			n.outcome = won
		}
		if n.count > 0 || n.outcome != open {
			return
		}
		first, ok := t.arena.allocate(int16(l.count))
		if !ok {
			return
		}
		n.first, n.count = first, int16(l.count)
		if l.complete && !t.question.Knowledge || l.count == 1 {
			n.stage = complete
		}
		family := t.arena.children(n)
		for i := range family {
			family[i] = node{move: l.moves[i], prior: float32(l.priors[i]) / math.MaxUint16}
		}
		if l.winner == w.toPlay {
			n.outcome, family[0].outcome = lost, won
		}
	})
	return 1 - l.winrate
}

// study proves a well-visited node, or gives it every child worth having. It
// returns the win rate of the move that led to it.
func (t *Tree) study(w *worker, winrate float32) float32 {
	winner := board.None
	if w.moves = w.moves[:0]; t.question.Knowledge {
		known := w.study()
		t.question.Proofs.Merge(known, w.stones, w.toPlay)
		winner, w.moves = known.Winner, append(w.moves, known.Moves...)
	}
	if winner == board.None {
		e := w.evaluate(w.view(t.salt, 1))
		if !t.question.Knowledge {
			for _, choice := range e.Choices {
				w.moves = append(w.moves, choice.Move)
			}
		}
	}
	t.change(w.path, func(n *node) {
		switch {
		case n.outcome != open:
		case winner == w.toPlay.Opponent():
			n.outcome = won
		case n.stage == complete && winner == board.None: // another worker was here first
			n.settle(t.arena.children(n))
		case t.replaceFamily(w, n):
			if winner == w.toPlay {
				t.arena.children(n)[0].outcome = won
			}
			n.settle(t.arena.children(n))
		case n.stage == studying:
			n.stage = partial
		}
	})
	return winrate
}

// replaceFamily completes a node with the worker's moves, and reports whether
// there was room.
func (t *Tree) replaceFamily(w *worker, n *node) bool {
	count := int16(len(w.moves))
	first, ok := t.arena.allocate(count)
	if ok {
		w.fillFamily(t.arena.family(first, count), first, t.arena.children(n))
		n.first, n.count, n.stage = first, count, complete
	}
	return ok
}

// settle proves the worker's node if its children allow, and tells the solver.
func (t *Tree) settle(w *worker) {
	winner, move := board.None, board.NoMove
	t.change(w.path, func(n *node) {
		if n.outcome != open {
			return
		}
		family := t.arena.children(n)
		if n.settle(family); n.outcome != open {
			winner, move = n.outcome.winner(w.toPlay.Opponent()), slices.MinFunc(family, better).move
		}
	})
	// A proof at the root may hold for only some of the moves.
	if winner != board.None && len(w.path) > 1 {
		t.question.Proofs.Add(w.stones, w.toPlay, winner, move)
	}
}

// update backs a leaf's win rate, and any proof, up the worker's path.
func (t *Tree) update(w *worker, winrate float32) {
	proved := false
	for depth := len(w.path) - 1; depth >= 0; depth-- {
		if proved {
			t.settle(w)
		}
		t.levels[depth].Lock()
		n := t.follow(w.path[depth])
		if proved = n.outcome != open; proved {
			winrate = n.outcome.winrate()
		}
		n.pending--
		n.record(winrate)
		move := n.move
		t.levels[depth].Unlock()
		if winrate = 1 - winrate; depth > 0 {
			w.back(move)
		}
	}
}
