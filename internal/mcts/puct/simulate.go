package puct

import "math"

const anyChild = -1

// simulate is one iteration: descend to a node that needs work, do the work
// outside the lock, and update the nodes on the way.
func (t *Tree) simulate(w *worker, through int) {
	w.start(t)
	t.mu.Lock()
	defer t.mu.Unlock()
	n := t.descend(w, through)
	winrate, valid := n.mean, true
	switch {
	case n.outcome != open:
	case n.count == 0:
		winrate, valid = t.expand(w, n)
	default:
		valid = t.complete(w, n)
	}
	if valid {
		t.update(w, winrate)
	}
	if t.arena.full() {
		t.arena.replant(*t.arena.at(rootNode))
		t.epoch++
	}
}

func (t *Tree) descend(w *worker, through int) *node {
	studyAt := int32(t.config.Tuning.NetStudyVisits)
	n := t.arena.at(rootNode)
	for {
		n.pending++
		w.path = append(w.path, n)
		atRoot := len(w.path) == 1
		// While one worker studies a node, the others mostly pass through.
		due := !n.complete && n.visits >= studyAt && (n.pending == 1 || n.visits%studyAt == 0)
		if !atRoot && (n.count == 0 || n.outcome != open || due) {
			return n
		}
		var child *node
		if atRoot && through != anyChild {
			child = &t.arena.children(n)[through]
		} else if child = t.choose(n); child == nil {
			return n
		}
		w.play(t, child.move)
		n = child
	}
}

// choose picks the child with the best value plus prior-weighted doubt, or nil
// if all are lost.
func (t *Tree) choose(n *node) *node {
	tuning := &t.config.Tuning
	mine := 1 - n.mean
	// Values bunch up in a lopsided game, so the doubt shrinks with them.
	spread := float32(math.Sqrt(float64(float32(4*mine*n.mean) + 0.02)))
	explore := float32(tuning.NetExplore*math.Sqrt(float64(n.visits))) * spread
	caution := float32(tuning.NetCaution) * spread

	var best *node
	bestScore, tried, sawNew := float32(math.Inf(-1)), float32(0), false
	family := t.arena.children(n)
	for i := range family {
		child := &family[i]
		var score float32
		switch load := float32(child.visits) + float32(child.pending); {
		case child.outcome == lost:
			continue
		case load > 0:
			// A simulation under way counts as a loss, to spread the workers.
			score = float32(child.mean*float32(child.visits))/load + explore*child.prior/(1+load)
			tried += child.prior
		case sawNew: // children go by prior, so the first new one is the best of them
			continue
		default:
			sawNew = true
			score = mine - float32(caution*float32(math.Sqrt(float64(tried)))) + float32(explore*child.prior)
		}
		if score > bestScore {
			best, bestScore = child, score
		}
	}
	return best
}

// unlocked runs work without the lock, and reports whether the worker's path
// is still part of the tree.
func (t *Tree) unlocked(work func()) bool {
	epoch := t.epoch
	t.mu.Unlock()
	work()
	t.mu.Lock()
	return epoch == t.epoch
}

// expand gives a leaf its likeliest children, and returns the win rate of the
// move that led to it.
func (t *Tree) expand(w *worker, n *node) (winrate float32, valid bool) {
	key := w.cacheKey()
	l := *t.cache.slot(key)
	if l.key != key {
		valid = t.unlocked(func() {
			l = newLeaf(key, w.evaluator.Evaluate(w.stones, w.toPlay), float32(t.config.Tuning.NetSoftness))
		})
		if t.cache.put(&l); !valid {
			return 0, false
		}
	}
	if n.count > 0 { // another worker was here first
		return 1 - l.winrate, true
	}
	if l.winner == w.toPlay.Opponent() {
		n.outcome = won
		return 1, true
	}
	n.complete = l.complete && !t.root.Knowledge || l.count == 1
	family := t.arena.allocate(n, int(l.count))
	for i := range family {
		family[i] = node{move: l.moves[i], prior: float32(l.priors[i]) / math.MaxUint16}
	}
	if l.winner == w.toPlay {
		n.outcome, family[0].outcome = lost, won
	}
	return 1 - l.winrate, true
}

// complete gives a node every child worth having, or proves it.
func (t *Tree) complete(w *worker, n *node) (valid bool) {
	var proved outcome
	if !t.unlocked(func() { proved = w.study(t) }) {
		return false
	}
	if n.outcome != open {
		return true
	}
	if proved == lost {
		n.outcome = won
		return true
	}
	t.adopt(n, w)
	if proved == won {
		n.outcome, t.arena.children(n)[0].outcome = lost, won
	}
	return true
}

// adopt replaces a node's family with the one that the worker has ready,
// keeping the subtrees of the moves in both.
func (t *Tree) adopt(n *node, w *worker) {
	old := t.arena.children(n)
	clear(w.old)
	for i := range old {
		w.old[old[i].move] = &old[i]
	}
	family := t.arena.allocate(n, len(w.choices))
	for i, choice := range w.choices {
		family[i] = node{move: choice.Move}
		if known := w.old[choice.Move]; known != nil {
			family[i] = *known
			// A worker below still points at the old copy, and will update that.
			family[i].pending = 0
		}
		family[i].prior = w.priors[i]
	}
	n.complete = true
	t.settle(n)
}

// settle proves a node if its children allow.
func (t *Tree) settle(n *node) {
	allLost := n.complete
	family := t.arena.children(n)
	for i := range family {
		if family[i].outcome == won {
			n.outcome = lost
			return
		}
		allLost = allLost && family[i].outcome == lost
	}
	if allLost {
		n.outcome = won
	}
}

// update backs a leaf's win rate, and any proof, up the worker's path.
func (t *Tree) update(w *worker, winrate float32) {
	proved := false
	for i := len(w.path) - 1; i >= 0; i-- {
		n := w.path[i]
		if proved && n.outcome == open {
			t.settle(n)
		}
		if proved = n.outcome != open; proved {
			winrate = n.outcome.winrate()
		}
		n.pending--
		if n.visits < math.MaxInt32 {
			n.visits++
		}
		n.mean += (winrate - n.mean) / float32(min(n.visits, longestMemory))
		winrate = 1 - winrate
	}
}

// longestMemory keeps each new result large enough to move a float32 mean.
const longestMemory = 1 << 18
