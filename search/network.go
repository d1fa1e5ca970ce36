package search

import (
	"fmt"
	"io"

	"hexane/internal/nn"
)

// Network is a neural network read from a file. Searchers can share one.
type Network struct{ weights nn.Backend }

// LoadNetwork reads a network file, and refuses a damaged one.
func LoadNetwork(path string) (*Network, error) {
	weights, err := nn.Load(path)
	if err != nil {
		return nil, err
	}
	return &Network{weights}, nil
}

// ReadNetwork is [LoadNetwork] for the contents of a file.
func ReadNetwork(r io.Reader) (*Network, error) {
	weights, err := nn.Read(r)
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	return &Network{weights}, nil
}

func (s *Searcher) weights() (nn.Backend, error) {
	if net := s.options.Network; net != nil && net.weights != nil {
		return net.weights, nil
	}
	return nn.Embedded()
}
