package nn

import "hexane/board"

// Backend is a place where a network runs: a [Network] on the calling thread,
// or something that gathers the positions of many threads into batches.
type Backend interface {
	// Evaluator returns a new Evaluator for a shape that [Supports] accepts.
	Evaluator(shape *board.Shape) Evaluator
}

// Supports reports whether a network can judge positions on a shape.
func Supports(shape *board.Shape) bool { return shape.Rhombus() != nil }

// Evaluator judges the positions of one shape. It is for one goroutine, and
// may block it for as long as a batch takes.
type Evaluator interface {
	// Evaluate judges the position that has stones[cell] on each cell.
	Evaluate(stones []board.Colour, toPlay board.Colour) Evaluation
}
