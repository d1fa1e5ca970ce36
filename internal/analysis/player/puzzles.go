package player

import (
	"context"
	"slices"

	"hexane/board"
	"hexane/internal/analysis/collection"
	"hexane/internal/dfpn"
	"hexane/record"
)

// A position gets provingNodes on the way back through a game, which ends after
// mostUnproven in a row. A puzzle is played without those proofs, so it must then
// be solved afresh within playingNodes.
const provingNodes, playingNodes, mostUnproven = 200, 2000, 2

// Puzzle is a position that a player had won, and lost with the next move.
type Puzzle struct {
	record.Step
	Answer board.Move
}

// Puzzles has the solver work back from the end of a game of Hex while that is quick.
// It needs no network and no clock, so a game always gives the same puzzles.
func Puzzles(ctx context.Context, g *collection.Game, name string) ([]Puzzle, error) {
	steps, _, err := g.Record().Replay()
	if err != nil || g.Shape.Rhombus() != g.Shape {
		return nil, err
	}
	newSolver := func() *dfpn.Solver { return dfpn.New(dfpn.Options{Threads: 1, Memory: 16 << 20}) }
	solver, unproven := newSolver(), 0
	winner := func(pos board.Position) board.Colour {
		return solver.Solve(ctx, pos, dfpn.Limits{Nodes: provingNodes}).Winner
	}
	var puzzles []Puzzle
	for _, step := range slices.Backward(steps) {
		// The swap rule may decide the first two moves.
		if step.Before.Moves() < 2 && g.Swapped() || unproven == mostUnproven || ctx.Err() != nil {
			break
		}
		if !step.Node.Move.IsCell() {
			continue
		}
		mover, before := step.Node.Colour, winner(step.Before)
		if unproven++; before != board.None {
			unproven = 0
		}
		if before != mover || g.PlayerOf(step) != g.ColourOf(name) || winner(step.After) != mover.Opponent() {
			continue
		}
		if afresh := newSolver().Solve(ctx, step.Before, dfpn.Limits{Nodes: playingNodes}); afresh.Winner == mover {
			puzzles = append(puzzles, Puzzle{step, afresh.Move})
		}
	}
	slices.Reverse(puzzles)
	return puzzles, ctx.Err()
}
