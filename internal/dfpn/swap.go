package dfpn

import (
	"slices"

	"hexane/board"
)

// UnderSwap returns a position's result under the swap rule, given a way to solve
// it without. Winner then names a player by the colour that they have now.
func UnderSwap(pos board.Position, solve func() Result) Result {
	mover, shape := pos.ToPlay(), pos.Shape()
	if pos.Moves() == 0 && !pos.InContract() && len(pos.Legal()) == shape.Cells() {
		// Whoever may swap takes the winning side, unless the game is over by then.
		r := Result{Winner: mover.Opponent(), Move: pos.Legal()[0], Proof: everyCell}
		for _, m := range pos.Legal() {
			if pos.After(m).Winner() == mover {
				r.Winner, r.Move, r.Winning = mover, m, append(r.Winning, m)
			} else {
				r.Losing = append(r.Losing, m)
			}
		}
		r.PV = []board.Move{r.Move}
		return r
	}
	r := solve()
	if !pos.CanSwap() || pos.Winner() != board.None {
		return r
	}
	swap := shape.SwapMove()
	r.Proof = everyCell // whether to swap depends on the whole board
	switch r.Winner {
	case mover:
		r.Losing = slices.Insert(r.Losing, 0, swap)
	case mover.Opponent():
		r.Winner, r.Move, r.Winning, r.PV = mover, swap, []board.Move{swap}, []board.Move{swap}
	default:
		r.Unsolved = slices.Insert(r.Unsolved, 0, swap)
	}
	return r
}
