package search

import (
	"fmt"
	"time"

	"hexane/board"
	"hexane/internal/mcts/puct"
	"hexane/internal/mcts/uct"
	"hexane/internal/nn"
)

// Network is a neural network read from a file. Searchers can share one.
type Network struct{ weights *nn.Network }

// LoadNetwork reads a network file, and refuses a damaged one.
func LoadNetwork(path string) (*Network, error) {
	weights, err := nn.Load(path)
	if err != nil {
		return nil, err
	}
	return &Network{weights}, nil
}

// chooseTree makes s.tree the right kind for a shape, keeping it if it is. Only
// one tree exists at a time, so each may use all the memory.
func (s *Searcher) chooseTree(shape *board.Shape) error {
	wanted := s.options.Evaluator
	switch {
	case wanted == Net && !nn.Supports(shape):
		return fmt.Errorf("the network does not play %s: use the playouts evaluator", shape.Game())
	case wanted == Auto && nn.Supports(shape):
		wanted = Net
	case wanted == Auto:
		wanted = Playouts
	}
	switch wanted {
	case s.evaluator:
	case Playouts:
		s.tree = uct.New(s.treeConfig())
	default:
		weights, err := s.weights()
		if err != nil {
			return err
		}
		s.tree = puct.New(weights, s.treeConfig())
	}
	s.evaluator = wanted
	return nil
}

func (s *Searcher) weights() (*nn.Network, error) {
	if net := s.options.Network; net != nil && net.weights != nil {
		return net.weights, nil
	}
	return nn.Embedded()
}

// simulationCost stands for the time of one simulation where real time must
// not matter.
func (s *Searcher) simulationCost() time.Duration {
	if s.evaluator == Net {
		return 80 * time.Microsecond
	}
	return 2 * time.Microsecond
}
