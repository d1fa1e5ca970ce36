package mcts

import (
	"sync"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
)

// Proofs is a tree's way into the solver's table, so that each knows what the
// other has proved, from one move to the next. Any worker may use it. A nil
// *Proofs knows nothing and keeps nothing.
type Proofs struct {
	mu    sync.Mutex
	table *dfpn.Proofs
	// decidedShare is a moving average over the latest calls of Merge.
	decidedShare float64
}

// NewProofs returns a way into a solver's table, or nil unless the shape is Hex
// on its grid.
func NewProofs(solver *dfpn.Solver, shape *board.Shape) *Proofs {
	if table := solver.Proofs(shape); table != nil {
		return &Proofs{table: table}
	}
	return nil
}

// Find returns the winner of a position, or None. If that is the mover, the
// move wins.
func (p *Proofs) Find(stones []board.Colour, toPlay board.Colour) (winner board.Colour, move board.Move) {
	if p == nil {
		return board.None, board.NoMove
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if winner, move = p.table.Find(stones, toPlay); winner == toPlay && !move.IsCell() {
		return board.None, board.NoMove
	}
	return winner, move
}

// Add records a result that holds over every legal move. If the mover is the
// winner, the move must win.
func (p *Proofs) Add(stones []board.Colour, toPlay, winner board.Colour, move board.Move) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.table.Add(stones, toPlay, winner, move)
}

// Merge gives an analysis that shows no winner the one in the table, if any.
func (p *Proofs) Merge(known *knowledge.Result, stones []board.Colour, toPlay board.Colour) {
	if p == nil {
		return
	}
	if known.Winner == board.None {
		var move board.Move
		if known.Winner, move = p.Find(stones, toPlay); known.Winner == toPlay {
			known.Moves = append(known.Moves[:0], move)
		}
	}
	const span = 32
	decided := 0.0
	if known.Winner != board.None {
		decided = 1
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.decidedShare += float64((decided - p.decidedShare) / span)
}

// DecidedShare returns how many of the positions that the tree has studied of
// late had a known winner, from 0 to 1. It rises as the game nears a proof.
func (p *Proofs) DecidedShare() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.decidedShare
}
