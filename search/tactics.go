package search

import (
	"slices"

	"hexane/board"
	"hexane/internal/mcts/uct/playout"
)

// tactics is what looking one move ahead for each side shows.
type tactics struct {
	// win ends the game at once, or is NoMove.
	win board.Move
	// moves leaves out those that lose at once or fail to block a win, unless all do.
	moves []board.Move
	lost  bool
}

func findTactics(pos board.Position, moves []board.Move) tactics {
	me, opponent := pos.ToPlay(), pos.ToPlay().Opponent()
	var ownGoals, threats []board.Move
	for _, e := range playout.New(pos).Endings(nil) {
		if e.Winner[me] == me && slices.Contains(moves, e.Cell) {
			return tactics{win: e.Cell}
		}
		if e.Winner[me] == opponent {
			ownGoals = append(ownGoals, e.Cell)
		}
		if e.Winner[opponent] == opponent {
			threats = append(threats, e.Cell)
		}
	}
	t := tactics{win: board.NoMove, moves: moves, lost: len(threats) > 1}
	keep := func(wanted func(board.Move) bool) {
		kept := slices.DeleteFunc(slices.Clone(t.moves), func(m board.Move) bool { return !wanted(m) })
		if len(kept) == 0 {
			t.lost = true
		} else {
			t.moves = kept
		}
	}
	keep(func(m board.Move) bool { return !slices.Contains(ownGoals, m) })
	keep(func(m board.Move) bool { return len(threats) == 0 || slices.Contains(threats, m) })
	return t
}
