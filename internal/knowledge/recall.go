package knowledge

import (
	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/precedent"
	"hexane/internal/knowledge/vc"
)

// Consult has Examine and Recall apply a library's proofs. The results of Analyse
// then depend on the library too.
func (a *Analyser) Consult(library *precedent.Library) { a.library = library }

// lemmas returns the library's that hold for a colour, after a serial number.
func (a *Analyser) lemmas(c board.Colour, after uint32) []vc.Lemma {
	if a.library == nil {
		return nil
	}
	return a.library.Lemmas(a.board, c, after)
}

// Recall applies only the library's proofs after a serial number, to a Board that
// was examined before and has some moves left to search.
func (a *Analyser) Recall(toPlay board.Colour, moves *cellset.Set, after uint32) *Verdict {
	v := &a.verdict
	*v = Verdict{Key: board.NoMove, Moves: *moves, MustPlay: a.EmptyCells(), Threats: v.Threats[:0]}
	if a.recall(toPlay, after); v.Winner != board.None {
		return v
	}
	if opponent := toPlay.Opponent(); !v.Moves.Empty() && len(a.lemmas(opponent, after)) > 0 {
		a.findThreats(opponent, OpponentLimits)
	}
	v.uniteThreats()
	return v
}

// recall gives the verdict a winner if one of the mover's proofs holds. Otherwise
// the opponent's become its threats.
func (a *Analyser) recall(toPlay board.Colour, after uint32) {
	v := &a.verdict
	for _, win := range a.library.Match(a.board, toPlay, after) {
		for cell := range win.Carrier.All() {
			if win.Key == board.NoMove {
				win.Key = cell // any move wins, but one inside the carrier gets on with it
			}
		}
		if win.Key.IsCell() && (v.Winner == board.None || win.Carrier.Len() < v.Proof.Len()) {
			v.Winner, v.Key, v.Proof = toPlay, win.Key, win.Carrier
		}
	}
	if v.Winner != board.None {
		return
	}
	threats := a.library.Match(a.board, toPlay.Opponent(), after)
	for threat := narrowest(threats, &v.Moves); threat != nil; threat = narrowest(threats, &v.Moves) {
		v.Threats, v.MustPlay = append(v.Threats, *threat), answers(threat, v.MustPlay)
		v.Moves.Intersect(&v.MustPlay)
	}
}

// narrowest returns the threat that the fewest of some moves answer, or nil if
// they all answer every threat. Taking that first keeps the proof small.
func narrowest(threats []vc.Connection, moves *cellset.Set) (best *vc.Connection) {
	least := moves.Len()
	for i := range threats {
		t := &threats[i]
		left := answers(t, *moves)
		if n := left.Len(); n < least || n == least && best != nil && t.Carrier.Len() < best.Carrier.Len() {
			best, least = t, n
		}
	}
	return best
}

// answers returns those of some moves that might stop a connection from winning.
func answers(threat *vc.Connection, moves cellset.Set) cellset.Set {
	if threat.Key == board.NoMove {
		return cellset.Set{}
	}
	moves.Intersect(&threat.Carrier)
	return moves
}
