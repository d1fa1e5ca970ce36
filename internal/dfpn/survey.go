package dfpn

import (
	"sync"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/cellset"
)

// survey solves every legal move of a position. It works in slices on whichever
// looks easiest, so that a run cut short has settled as many as it could.
type survey struct {
	mutex sync.Mutex
	pos   board.Position
	// symmetries are those that leave the position as it is.
	symmetries [][]board.Move
	options    []option
}

// option is a legal move. Its numbers are those of the position after it.
type option struct {
	numbers
	move board.Move
	// twin marks a move whose mirror image is searched in its place.
	twin    bool
	workers int
	work    int64
}

// leastSlice is the fewest positions expanded before choosing a move afresh.
const leastSlice = 200

func newSurvey(pos board.Position) *survey {
	s := &survey{pos: pos}
	stones := knowledge.Stones(nil, pos)
	for _, image := range pos.Shape().Symmetries() {
		if isSymmetric(image, stones) {
			s.symmetries = append(s.symmetries, image)
		}
	}
	for _, m := range pos.Legal() {
		o := option{numbers: numbers{1, 1}, move: m}
		for _, image := range s.symmetries {
			o.twin = o.twin || m.IsCell() && image[m] < m
		}
		if winner := s.pos.After(m).Winner(); winner == pos.ToPlay() {
			o.numbers = lost
		} else if winner != board.None {
			o.numbers = won
		}
		s.options = append(s.options, o)
	}
	return s
}

func (s *survey) work(w *worker) {
	for !w.run.stopped.Load() {
		o, slice := s.take()
		if o == nil {
			w.run.stopped.Store(true)
			return
		}
		w.game.load(s.pos.After(o.move))
		start := w.nodes
		n := w.solve(slice)
		if n.numbers == won {
			w.game.lift(&n.proof, true)
		}
		s.record(o, n, w.nodes-start)
		w.run.poll(w)
	}
}

// take returns the move to work on next and for how long, or nil if none is left.
func (s *survey) take() (*option, int64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var best *option
	least := ^uint64(0)
	for i := range s.options {
		o := &s.options[i]
		cost := uint64(o.workers)<<32 | uint64(min(o.win, o.lose))
		if !o.twin && !o.solved() && cost < least {
			best, least = o, cost
		}
	}
	if best == nil {
		return nil, 0
	}
	best.workers++
	return best, max(leastSlice, best.work/2)
}

func (s *survey) record(o *option, n *node, work int64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	o.workers--
	if o.work += work; o.solved() {
		return
	}
	if o.numbers = n.numbers; !n.solved() {
		return
	}
	for i := range s.options {
		if other := &s.options[i]; s.follows(other.move, o, &n.proof) {
			other.numbers = n.numbers
		}
	}
}

// follows reports whether a move has the value of a solved one: as its mirror
// image, or by lying outside the proof that refutes it.
func (s *survey) follows(m board.Move, solved *option, proof *cellset.Set) bool {
	if !m.IsCell() || !solved.move.IsCell() {
		return false
	}
	for _, image := range s.symmetries {
		if image[m] == solved.move || solved.numbers == won && !proof.Has(image[m]) {
			return true
		}
	}
	return false
}

func (s *survey) report(result *Result) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, o := range s.options {
		switch o.numbers {
		case lost:
			result.Winning = append(result.Winning, o.move)
		case won:
			result.Losing = append(result.Losing, o.move)
		default:
			result.Unsolved = append(result.Unsolved, o.move)
		}
	}
	if len(result.Winning) > 0 {
		result.Winner = s.pos.ToPlay()
	} else if len(result.Losing) == len(s.options) {
		result.Winner = s.pos.ToPlay().Opponent()
	}
}

// best returns the win that was easiest to prove, or the loss that was hardest.
func (s *survey) best(wins bool) board.Move {
	var best *option
	for i := range s.options {
		switch o := &s.options[i]; {
		case o.twin, wins && o.numbers != lost:
		case best == nil, wins && o.work < best.work, !wins && o.work > best.work:
			best = o
		}
	}
	if best == nil {
		return board.NoMove
	}
	return best.move
}
