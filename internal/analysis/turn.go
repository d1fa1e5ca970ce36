package analysis

import (
	"slices"

	"hexane/board"
	"hexane/record"
)

// value is what is known of a position, for the player to move.
type value struct {
	pos     board.Position
	winrate float64
	proven  bool
	// line starts with the best move. It is empty once the game is over.
	line []board.Move
	// bestWinrate is the best move's value, measured as the played move's is.
	bestWinrate float64
	// effort is how many searches' worth the value comes from.
	effort int
	// inferred means that the win follows from the opponent's loss a move earlier,
	// and that the line is still the search's guess.
	inferred bool
	// The solver has spent so many nodes here, and these are its proof numbers.
	nodes         int64
	toWin, toLose int
}

func (v *value) known() bool { return v.proven || v.effort > 0 }
func (v *value) won() bool   { return v.proven && v.winrate == 1 }
func (v *value) lost() bool  { return v.proven && v.winrate == 0 }

func (v *value) prove(won bool, line []board.Move) {
	v.proven, v.inferred, v.winrate, v.line = true, false, 0, line
	if won {
		v.winrate = 1
	}
	v.bestWinrate = v.winrate
}

// turn is a move between two values. Neighbouring turns share one.
type turn struct {
	record.Step
	before, after *value
}

func newTurns(steps []record.Step) []turn {
	var turns []turn
	var latest *value
	for _, step := range steps {
		t := turn{step, &value{pos: step.Before}, &value{pos: step.Before.After(step.Node.Move)}}
		if latest != nil && latest.pos.Hash() == step.Before.Hash() {
			t.before = latest
		}
		if step.Node.Move == board.Resign {
			t.after = t.before // it changes nothing on the board
		}
		turns, latest = append(turns, t), t.after
	}
	return turns
}

func (t turn) playedBest() bool {
	if len(t.before.line) == 0 {
		return false
	}
	best, played := t.before.line[0], t.Node.Move
	return best == played || best.IsSwap() && played.IsSwap()
}

// loss is the win rate that the move gave away.
func (t turn) loss() float64 {
	if t.playedBest() || t.Node.Move == board.Resign {
		return 0
	}
	return max(0, t.before.bestWinrate-(1-t.after.winrate))
}

// spreadProofs makes neighbouring values agree. A move that leaves the opponent
// lost proves a win, and any move in a lost position leaves the opponent a win.
func spreadProofs(turns []turn) {
	for _, t := range slices.Backward(turns) {
		if move := t.Node.Move; t.after.lost() && (!t.before.proven || t.before.inferred) && (move.IsCell() || move.IsSwap()) {
			t.before.prove(true, append([]board.Move{move}, t.after.line...))
		}
	}
	for _, t := range turns {
		if t.before.lost() && !t.after.proven && t.after.known() && t.Node.Move.IsCell() {
			t.after.prove(true, t.after.line)
			t.after.inferred = true
		}
	}
}
