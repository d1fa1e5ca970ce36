// Package practice holds the built-in puzzles and lessons, and the perfect
// opponent against which they are played.
package practice

import (
	"context"
	"errors"
	"slices"

	"hexane/board"
	"hexane/internal/dfpn"
)

const (
	// mostNodes bounds the proof of who wins, and again the choice of a defence.
	mostNodes = 20_000
	// replyNodes bounds the count of the winning answers to one defence.
	replyNodes = 100
)

// Reply is perfect play in one position.
type Reply struct {
	Winner board.Colour
	// Move wins if the mover does, and is otherwise the most stubborn defence.
	// It is NoMove once a chain is complete.
	Move board.Move
	// Settled means that the winner needs only to keep bridges, whose cells are
	// Bridges. That is after Move if the mover wins, and before it if not.
	Settled bool
	Bridges []board.Move
}

// ErrTooHard means that the solver ran out of nodes or time.
var ErrTooHard = errors.New("the position is too hard to solve here")

func newSolver() *dfpn.Solver { return dfpn.New(dfpn.Options{Threads: 1, Memory: 16 << 20}) }

// Answer solves a Hex position, without the swap rule, and chooses a move in it.
func Answer(ctx context.Context, pos board.Position) (Reply, error) {
	if pos.Shape().Rhombus() != pos.Shape() {
		return Reply{}, errors.New("puzzles and lessons are for Hex only")
	}
	solved := newSolver().Solve(ctx, pos, dfpn.Limits{Nodes: mostNodes})
	r := Reply{Winner: solved.Winner, Move: board.NoMove}
	switch {
	case r.Winner == board.None:
		return r, ErrTooHard
	case pos.Winner() != board.None:
	case r.Winner == pos.ToPlay():
		r.Move = plainestWin(pos, solved.Move)
		pos = after(pos, r.Move)
	default:
		r.Move = stubbornest(ctx, pos)
	}
	r.Bridges, r.Settled = bridged(pos, r.Winner)
	return r, nil
}

// plainestWin returns the move that leaves a win by the fewest bridges, or else
// the solver's own.
func plainestWin(pos board.Position, proved board.Move) board.Move {
	return best(append([]board.Move{proved}, pos.Legal()...), func(m board.Move) int64 {
		if gaps, joined := bridged(after(pos, m), pos.ToPlay()); joined {
			return int64(pos.Shape().Cells() - len(gaps))
		}
		return 0
	})[0]
}

// stubbornest returns the move of a lost position that takes the solver longest
// to refute. Among equals it takes a threat, then one that does more than cut a
// bridge, and then the one with the fewest winning answers.
func stubbornest(ctx context.Context, pos board.Position) board.Move {
	me, solver, left := pos.ToPlay(), newSolver(), int64(mostNodes)
	solve := func(pos board.Position) dfpn.Result {
		r := solver.Solve(ctx, pos, dfpn.Limits{Nodes: max(left, 1)})
		left -= r.Nodes
		return r
	}
	moves := best(pos.Legal(), func(m board.Move) int64 { return max(solve(after(pos, m)).Nodes, 1) })
	moves = best(moves, func(m board.Move) int64 {
		again := after(pos, m)
		again.SetToPlay(me)
		switch {
		case solve(again).Winner != me:
			return 0
		case CutsBridge(pos, m, me.Opponent()):
			return 1
		}
		return 2
	})
	return best(moves, func(m board.Move) int64 {
		return int64(len(solver.SolveAll(ctx, after(pos, m), dfpn.Limits{Nodes: replyNodes}).Losing))
	})[0]
}

// best returns the moves with the highest score, in their order. It does not
// score a move that has no rival.
func best(moves []board.Move, score func(board.Move) int64) []board.Move {
	if len(moves) == 1 {
		return moves
	}
	scores := map[board.Move]int64{}
	var highest int64
	for _, m := range moves {
		scores[m] = score(m)
		highest = max(highest, scores[m])
	}
	return slices.DeleteFunc(moves, func(m board.Move) bool { return scores[m] < highest })
}

// after returns a position with one more move, which must be legal.
func after(pos board.Position, move board.Move) board.Position {
	_ = pos.Play(pos.ToPlay(), move)
	return pos
}
