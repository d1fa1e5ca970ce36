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
	// Moves are those worth searching.
	Moves cellset.Set
	// Proof is the winner's. With no winner it is the part of the opponent's
	// that answers every move outside Moves.
	Proof cellset.Set
	// Threats are the opponent's.
	Threats []vc.Connection
}

// Board returns the position that Examine and Rank read. Analyse replaces it.
func (a *Analyser) Board() *inferior.Board { return a.board }

// Examine analyses the Board, with limits for the mover's connections and for
// the opponent's. It fills in more cells, and the Verdict is for the position
// that results. The next call overwrites it.
func (a *Analyser) Examine(toPlay board.Colour, own, other vc.Limits) *Verdict {
	for !a.examine(toPlay, own, other) {
	}
	return &a.verdict
}

// examine reports false if it has filled in cells and must start again.
func (a *Analyser) examine(toPlay board.Colour, own, other vc.Limits) bool {
	v, b, opponent := &a.verdict, a.board, toPlay.Opponent()
	*v = Verdict{Key: board.NoMove}
	b.Settle(board.None)
	if v.Winner = b.Winner(); v.Winner != board.None {
		return true
	}
	empty := a.EmptyCells()
	v.Moves = empty
	for _, kill := range b.Kills(opponent) {
		v.Moves.Remove(kill.Victim)
	}
	mustPlay := &empty
	if other.Steps > 0 {
		found := a.searchers[opponent].Search(b, opponent, other, &v.Moves)
		v.Threats, mustPlay = found.Threats, &found.MustPlay
		if v.Moves.Intersect(mustPlay); !v.Moves.Empty() && a.fill(&found.Captured, opponent) {
			return false
		}
	}
	for i := range v.Threats {
		v.Proof.Unite(&v.Threats[i].Carrier)
	}
	if a.prune(toPlay, &empty, mustPlay); v.Moves.Empty() {
		if v.Winner = opponent; len(v.Threats) == 0 {
			v.Proof = empty
		}
		return true
	}
	if own.Steps > 0 {
		found := a.searchers[toPlay].Search(b, toPlay, own, nil)
		if len(found.Threats) == 0 {
			return !a.fill(&found.Captured, toPlay)
		}
		v.Winner, v.Key, v.Proof = toPlay, found.Threats[0].Key, found.Threats[0].Carrier
	}
	return true
}

// EmptyCells returns those of the Board.
func (a *Analyser) EmptyCells() (empty cellset.Set) {
	for cell, stone := range a.board.Stones() {
		if stone == board.None {
			empty.Add(board.Move(cell))
		}
	}
	return empty
}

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
func (a *Analyser) prune(toPlay board.Colour, empty, mustPlay *cellset.Set) {
	v, b, opponent := &a.verdict, a.board, toPlay.Opponent()
	last := board.NoMove
	for _, kill := range b.Kills(opponent) {
		if kill.Victim != last && mustPlay.Has(kill.Victim) {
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
	dominates := func(move board.Move) bool { return v.Moves.Has(move) || !mustPlay.Has(move) }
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
	mark := len(a.board.Changes())
	a.board.Put(cell, c, inferior.Played)
	a.board.Spread(mark, c)
	return a.board.Changes()[mark+1:]
}

func addCaptured(proof *cellset.Set, changes []inferior.Change, c board.Colour) {
	for _, change := range changes {
		if change.Colour == c && change.Reason != inferior.Dead {
			proof.Add(change.Cell)
		}
	}
}

// Lift turns a proof for the Board into one for the position before the changes
// from an index on.
func (a *Analyser) Lift(proof *cellset.Set, winner board.Colour, from int) {
	addCaptured(proof, a.board.Changes()[from:], winner)
}

// Shrink drops from a proof for the Board the cells that are dead, or captured
// by the loser, once the loser has every cell outside it.
func (a *Analyser) Shrink(proof *cellset.Set, winner board.Colour) {
	b, loser := a.board, winner.Opponent()
	mark := len(b.Changes())
	for cell, stone := range b.Stones() {
		if stone == board.None && !proof.Has(board.Move(cell)) {
			b.Put(board.Move(cell), loser, inferior.Played)
		}
	}
	given := len(b.Changes())
	b.Spread(mark, loser)
	for _, change := range b.Changes()[given:] {
		proof.Remove(change.Cell)
	}
	b.Undo(mark)
}
