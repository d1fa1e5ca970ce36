// Package solve proves who wins a position with perfect play. It never guesses:
// what it has not proved when it stops is unknown.
package solve

import (
	"context"
	"errors"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge/cellset"
)

// Options configure a Solver. The zero value uses all CPUs.
type Options struct {
	// Threads is the number of workers; 0 means every CPU the process may use.
	Threads int
	// Memory bounds the table, in bytes; 0 means 1 GiB. It is taken only as
	// needed. A full table forgets its cheapest results and goes on.
	Memory int64
}

// Limits say what one call is to prove, and when it gives up. It also gives up
// when its context is done, and with no limit runs until then or until the proof.
type Limits struct {
	// All asks for the value of every legal move, not only for the winner.
	All bool
	// Swap solves under the swap rule. On the first two moves, Result.Winner
	// then names a player by the colour that they have now.
	Swap bool
	// Nodes, if not 0, bounds the positions analysed. With one thread the result
	// then repeats exactly.
	Nodes int64
	// Progress, if not nil, gets the result so far about every Interval
	// (100 ms if 0), on the goroutine that called Solve.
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
	// PV is a line of best play that starts with Move. It may stop once virtual
	// connections decide the game.
	PV []board.Move
	// Winning, Losing and Unsolved share out the legal moves, in order of cell.
	// Without Limits.All the solver stops at one winning move, and its progress
	// leaves all three empty.
	Winning, Losing, Unsolved []board.Move
	// Nodes counts the positions that this call analysed.
	Nodes   int64
	Elapsed time.Duration

	proof cellset.Set
}

// Needs reports whether the winner's proof uses an empty cell: the loser could
// have all the others. It is for a result with a winner, and without Limits.All.
func (r Result) Needs(cell board.Move) bool { return cell.IsCell() && r.proof.Has(cell) }

// Solver solves positions of any game, one at a time. It keeps what it has
// proved until the board changes, so a second call goes on where the first
// stopped, and a game is best solved from its end. The zero value has the zero
// Options.
type Solver struct{ engine *dfpn.Solver }

// New returns a Solver. It is cheap: memory is taken when solving.
func New(options Options) *Solver {
	return &Solver{dfpn.New(dfpn.Options{Threads: options.Threads, Memory: options.Memory})}
}

var errNoBoard = errors.New("there is no board: make one with board.ParseShape, and a position with board.New")

// Solve finds who wins pos. Giving up is no error: the winner is then None.
func (s *Solver) Solve(ctx context.Context, pos board.Position, limits Limits) (Result, error) {
	if pos.Shape() == nil {
		return Result{}, errNoBoard
	}
	if limits.Nodes < 0 || limits.Interval < 0 {
		return Result{}, errors.New("nodes and interval cannot be negative")
	}
	inner := dfpn.Limits{Nodes: limits.Nodes, Interval: limits.Interval}
	if limits.Progress != nil {
		inner.Progress = func(r dfpn.Result) { limits.Progress(public(r)) }
	}
	method := s.Engine().Solve
	if limits.All {
		method = s.Engine().SolveAll
	}
	if limits.Swap {
		return public(dfpn.UnderSwap(pos, func() dfpn.Result { return method(ctx, pos, inner) })), nil
	}
	return public(method(ctx, pos, inner)), nil
}

// MaxTableBytes bounds a saved table.
const MaxTableBytes = dfpn.MostFileBytes

// Save returns what has been proved on a board as a file's contents. If earlier is
// not nil it is such a file, and the result keeps what it holds, whatever
// Options.Memory is. Past MaxTableBytes it leaves out the positions that took
// least work. It may be called from Limits.Progress.
func (s *Solver) Save(shape *board.Shape, earlier []byte) ([]byte, error) {
	if shape == nil {
		return nil, errNoBoard
	}
	return s.Engine().Save(shape, earlier)
}

// Load adds what [Solver.Save] returned for a board. After an error it has added nothing.
func (s *Solver) Load(shape *board.Shape, table []byte) error {
	if shape == nil {
		return errNoBoard
	}
	return s.Engine().Load(shape, table)
}

// Engine is for hexane's own search and reviews, which share the table and steer
// by its proof numbers. Its type is internal, and may change in any release.
func (s *Solver) Engine() *dfpn.Solver {
	if s.engine == nil {
		*s = *New(Options{})
	}
	return s.engine
}

func public(r dfpn.Result) Result {
	return Result{
		Winner: r.Winner, Move: r.Move, PV: r.PV, Winning: r.Winning, Losing: r.Losing, Unsolved: r.Unsolved,
		Nodes: r.Nodes, Elapsed: r.Elapsed, proof: r.Proof,
	}
}
