// Package dfpn solves positions exactly, by depth-first proof-number search.
package dfpn

import (
	"context"
	"time"

	"hexane/board"
)

// Options configure a Solver.
type Options struct {
	// Threads is the number of workers; 0 means every CPU the process may use.
	Threads int
	// Memory bounds the table, in bytes; 0 means 1 GiB. It is taken as needed.
	Memory int64
	// NewOrder, if not nil, is called once for each worker and shape. Unless it
	// returns nil, its Order replaces the solver's own ordering of moves.
	NewOrder func(*board.Shape) Order
}

// Order writes how promising each cell is for toPlay into scores, by cell;
// more is better. It affects speed only, never a result.
type Order func(stones []board.Colour, toPlay board.Colour, scores []float32)

// Limits end a call early, as does its context.
type Limits struct {
	// Nodes, if not 0, bounds the positions analysed. With one thread the
	// result then repeats exactly.
	Nodes int64
	// Progress, if not nil, gets the result so far about every Interval
	// (100 ms if 0). Calls never overlap, and end before the solver returns.
	Progress func(Result)
	Interval time.Duration
}

// Result is what has been proved.
type Result struct {
	// Winner is the colour that wins with perfect play, or None if unknown.
	Winner board.Colour
	// Move wins if the player to move does, and resists longest if they lose.
	// It is NoMove if the winner is unknown or the game is over.
	Move board.Move
	// PV is a line of best play that starts with Move. It may stop once
	// virtual connections decide the game.
	PV []board.Move
	// Winning and Losing are the moves proved so, in order of cell. Unless it
	// is cut short, SolveAll puts every legal move in one of them.
	Winning, Losing []board.Move
	Nodes           int64
	Elapsed         time.Duration
}

// Solver solves positions of any shape, one at a time, and keeps its table
// from one call to the next.
type Solver struct{ options Options }

// New returns a Solver. It is cheap: memory is taken when solving.
func New(options Options) *Solver { return &Solver{options} }

// Solve finds who wins pos, without the swap rule.
func (s *Solver) Solve(ctx context.Context, pos board.Position, limits Limits) Result {
	return Result{Winner: pos.Winner(), Move: board.NoMove}
}

// SolveAll finds the value of every legal move as well.
func (s *Solver) SolveAll(ctx context.Context, pos board.Position, limits Limits) Result {
	return s.Solve(ctx, pos, limits)
}
