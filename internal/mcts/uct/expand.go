package uct

import (
	"hexane/board"
	"hexane/internal/mcts/uct/simd"
)

// addChild gives a node to the move just played at the end of the path. It
// returns leaf if another worker has closed the move meanwhile.
func (w *worker) addChild(s *step, toPlay board.Colour) int32 {
	a, id := w.t.arena, w.stash[len(w.stash)-1]
	w.initNode(id, s.move)
	w.applyTactics(a.node(id), a.table(id).Column(simd.Links), toPlay)

	s.node.mu.Lock()
	defer s.node.mu.Unlock()
	link := &a.table(s.id).Column(simd.Links)[s.move]
	if *link == leaf {
		w.stash = w.stash[:len(w.stash)-1]
		a.node(id).sibling, s.node.firstChild, *link = s.node.firstChild, id, id
	}
	s.table.Column(simd.Links)[s.move] = *link
	return max(*link, leaf)
}

// initNode sets a node up for the worker's board, with a first guess at each
// move's value in its RAVE counts.
func (w *worker) initNode(id int32, last board.Move) {
	table, tuning := w.t.arena.table(id), &w.t.config.Tuning
	*w.t.arena.node(id) = node{move: last}
	clear(table)
	links, owners := table.Column(simd.Links), w.board.Owners()
	raveVisits, raveWins := table.Column(simd.RaveVisits), table.Column(simd.RaveWins)
	prior := int32(tuning.RavePrior)
	for cell := range links {
		raveVisits[cell], raveWins[cell] = prior, prior/2
		if owners[cell] != 0 {
			links[cell] = pruned
		}
	}
	for cell := w.t.pos.Shape().Cells(); cell < len(links); cell++ {
		links[cell] = pruned
	}
	if !last.IsCell() {
		return
	}
	if len(w.path) >= 2 {
		w.inherit(raveWins, &w.path[len(w.path)-2])
	}
	for _, reply := range w.board.Replies(last) {
		if reply.IsCell() {
			raveVisits[reply], raveWins[reply] = 2*prior, 2*prior
		}
	}
}

// inherit takes the first guess from the same player's previous turn.
func (w *worker) inherit(raveWins []int32, from *step) {
	tuning := &w.t.config.Tuning
	scale, offset := float32(tuning.RavePrior*tuning.Inherit), float32(tuning.RavePrior*(1-tuning.Inherit)/2)+0.5
	from.lock()
	visits, wins := from.table.Column(simd.RaveVisits), from.table.Column(simd.RaveWins)
	for cell := range raveWins {
		raveWins[cell] = int32(float32(float32(wins[cell])/float32(visits[cell])*scale) + offset)
	}
	from.unlock()
}

// applyTactics decides a node that has an open move which wins at once. Else it
// closes the moves that lose at once or leave the opponent such a win, so that
// no game ever ends inside the tree.
func (w *worker) applyTactics(n *node, links []int32, me board.Colour) {
	w.endings = w.board.Endings(w.endings[:0])
	if len(w.endings) == 0 && n.visits == 0 && !n.studied {
		return
	}
	opponent, threats, block := me.Opponent(), 0, board.NoMove
	for _, e := range w.endings {
		switch open := links[e.Cell] >= 0 || isLost(links[e.Cell]); {
		case open && e.Winner[me] == me:
			n.win = e.Cell
			n.proof.Store(1)
			return
		case open && e.Winner[me] == opponent:
			links[e.Cell] = lostIn(1)
		}
		if e.Winner[opponent] == opponent {
			threats, block = threats+1, e.Cell
		}
	}
	for cell, link := range links {
		if threats > 0 && link >= 0 && (threats > 1 || board.Move(cell) != block) {
			links[cell] = lostIn(2)
		}
	}
	n.loseIfClosed(links)
}

// loseIfClosed decides an undecided node that has no open move left.
func (n *node) loseIfClosed(links []int32) {
	longest := int32(1)
	for _, link := range links {
		if link >= 0 {
			return
		}
		longest = max(longest, lostIn(link))
	}
	n.proof.CompareAndSwap(0, -longest)
}

// backUp passes the proof of the node after a path's last move up that path, as
// far as it decides anything.
func (w *worker) backUp(path []step, proof int32) {
	for i := len(path) - 1; i >= 0 && proof != 0; i-- {
		s := &path[i]
		links := w.t.arena.table(s.id).Column(simd.Links)
		s.node.mu.Lock()
		switch {
		case s.node.proof.Load() != 0:
		case proof < 0:
			s.node.win = s.move
			s.node.proof.Store(1 - proof)
		case links[s.move] >= 0:
			links[s.move] = lostIn(proof + 1)
			s.node.loseIfClosed(links)
		}
		if s.private != nil {
			copy(s.table.Column(simd.Links), links)
		}
		proof = s.node.proof.Load()
		s.node.mu.Unlock()
	}
}
