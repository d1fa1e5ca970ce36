package analysis

import (
	"cmp"
	"slices"

	"hexane/board"
)

const (
	// lineLength is for how many moves the engine plays out a line.
	lineLength = 8
	// A move is examined once its fall is so much of the margin, since examining
	// it may show more.
	suspectPart = 0.7
)

// suspect returns the turn with the greatest fall that is yet to be examined.
func (r *reviewRun) suspect() (turn, bool) {
	suspects := slices.DeleteFunc(slices.Clone(r.turns), func(t turn) bool {
		return t.fall() < suspectPart*t.margin || len(unfollowed(t)) == 0 && !r.wantsOtherMove(t)
	})
	if len(suspects) == 0 {
		return turn{}, false
	}
	return slices.MaxFunc(suspects, func(a, b turn) int { return cmp.Compare(a.fall(), b.fall()) }), true
}

// unfollowed returns those of the move played and the engine's choices whose line
// is yet to be played out.
func unfollowed(t turn) []board.Move {
	var moves []board.Move
	if !t.after.proven && !t.after.followed {
		moves = append(moves, t.Node.Move)
	}
	for _, g := range t.before.guesses {
		if next := t.before.after(g.line[0]); !t.before.solved() && (next == nil || !next.proven && !next.followed) {
			moves = append(moves, g.line[0])
		}
	}
	return moves
}

// wantsOtherMove reports whether the engine's choice has turned out badly. Then
// either another move holds, or the fault lies earlier.
func (r *reviewRun) wantsOtherMove(t turn) bool {
	n := t.before
	return !n.solved() && len(n.guesses) == 1 && n.guesses[0].winrate-t.bestWinrate() > t.margin &&
		r.solvable(n) && !n.pos.InContract() && len(n.edges) < len(n.pos.Legal())
}

// examine takes one step toward judging a turn. It gives the move played and the
// engine's choice the same treatment, so that their values can be compared. If
// both fail, the fall moves back to the turn before, which is then the suspect.
func (r *reviewRun) examine(t turn) error {
	defer r.table.update()
	moves := unfollowed(t)
	if len(moves) == 0 {
		return r.search(t.before, firstLook, slices.DeleteFunc(t.before.pos.Legal(), func(m board.Move) bool { return t.before.after(m) != nil }))
	}
	for _, move := range moves {
		if err := r.follow(r.table.play(t.before, move)); err != nil {
			return err
		}
	}
	return nil
}

// follow has the engine play on from a position.
func (r *reviewRun) follow(start *node) error {
	n, effort := start, firstLook
	for range lineLength {
		if err := r.value(n, effort); err != nil || !n.known() {
			return err
		}
		if n.proven {
			break
		}
		n, effort = r.table.play(n, n.guesses[0].line[0]), lineStep
	}
	start.followed = true
	return nil
}
