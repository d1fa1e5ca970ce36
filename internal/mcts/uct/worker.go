package uct

import (
	"math"
	"math/bits"

	"hexane/board"
	"hexane/internal/mcts/uct/playout"
	"hexane/internal/mcts/uct/simd"
)

const (
	// mostInBatch is about half a millisecond of simulations on 11x11.
	mostInBatch = 256
	mostStashed = 32
)

// worker holds all that one thread needs, so a simulation allocates nothing.
type worker struct {
	t      *Tree
	random playout.Random
	board  playout.Board
	path   []step
	// stash is free nodes that only this worker may use.
	stash   []int32
	endings []playout.Ending
	copies  copies
	student student

	expand, studyAt int32
	bias            float32
	// explore is the exploration weight by the bit length of a node's visits.
	explore [33]float32
}

// step is a node on the way down and the move chosen there.
type step struct {
	id   int32
	move board.Move
	node *node
	// table is the node's own, to be used under its lock, or else a private copy.
	table   simd.Table
	private *nodeCopy
}

func (s *step) lock() {
	if s.private == nil {
		s.node.mu.Lock()
	}
}

func (s *step) unlock() {
	if s.private == nil {
		s.node.mu.Unlock()
	}
}

func newWorker(t *Tree, index, copies, stash int) *worker {
	tuning, cells := t.config.Tuning, t.arena.tableSize/simd.Columns
	w := &worker{
		t: t, random: playout.Random((t.config.Seed + uint64(index)<<48) * 0x9e3779b97f4a7c15),
		path: make([]step, 0, cells+1), stash: make([]int32, 0, stash), endings: make([]playout.Ending, 0, cells),
		expand: int32(tuning.Expand), studyAt: int32(tuning.KnowledgeVisits), bias: float32(tuning.RaveBias),
	}
	w.student.path = make([]step, 0, cells+1)
	w.copies.init(copies, t.arena.tableSize)
	for length := range w.explore {
		w.explore[length] = float32(tuning.Explore * math.Sqrt(float64(length)*math.Ln2))
	}
	return w
}

// runBatch simulates until the batch is over, the root is decided, a node is
// due for study or the stash is empty. It reports whether the tree is full.
func (w *worker) runBatch(most int) (done int, full bool) {
	root := w.t.arena.node(w.t.root)
	root.mu.Lock()
	visits := root.visits
	root.mu.Unlock()
	if w.stash = w.t.arena.take(w.stash); len(w.stash) == 0 || visits >= mostVisits {
		return 0, true
	}
	// Private copies miss the other workers' results for one batch, so a batch
	// is only ever a small part of the tree.
	most = min(most, mostInBatch, 16+int(visits)/32)
	for done < most && len(w.stash) > 0 && root.proof.Load() == 0 && !w.wantsStudy() {
		w.simulate()
		done++
	}
	w.copies.merge(w.t.arena)
	return done, false
}

// simulate is one iteration: descend, evaluate, update.
func (w *worker) simulate() {
	toPlay, last, decided := w.descend()
	if decided == nil {
		w.update(w.board.Finish(toPlay, last, &w.random))
		return
	}
	proof := decided.proof.Load()
	if proof > 0 {
		w.update(toPlay)
	} else {
		w.update(toPlay.Opponent())
	}
	w.backUp(w.path, proof)
}

// descend walks from the root to a leaf or to a decided node, which it returns.
func (w *worker) descend() (toPlay board.Colour, last board.Move, decided *node) {
	t := w.t
	w.board.CopyFrom(t.start)
	w.path, toPlay, last = w.path[:0], t.pos.ToPlay(), board.NoMove
	fillAt := -1
	for id := t.root; id != leaf; toPlay = toPlay.Opponent() {
		n := t.arena.node(id)
		if n.proof.Load() != 0 {
			return toPlay, last, n
		}
		s := w.enter(id, n)
		visits, filled := s.header()
		move := s.table.Select(w.bias, w.explore[bits.Len32(uint32(*visits))])
		if move < 0 { // another worker has just closed the last move
			s.unlock()
			w.path = w.path[:len(w.path)-1]
			return toPlay, last, n
		}
		// Counting the visit now makes it a loss to the other workers until the
		// result is in.
		width := len(s.table) / simd.Columns
		*visits++
		s.table[simd.Visits*width+move]++
		grow := s.table[simd.Visits*width+move] > w.expand
		id = s.table[simd.Links*width+move]
		if *visits >= w.studyAt && t.knowledge {
			w.considerStudy(s)
		}
		s.unlock()

		if filled {
			fillAt = len(w.path) - 1
		}
		last, s.move = board.Move(move), board.Move(move)
		w.board.Place(last, toPlay)
		if id == leaf && grow && len(w.stash) > 0 {
			id = w.addChild(s, toPlay.Opponent())
		}
	}
	if fillAt >= 0 {
		w.fillCaptured(&w.path[fillAt])
	}
	return toPlay, last, nil
}

// enter adds a node to the path and returns it locked.
func (w *worker) enter(id int32, n *node) *step {
	w.path = w.path[:len(w.path)+1]
	s := &w.path[len(w.path)-1]
	s.id, s.node = id, n
	if s.private = w.copies.of(w.t.arena, id); s.private != nil {
		s.table = s.private.table
	} else {
		s.table = w.t.arena.table(id)
		n.mu.Lock()
	}
	return s
}

func (s *step) header() (visits *int32, filled bool) {
	if s.private != nil {
		return &s.private.visits, s.private.filled
	}
	return &s.node.visits, s.node.filled
}

// update gives the result to every node on the path.
func (w *worker) update(winner board.Colour) {
	mover, owners := w.t.pos.ToPlay(), w.board.Owners()
	var won int32
	if mover == winner {
		won = 1
	}
	for i := range w.path {
		s := &w.path[i]
		s.lock()
		s.table[simd.Wins*(len(s.table)/simd.Columns)+int(s.move)] += won
		s.table.Credit(owners, int8(mover), won)
		s.unlock()
		mover ^= board.Black ^ board.White
		won ^= 1
	}
}
