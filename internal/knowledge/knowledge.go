// Package knowledge says what can be known about a Hex position without a
// search: who has won by virtual connection, and which moves are worth trying.
package knowledge

import (
	"hexane/board"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/precedent"
	"hexane/internal/knowledge/route"
	"hexane/internal/knowledge/vc"
)

// Effort bounds the cost of one analysis.
type Effort int

// The efforts, cheapest first. All are sound; a greater one knows more.
const (
	// Local finds fill-in and inferior moves, and searches no connections.
	Local Effort = iota
	// Quick adds a connection search sized for use inside a tree search.
	Quick
	// Full searches connections as widely as pays, for use once a move.
	Full
)

var effortLimits = [...]vc.Limits{
	Local: {},
	Quick: {Fulls: 2, Semis: 6, Steps: 8_000},
	Full:  {Fulls: 8, Semis: 20, Steps: 400_000},
}

// Result is one analysis. It belongs to the Analyser, and the next call
// overwrites it.
type Result struct {
	// Winner is the colour that wins with perfect play, or None if unknown.
	Winner board.Colour
	// Moves are empty cells, and there is at least one unless a chain has
	// already ended the game. If the mover wins it is one winning move, on a
	// short route. If the mover loses they are the most resistant moves, best
	// first. Otherwise they are the moves worth considering: if any move wins,
	// one of them does.
	//
	// The connection search keeps only some connections, so in about one won game
	// in a hundred a later analysis fails to see the win. The solver then finds
	// it again within a few nodes.
	Moves []board.Move
	// Filled is the stones by cell, with dead and captured cells filled in.
	// That position has the same winner.
	Filled []board.Colour
}

// Analyser analyses positions of one shape, for one goroutine. It does not
// allocate once warm.
type Analyser struct {
	shape *board.Shape
	board *inferior.Board
	// searchers has one for each colour, so that both results can be read.
	searchers [3]*vc.Searcher
	verdict   Verdict
	result    Result
	// marks has, by cell, why Examine pruned a move.
	marks  []Mark
	routes *route.Finder
	ranker ranker
	// library is nil outside the solver.
	library *precedent.Library
}

// New returns an Analyser, or nil if the shape's game is not Hex on its grid,
// since the deductions are unsound there.
func New(shape *board.Shape) *Analyser {
	if shape.Rhombus() == nil {
		return nil
	}
	return &Analyser{
		shape: shape, board: inferior.NewBoard(shape),
		searchers: [3]*vc.Searcher{board.Black: vc.New(shape), board.White: vc.New(shape)},
		marks:     make([]Mark, shape.Cells()), ranker: newRanker(shape), routes: route.New(shape),
	}
}

// Analyse takes the stones by cell. Its result depends on its arguments alone.
func (a *Analyser) Analyse(stones []board.Colour, toPlay board.Colour, effort Effort) *Result {
	r, opponent := &a.result, toPlay.Opponent()
	a.board.Load(stones)
	a.board.Fill()
	v := a.Examine(toPlay, effortLimits[effort], effortLimits[effort])
	r.Filled, r.Moves = append(r.Filled[:0], a.board.Stones()...), r.Moves[:0]
	switch r.Winner = v.Winner; {
	case r.Winner == board.None:
		for cell := range v.Moves.All() {
			r.Moves = append(r.Moves, cell)
		}
	case a.searchers[r.Winner].Joined(stones, r.Winner):
	case r.Winner == opponent:
		r.Moves = a.resist(r.Moves, stones, toPlay, v)
	default:
		r.Moves = append(r.Moves, a.convert(stones, toPlay, v))
	}
	return r
}

// Stones returns a position's stones by cell, reusing the room in buffer.
func Stones(buffer []board.Colour, pos board.Position) []board.Colour {
	buffer = buffer[:0]
	for cell := range board.Move(pos.Shape().Cells()) {
		buffer = append(buffer, pos.At(cell))
	}
	return buffer
}
