package search

import (
	"fmt"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
	"hexane/internal/mcts/puct"
	"hexane/internal/mcts/uct"
	"hexane/internal/nn"
)

const (
	// The solver's table gets an eighth of the memory, the workers' own buffers
	// at most half, and the tree the rest.
	solverPart, buffersPart = 8, 2
	// mostWorkers keeps the count of simulations under way within a node's field.
	mostWorkers = 1 << 12
)

// prepare makes the tree and the prover for a shape, unless it has them.
func (s *Searcher) prepare(shape *board.Shape) error {
	if shape == s.shape {
		return nil
	}
	evaluator := s.options.Evaluator
	switch {
	case evaluator == Net && !nn.Supports(shape):
		return fmt.Errorf("the network does not play %s: use the playouts evaluator", shape.Game())
	case evaluator == Auto && nn.Supports(shape):
		evaluator = Net
	case evaluator == Auto:
		evaluator = Playouts
	}

	// The root's analysis takes as much as a worker.
	memory, each := s.options.Memory, workerBytes(shape)
	buffers := min(int64(min(s.options.Threads, mostWorkers)+1)*each, memory/buffersPart)
	config := mcts.Config{Workers: max(int(buffers/each)-1, 1), Memory: memory - buffers, Seed: s.options.Seed, Tuning: s.tuning}
	p := &prover{}
	if shared := s.options.Solver; shared != nil {
		p.solver = shared.Engine()
	} else {
		p.solver = dfpn.New(dfpn.Options{Threads: config.Workers, Memory: max(memory/solverPart, 1)})
		config.Memory -= memory / solverPart
	}
	if s.tuning.Knowledge != 0 {
		p.analyser, p.proofs = knowledge.New(shape), mcts.NewProofs(p.solver, shape)
	}

	if evaluator == Playouts {
		s.tree, s.network = uct.New(config), nil
	} else {
		weights, err := s.weights()
		if err != nil {
			return err
		}
		s.tree, s.network = puct.New(weights, config), weights.Evaluator(shape)
	}
	s.shape, s.evaluator, s.workers, s.prover = shape, evaluator, config.Workers, p
	return nil
}

// workerBytes bounds a worker's buffers for the tree and the solver. Most of it
// is connections, which can join any two cells.
func workerBytes(shape *board.Shape) int64 {
	cells := int64(shape.Cells())
	return 100*cells*cells + 256<<10
}

// simulationCost stands for the time of one simulation where real time must
// not matter.
func (s *Searcher) simulationCost() time.Duration {
	if s.evaluator == Net {
		return time.Duration(s.shape.Cells()) * time.Microsecond
	}
	return time.Duration(s.shape.Cells()) * 20 * time.Nanosecond
}

// nodeCost does the same for a node of the solver.
func (s *Searcher) nodeCost() time.Duration {
	cells := time.Duration(s.shape.Cells())
	return 50*time.Microsecond + cells*cells*16*time.Nanosecond
}
