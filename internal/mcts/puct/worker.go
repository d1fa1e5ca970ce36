package puct

import (
	"cmp"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/nn"
)

// worker is all that one thread needs, allocated once.
type worker struct {
	evaluator nn.Evaluator
	analyser  *knowledge.Analyser

	// The position that the simulation has reached, and the nodes on the way.
	stones []board.Colour
	toPlay board.Colour
	key    uint64
	path   []*node

	// The family on offer to a node, and room to work it out.
	choices []nn.Choice
	priors  []float32
	logits  []float32
	old     []*node
}

func newWorker(net nn.Backend, shape *board.Shape) *worker {
	cells := shape.Cells()
	return &worker{
		evaluator: net.Evaluator(shape), analyser: knowledge.New(shape),
		stones: make([]board.Colour, cells), path: make([]*node, 0, cells+1),
		choices: make([]nn.Choice, 0, cells), priors: make([]float32, cells),
		logits: make([]float32, cells), old: make([]*node, cells),
	}
}

func (w *worker) start(t *Tree) {
	copy(w.stones, t.stones)
	w.toPlay, w.key, w.path = t.root.Position.ToPlay(), t.key, w.path[:0]
}

func (w *worker) play(t *Tree, move board.Move) {
	w.stones[move] = w.toPlay
	w.key ^= t.keys[move][board.None] ^ t.keys[move][w.toPlay]
	w.toPlay = w.toPlay.Opponent()
}

// cacheKey tells the same stones apart by whose turn it is.
func (w *worker) cacheKey() uint64 { return w.key + uint64(w.toPlay) }

// offer runs the network and readies a family of the given moves, or of all
// that it lists if moves is nil. It returns the mover's win rate.
func (w *worker) offer(t *Tree, moves []board.Move) float32 {
	e := w.evaluator.Evaluate(w.stones, w.toPlay)
	w.choices = append(w.choices[:0], e.Choices...)
	if moves != nil {
		for _, move := range moves {
			w.logits[move] = -100 // it lets the opponent connect at once
		}
		for _, choice := range e.Choices {
			w.logits[choice.Move] = choice.Logit
		}
		w.choices = w.choices[:0]
		for _, move := range moves {
			w.choices = append(w.choices, nn.Choice{Move: move, Logit: w.logits[move]})
		}
	}
	slices.SortStableFunc(w.choices, func(a, b nn.Choice) int { return cmp.Compare(b.Logit, a.Logit) })
	softmax(w.priors, w.choices, float32(t.config.Tuning.NetSoftness))
	return e.Winrate
}

// study readies a full family for a well-visited node, pruned by Hex knowledge,
// and returns what is proved for the player to move.
func (w *worker) study(t *Tree) outcome {
	if !t.root.Knowledge {
		w.offer(t, nil)
		return open
	}
	known := w.analyser.Analyse(w.stones, w.toPlay, knowledge.Quick)
	switch known.Winner {
	case w.toPlay:
		w.choices, w.priors[0] = append(w.choices[:0], nn.Choice{Move: known.Moves[0]}), 1
		return won
	case w.toPlay.Opponent():
		return lost
	}
	w.offer(t, known.Moves)
	return open
}
