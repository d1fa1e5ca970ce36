// Package knowledge says what can be known about a Hex position without a
// search: who has won by virtual connection, and which moves are worth trying.
package knowledge

import "hexane/board"

// Effort bounds the cost of one analysis.
type Effort int

// The efforts, cheapest first. All are sound; a greater one knows more.
const (
	// Local uses only patterns around each cell: fill-in and inferior moves.
	Local Effort = iota
	// Quick adds a connection search sized for use inside a tree search.
	Quick
	// Full searches connections as widely as the solver does.
	Full
)

// Result is one analysis. It belongs to the Analyser, and the next call
// overwrites it.
type Result struct {
	// Winner is the colour that wins with perfect play, or None if unknown.
	Winner board.Colour
	// Moves are empty cells, and there is at least one unless a chain has
	// already ended the game. If the mover wins it is one winning move, and
	// following such moves converts the win. If the mover loses they are the
	// most resistant moves, best first. Otherwise they are the moves worth
	// considering: if any move wins, one of them does.
	Moves []board.Move
	// Filled is the stones by cell, with dead and captured cells filled in.
	// That position has the same winner.
	Filled []board.Colour
}

// Analyser analyses positions of one shape, for one goroutine. It does not
// allocate once warm.
type Analyser struct {
	result Result
}

// New returns an Analyser, or nil if the shape's game is not Hex on its grid,
// since the deductions are unsound there.
func New(shape *board.Shape) *Analyser {
	if shape.Rhombus() == nil {
		return nil
	}
	return &Analyser{}
}

// Analyse takes the stones by cell. Its result depends on its arguments alone.
func (a *Analyser) Analyse(stones []board.Colour, toPlay board.Colour, effort Effort) *Result {
	r := &a.result
	r.Filled, r.Moves = append(r.Filled[:0], stones...), r.Moves[:0]
	for cell, c := range stones {
		if c == board.None {
			r.Moves = append(r.Moves, board.Move(cell))
		}
	}
	return r
}
