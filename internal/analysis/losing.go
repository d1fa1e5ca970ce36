package analysis

import (
	"cmp"
	"slices"

	"hexane/board"
)

// Span is the part of a game within which it was lost.
type Span struct {
	Loser board.Colour
	// The loser was ahead after move From, and had lost for good after move To.
	From, To int
	// Proven means that both are proven.
	Proven bool
}

func (r *Review) findProvenEnding() {
	last, same := r.Moves[len(r.Moves)-1], true
	for _, m := range slices.Backward(r.Moves) {
		if m.Proven == board.None {
			return
		}
		r.ProvenFrom = m.Number
		if same = same && m.Proven == last.Proven && !r.tradesLater(m); same {
			r.LostBy = m.Number
		}
	}
}

// tradesLater reports whether a move's values name colours that the players go on to trade.
func (r *Review) tradesLater(m Move) bool {
	return m.After.Traded() != r.Final.Traded() && !m.After.InContract()
}

// WinrateOf returns the win rate after a move of the player who ends the game with a colour.
func (r *Review) WinrateOf(player board.Colour, m Move) float64 {
	if (player == board.Black) != r.tradesLater(m) {
		return m.BlackWinrate
	}
	return 1 - m.BlackWinrate
}

// loser returns who lost, or is far behind at the end of an unfinished game, or None.
func (r *Review) loser() board.Colour {
	switch {
	case !r.Complete || len(r.Moves) == 0:
		return board.None
	case r.Winner != board.None:
		return r.Winner.Opponent()
	case r.Moves[len(r.Moves)-1].BlackWinrate >= clearLead:
		return board.White
	case r.Moves[len(r.Moves)-1].BlackWinrate <= 1-clearLead:
		return board.Black
	}
	return board.None
}

// findLosingMove names the loser's last marked move in a game that was still open,
// if it left them far behind and they were never ahead again.
func (r *Review) findLosingMove(turns []turn) {
	loser, lostSince := r.loser(), true
	for i, t := range slices.Backward(turns) {
		m := &r.Moves[i]
		if loser == board.None || r.WinrateOf(loser, *m) >= 0.5 {
			return
		}
		lostSince = lostSince && t.after.proven
		if r.finalColour(t.Before) == loser && m.Verdict.Marked() && m.BestWinrate >= 0.5-t.margin/2 {
			if m.Winrate < 1-clearLead {
				r.Losing, r.LosingProven = m, lostSince && t.before.solved()
			}
			return
		}
	}
}

// Span returns where a game turned in which no losing move stands out, or nil. It
// runs from the loser's last lead, a clear one if they had any, to where they fell
// far behind for good.
func (r *Review) Span() *Span {
	loser := r.loser()
	if loser == board.None || r.Losing != nil {
		return nil
	}
	lastWith := func(least float64) (number int) {
		for _, m := range r.Moves {
			if r.WinrateOf(loser, m) >= least {
				number = m.Number
			}
		}
		return number
	}
	from, to := cmp.Or(lastWith(clearLead), lastWith(0.5)), lastWith(1-clearLead)+1
	switch {
	case from == 0 || to > len(r.Moves):
		return nil
	case r.Moves[from-1].Proven != board.None && r.LostBy > from:
		return &Span{loser, from, r.LostBy, true}
	}
	return &Span{loser, from, to, false}
}
