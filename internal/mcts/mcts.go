// Package mcts declares what the search asks of a Monte-Carlo tree. Levels,
// clocks, swaps, contracts and threads are the caller's business, so a tree
// only ever sees an unfinished game in which the colours take turns.
package mcts

import (
	"context"
	"slices"

	"hexane/board"
	"hexane/internal/mcts/tuning"
)

// Config is fixed for the life of a tree.
type Config struct {
	Workers int
	// Memory bounds the tree and its tables, in bytes. A full tree recycles
	// itself and goes on.
	Memory int64
	// Seed makes the simulations of a single worker repeat exactly.
	Seed   uint64
	Tuning tuning.Values
}

// Root is the question put to a tree.
type Root struct {
	// Position has no winner and no open contract.
	Position board.Position
	// Moves are the empty cells to choose from, at least one. A proof at the
	// root holds for these moves only.
	Moves []board.Move
	// Knowledge lets the tree prune and prove with connections and inferior
	// cells. It is off in a lost game, to find the most stubborn move.
	Knowledge bool
	// VisitAll asks for a win rate for every move, even one that the tree would
	// never try.
	VisitAll bool
	// Proofs, if not nil, is consulted along with the knowledge.
	Proofs *Proofs
}

// Tree is a search tree shared by all workers.
type Tree interface {
	// SetRoot keeps what it can of the old tree. Nothing else runs meanwhile.
	SetRoot(root Root)
	// Run has one worker make up to most simulations, about a millisecond's
	// worth, and returns how many it made. Different workers run at once. It
	// cuts slow work short when ctx is done.
	Run(ctx context.Context, worker, most int) int
	// Proven returns the winner at the root, or None. It is cheap, and may be
	// called while workers run.
	Proven() board.Colour
	// Candidates returns every move of the root, best first, with lines of at
	// most depth moves (none if depth is 0). The best is a proven win if there
	// is one, else the most visited move not proven lost, else the slowest loss.
	// It may be called while workers run.
	Candidates(depth int) []Candidate
}

// Candidate is one move at the root, seen by the player who makes it.
type Candidate struct {
	Move board.Move
	// Mean is the tree's own value of the move, which a search's choices go by.
	// Winrate is the chance of winning that it stands for.
	Mean, Winrate float64
	Visits        int64
	Prior         float64
	Proven        board.Colour
	PV            []board.Move
}

// Path returns the stones, placed in turn, that lead from one position to
// another, and whether there are such. It is empty for the same position.
func Path(from, to board.Position) ([]board.Move, bool) {
	if from.Shape() != to.Shape() {
		return nil, false
	}
	var path []board.Move
	for back := to; back.Hash() != from.Hash(); {
		_, move := back.Last()
		if !move.IsCell() || back.Undo() != nil {
			return nil, false
		}
		path = append(path, move)
	}
	slices.Reverse(path)
	// The history may hold set-up stones, or two moves in a row by one colour.
	for _, move := range path {
		if from.Play(from.ToPlay(), move) != nil {
			return nil, false
		}
	}
	return path, from.Hash() == to.Hash()
}
