package uct

import (
	"context"
	"math"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/mcts/uct/simd"
	"hexane/internal/support/samemath"
)

// student works out Hex knowledge for well-visited nodes. An analysis costs
// hundreds of simulations, so it runs between batches.
type student struct {
	analyser *knowledge.Analyser
	// path leads to the node that is due, which is its last step, or is empty.
	path   []step
	stones []board.Colour
	worthy []bool
	scores []float32
	ranked []board.Move
}

func (w *worker) wantsStudy() bool { return len(w.student.path) > 0 }

// considerStudy notes the locked node at the end of the path as due, unless it
// has been studied.
func (w *worker) considerStudy(s *step) {
	if w.wantsStudy() || s.private != nil && s.private.studied || s.private == nil && s.node.studied {
		return
	}
	w.student.path = append(w.student.path, w.path...)
	for i := range w.student.path {
		w.student.path[i].private = nil
	}
}

// study analyses the node that is due, and decides it or closes its inferior moves.
func (w *worker) study(ctx context.Context) {
	t, st := w.t, &w.student
	above, s := st.path[:len(st.path)-1], st.path[len(st.path)-1]
	st.path = st.path[:0]
	if ctx.Err() != nil || !s.node.claim() {
		return
	}
	known, toPlay := w.analyse(above)
	// Connections do not say how long the game will last.
	plies := int32(t.start.Empties() - len(above))

	n, links := s.node, t.arena.table(s.id).Column(simd.Links)
	n.mu.Lock()
	switch {
	case n.proof.Load() != 0:
	case known.Winner == toPlay:
		n.win = known.Moves[0]
		n.proof.Store(plies)
	case known.Winner != board.None:
		n.proof.Store(-plies)
	default:
		w.prune(n, links, known)
		w.setPriors(s.id)
	}
	n.mu.Unlock()
	w.backUp(above, n.proof.Load())
}

// analyse returns what is known at the end of a path, and whose turn it is there.
// It leaves the moves worth considering in ranked, with their log odds in scores.
func (w *worker) analyse(path []step) (*knowledge.Result, board.Colour) {
	t, st := w.t, &w.student
	if cells := len(t.stones); st.analyser == nil {
		st.analyser, st.worthy, st.scores = knowledge.New(t.pos.Shape()), make([]bool, cells), make([]float32, cells)
	}
	st.stones = append(st.stones[:0], t.stones...)
	toPlay := t.pos.ToPlay()
	for _, step := range path {
		st.stones[step.move], toPlay = toPlay, toPlay.Opponent()
	}
	known := st.analyser.Analyse(st.stones, toPlay, knowledge.Quick)
	if len(path) > 0 {
		t.proofs.Merge(known, st.stones, toPlay)
	}
	if st.ranked = st.ranked[:0]; known.Winner == board.None && t.config.Tuning.Prior > 0 {
		st.ranked = append(st.ranked, known.Moves...)
		st.analyser.Rank(toPlay, st.scores)
	}
	return known, toPlay
}

// setPriors steers a node's first visits to the moves that ranked best.
func (w *worker) setPriors(id int32) {
	priors := w.t.arena.table(id).Column(simd.Priors)
	st := &w.student
	top, total := float32(math.Inf(-1)), 0.0
	for _, move := range st.ranked {
		top = max(top, st.scores[move])
	}
	for _, move := range st.ranked {
		st.scores[move] = float32(samemath.Exp(float64(st.scores[move] - top)))
		total += float64(st.scores[move])
	}
	for _, move := range st.ranked {
		priors[move] = int32(math.Float32bits(st.scores[move] * float32(w.t.config.Tuning.Prior/total)))
	}
}

func (n *node) claim() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	first := !n.studied
	n.studied = true
	return first
}

func (w *worker) prune(n *node, links []int32, known *knowledge.Result) {
	worthy := w.student.worthy
	clear(worthy)
	for _, move := range known.Moves {
		worthy[move] = true
	}
	for cell, stone := range known.Filled {
		switch {
		case worthy[cell] || links[cell] < 0:
		case stone != board.None && w.t.config.Tuning.Fill != 0:
			links[cell], n.filled = pruned-int32(stone), true
		default:
			links[cell] = pruned
		}
	}
	n.loseIfClosed(links)
}

// fillCaptured gives a node's captured cells to their owners, where still empty.
// This only guides the playout: proofs are about the stones really played.
func (w *worker) fillCaptured(s *step) {
	owners := w.board.Owners()
	s.lock()
	for cell, link := range s.table.Column(simd.Links) {
		if (link == blackFill || link == whiteFill) && owners[cell] == 0 {
			w.board.Place(board.Move(cell), board.Colour(pruned-link))
		}
	}
	s.unlock()
}
