package knowledge

import (
	"hexane/board"
	"hexane/internal/cellset"
	"hexane/internal/inferior"
	"hexane/internal/vc"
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

// Connections returns a colour's connections as Examine left them.
func (a *Analyser) Connections(c board.Colour) *vc.Searcher { return a.searchers[c] }

// Examine analyses the Board, with limits for the mover's connections and for
// the opponent's. The next call overwrites the Verdict.
func (a *Analyser) Examine(toPlay board.Colour, own, other vc.Limits) *Verdict {
	v, b, opponent := &a.verdict, a.board, toPlay.Opponent()
	*v = Verdict{Key: board.NoMove}
	if a.searchers[toPlay].Joined(b.Stones(), toPlay) {
		v.Winner = toPlay
		return v
	}
	var empty cellset.Set
	for cell, stone := range b.Stones() {
		if cell := board.Move(cell); stone == board.None {
			empty.Add(cell)
			if !b.Killer(cell, opponent).IsCell() {
				v.Moves.Add(cell)
			}
		}
	}
	mustPlay := empty
	if other.Steps > 0 {
		found := a.searchers[opponent].Search(b, opponent, other, &v.Moves)
		v.Threats, mustPlay = found.Threats, found.MustPlay
	} else if a.searchers[opponent].Joined(b.Stones(), opponent) {
		v.Winner = opponent
		return v
	}
	for i := range v.Threats {
		v.Proof.Unite(&v.Threats[i].Carrier)
	}
	a.prune(toPlay, &empty, &mustPlay)
	if v.Moves == (cellset.Set{}) {
		if v.Winner = opponent; len(v.Threats) == 0 {
			v.Proof = empty
		}
		return v
	}
	if own.Steps > 0 {
		if wins := a.searchers[toPlay].Search(b, toPlay, own, nil).Threats; len(wins) > 0 {
			v.Winner, v.Key, v.Proof = toPlay, wins[0].Key, wins[0].Carrier
		}
	}
	return v
}

// prune leaves in the verdict the moves of the must-play region that are
// neither vulnerable nor dominated. A move counts as dominating only while it
// is kept or known to lose, so that no circle of moves can prune itself.
func (a *Analyser) prune(toPlay board.Colour, empty, mustPlay *cellset.Set) {
	v, b, opponent := &a.verdict, a.board, toPlay.Opponent()
	v.Moves.Intersect(mustPlay)
	for cell := range mustPlay.All() {
		if !v.Moves.Has(cell) {
			v.Proof.Add(b.Killer(cell, opponent))
		}
	}
	if v.Moves == (cellset.Set{}) {
		return
	}
	mark := len(b.Changes())
	for reply := range empty.All() {
		settled := a.try(reply, opponent)
		for i, change := range settled {
			if change.Reason == inferior.Dead && v.Moves.Has(change.Cell) {
				v.Moves.Remove(change.Cell)
				v.Proof.Add(reply)
				addCaptured(&v.Proof, settled[:i], opponent)
			}
		}
		b.Undo(mark)
	}
	for move := range empty.All() {
		if mustPlay.Has(move) && !v.Moves.Has(move) {
			continue
		}
		for _, change := range a.try(move, toPlay) {
			v.Moves.Remove(change.Cell)
		}
		b.Undo(mark)
	}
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
