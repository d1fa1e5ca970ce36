package search

import (
	"errors"

	"hexane/board"
	"hexane/internal/uct"
)

// chooseTree makes s.tree the right kind for a shape, keeping it if it is. Only
// one tree exists at a time, so each may use all the memory.
func (s *Searcher) chooseTree(*board.Shape) error {
	if s.options.Evaluator == Net {
		return errors.New("this build has no network: use the playouts evaluator")
	}
	if s.evaluator != Playouts {
		s.tree, s.evaluator = uct.New(s.treeConfig()), Playouts
	}
	return nil
}
