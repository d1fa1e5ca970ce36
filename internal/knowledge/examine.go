package knowledge

import (
	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
)

// Verdict is an analysis in the form that a solver builds on.
//
// A proof is a set of empty cells with which the winner still wins if the loser
// is given all the others. So a move outside the proof of a threat loses.
type Verdict struct {
	// Winner is None if the position needs a search.
	Winner board.Colour
	// Key is the mover's winning move, or NoMove if every move wins.
	Key board.Move
	// Moves are those worth searching, and MustPlay those not known to lose.
	Moves, MustPlay cellset.Set
	// Proof is the winner's. With no winner it is the part of the opponent's
	// that answers every move outside Moves.
	Proof cellset.Set
	// Threats are the opponent's.
	Threats []vc.Connection
}

func (v *Verdict) uniteThreats() {
	for i := range v.Threats {
		v.Proof.Unite(&v.Threats[i].Carrier)
	}
}

// Board returns the position that Examine and Rank read. Analyse replaces it.
func (a *Analyser) Board() *inferior.Board { return a.board }

// Examine analyses the Board, with limits for the mover's connections and for
// the opponent's. It fills in more cells, and the Verdict is for the position
// that results. The next call overwrites it.
func (a *Analyser) Examine(toPlay board.Colour, own, other vc.Limits) *Verdict {
	for !a.examine(toPlay, own, other, nil) {
	}
	return &a.verdict
}

// examine reports false if it has filled in cells and must start again. Unless
// mustPlay is nil, the moves outside it are known to lose.
func (a *Analyser) examine(toPlay board.Colour, own, other vc.Limits, mustPlay *cellset.Set) bool {
	v, b, opponent := &a.verdict, a.board, toPlay.Opponent()
	*v = Verdict{Key: board.NoMove, Threats: v.Threats[:0]}
	b.Settle(board.None)
	if v.Winner = b.Winner(); v.Winner != board.None {
		return true
	}
	empty := a.EmptyCells()
	v.Moves, v.MustPlay = empty, empty
	for _, kill := range b.Kills(opponent) {
		v.Moves.Remove(kill.Victim)
	}
	if mustPlay != nil {
		v.MustPlay.Intersect(mustPlay)
		v.Moves.Intersect(mustPlay)
	} else if a.library != nil {
		if a.recall(toPlay, 0); v.Winner != board.None {
			return true
		}
	}
	if refuted := v.Moves.Empty() && v.MustPlay != empty; other.Steps > 0 && !refuted {
		if captured := a.findThreats(opponent, other); !v.Moves.Empty() && a.fill(captured, opponent) {
			return false
		}
	}
	v.uniteThreats()
	if a.prune(toPlay, &empty); v.Moves.Empty() {
		if v.Winner = opponent; len(v.Threats) == 0 {
			v.Proof = empty
		}
		return true
	}
	if own.Steps > 0 {
		found := a.searchers[toPlay].Search(b, toPlay, own, nil, a.lemmas(toPlay, 0)...)
		if len(found.Threats) == 0 {
			return !a.fill(&found.Captured, toPlay)
		}
		v.Winner, v.Key, v.Proof = toPlay, found.Threats[0].Key, found.Threats[0].Carrier
	}
	return true
}

// findThreats narrows the verdict by the opponent's connections, and returns the
// cells that they capture.
func (a *Analyser) findThreats(opponent board.Colour, limits vc.Limits) *cellset.Set {
	v := &a.verdict
	found := a.searchers[opponent].Search(a.board, opponent, limits, &v.Moves, a.lemmas(opponent, 0)...)
	v.Threats = append(v.Threats, found.Threats...)
	v.MustPlay.Intersect(&found.MustPlay)
	v.Moves.Intersect(&v.MustPlay)
	return &found.Captured
}

// EmptyCells returns those of the Board.
func (a *Analyser) EmptyCells() cellset.Set { return *a.board.Cells(board.None) }

// fill gives captured cells to a colour, and reports whether there were any.
func (a *Analyser) fill(cells *cellset.Set, c board.Colour) bool {
	from := len(a.board.Changes())
	for cell := range cells.All() {
		a.board.Put(cell, c, inferior.Captured)
	}
	a.board.Spread(from, board.None)
	return !cells.Empty()
}

// prune takes vulnerable and dominated moves out of the verdict. A move counts
// as dominating only while it is kept or known to lose, so that no circle of
// moves can prune itself.
func (a *Analyser) prune(toPlay board.Colour, empty *cellset.Set) {
	v, b, opponent := &a.verdict, a.board, toPlay.Opponent()
	last := board.NoMove
	for _, kill := range b.Kills(opponent) {
		if kill.Victim != last && v.MustPlay.Has(kill.Victim) {
			v.Proof.Add(kill.Killer)
			a.drop(kill.Victim, Vulnerable, kill.Killer)
		}
		last = kill.Victim
	}
	if v.Moves.Empty() {
		return
	}
	mark := len(b.Changes())
	for reply := range empty.All() {
		settled := a.try(reply, opponent)
		a.ranker.settles[opponent][reply] = uint8(len(settled))
		for i, change := range settled {
			if change.Reason == inferior.Dead && v.Moves.Has(change.Cell) {
				a.drop(change.Cell, Vulnerable, reply)
				v.Proof.Add(reply)
				addCaptured(&v.Proof, settled[:i], opponent)
			}
		}
		b.Undo(mark)
	}
	dominates := func(move board.Move) bool { return v.Moves.Has(move) || !v.MustPlay.Has(move) }
	for _, kill := range b.Kills(toPlay) {
		if v.Moves.Has(kill.Victim) && dominates(kill.Killer) {
			a.drop(kill.Victim, Dominated, kill.Killer)
		}
	}
	for move := range empty.All() {
		if !dominates(move) {
			continue
		}
		settled := a.try(move, toPlay)
		a.ranker.settles[toPlay][move] = uint8(len(settled))
		for _, change := range settled {
			if v.Moves.Has(change.Cell) {
				a.drop(change.Cell, Dominated, move)
			}
		}
		b.Undo(mark)
	}
}

func (a *Analyser) drop(move board.Move, cause Cause, by board.Move) {
	a.verdict.Moves.Remove(move)
	a.marks[move] = Mark{Cause: cause, By: by}
}

// try adds a stone and returns the cells that it kills or captures.
func (a *Analyser) try(cell board.Move, c board.Colour) []inferior.Change {
	if a.board.Quiet(cell, c) {
		return nil
	}
	mark := len(a.board.Changes())
	a.board.Put(cell, c, inferior.Played)
	a.board.Spread(mark, c)
	return a.board.Changes()[mark+1:]
}
