package puct

import (
	"cmp"
	"math"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/nn"
	"hexane/internal/support/samemath"
	"hexane/internal/support/zobrist"
)

// worker is all that one thread needs, allocated once.
type worker struct {
	shape     *board.Shape
	evaluator nn.Evaluator
	// analyser is made when first needed, since self-play never does.
	analyser *knowledge.Analyser
	softness float32

	// The position that the simulation has reached, and the nodes on the way.
	stones []board.Colour
	toPlay board.Colour
	key    uint64
	path   []*node

	// turned is the position as the network saw it last. Its choices, turned
	// back, are in choices, and their shares of the policy in priors, by cell.
	turned  []board.Colour
	choices []nn.Choice
	priors  []float32
	// moves is a family on offer, and old the one that it replaces, by cell.
	moves []board.Move
	old   []*node
}

func newWorker(net nn.Backend, shape *board.Shape, softness float32) *worker {
	cells := shape.Cells()
	return &worker{
		shape: shape, evaluator: net.Evaluator(shape), softness: softness,
		stones: make([]board.Colour, cells), path: make([]*node, 0, cells+1),
		turned: make([]board.Colour, cells), choices: make([]nn.Choice, 0, cells), priors: make([]float32, cells),
		moves: make([]board.Move, 0, cells), old: make([]*node, cells),
	}
}

func (w *worker) start(t *Tree) {
	copy(w.stones, t.stones)
	w.toPlay, w.key, w.path = t.question.Position.ToPlay(), t.key, append(w.path[:0], &t.root)
}

// back takes back the last step of the path. It leaves the key, which only the
// way down needs.
func (w *worker) back(move board.Move) {
	w.stones[move], w.toPlay, w.path = board.None, w.toPlay.Opponent(), w.path[:len(w.path)-1]
}

func (w *worker) play(move board.Move) {
	w.stones[move] = w.toPlay
	w.key ^= zobrist.Stone(move, w.toPlay) ^ zobrist.Turn(board.Black) ^ zobrist.Turn(board.White)
	w.toPlay = w.toPlay.Opponent()
}

// view returns which of the board's symmetries the network sees the position
// through on its first look, its second, and so on. The network errs differently
// in each, so mixing them cancels some of the error, and the salt varies the games.
func (w *worker) view(salt uint64, look int) int {
	return (int(zobrist.Mix(w.key^salt)>>40) + look) % len(w.shape.Symmetries())
}

// evaluate runs the network on a view of the position, and fills in priors.
func (w *worker) evaluate(view int) nn.Evaluation {
	image := w.shape.Symmetries()[view]
	for cell, source := range image {
		w.turned[cell] = w.stones[source]
	}
	e := w.evaluator.Evaluate(w.turned, w.toPlay)
	most, total := float32(math.Inf(-1)), float32(0)
	w.choices = w.choices[:0]
	for _, choice := range e.Choices {
		choice.Move = image[choice.Move]
		w.choices, most = append(w.choices, choice), max(most, choice.Logit)
	}
	clear(w.priors)
	for _, choice := range w.choices {
		w.priors[choice.Move] = float32(samemath.Exp(float64(max((choice.Logit-most)/w.softness, -30))))
		total += w.priors[choice.Move]
	}
	for _, choice := range w.choices {
		w.priors[choice.Move] /= total
	}
	e.Choices = w.choices
	return e
}

// gains returns, by cell, what each move of the last evaluation adds to the log odds
// of winning. It reuses the room in buffer.
func (w *worker) gains(buffer []float32) []float32 {
	var usual float32
	for _, choice := range w.choices {
		usual += float32(w.priors[choice.Move] * choice.Advantage)
	}
	buffer = buffer[:0]
	for range w.stones { // a move that is no choice lets the opponent connect at once
		buffer = append(buffer, float32(math.Inf(-1)))
	}
	for _, choice := range w.choices {
		buffer[choice.Move] = choice.Advantage - usual
	}
	return buffer
}

// study returns what Hex knowledge says of the position.
func (w *worker) study() *knowledge.Result {
	if w.analyser == nil {
		w.analyser = knowledge.New(w.shape)
	}
	return w.analyser.Analyse(w.stones, w.toPlay, knowledge.Quick)
}

// fillFamily writes a node for each of moves, likeliest first, with priors that
// add up to one. A move of the old family brings its results and its subtree,
// and gets the mean of its two priors.
func (w *worker) fillFamily(family []node, first int32, old []node) {
	// leastPrior is for a move that lets the opponent connect at once.
	const leastPrior = 1e-14
	clear(w.old)
	for i := range old {
		w.old[old[i].move] = &old[i]
		w.priors[old[i].move] = (w.priors[old[i].move] + old[i].prior) / 2
	}
	var total float32
	for _, move := range w.moves {
		w.priors[move] = max(w.priors[move], leastPrior)
		total += w.priors[move]
	}
	slices.SortFunc(w.moves, func(a, b board.Move) int {
		return cmp.Or(cmp.Compare(w.priors[b], w.priors[a]), cmp.Compare(a, b))
	})
	for i, move := range w.moves {
		family[i] = node{move: move}
		if known := w.old[move]; known != nil {
			family[i] = *known
			known.stage, known.first = moved, first+int32(i)
		}
		family[i].prior = w.priors[move] / total
	}
}
