package nn

import "hexane/board"

// Backend is a [Network], or what stands in for one in a test.
type Backend interface {
	// Evaluator returns a new Evaluator for a shape that [Supports] accepts.
	Evaluator(shape *board.Shape) Evaluator
}

// Supports reports whether a network can judge positions on a shape.
func Supports(shape *board.Shape) bool { return shape.Rhombus() != nil }

// Evaluator judges the positions of one shape. It is for one goroutine.
type Evaluator interface {
	// Evaluate judges the position that has stones[cell] on each cell.
	Evaluate(stones []board.Colour, toPlay board.Colour) Evaluation
}
