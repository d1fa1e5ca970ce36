package knowledge

import (
	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
)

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
	b := a.board
	mark := len(b.Changes())
	a.concede(proof, winner.Opponent())
	given := len(b.Changes())
	b.Spread(mark, winner.Opponent())
	for _, change := range b.Changes()[given:] {
		proof.Remove(change.Cell)
	}
	b.Undo(mark)
}

// concede gives a colour every empty cell outside a proof.
func (a *Analyser) concede(proof *cellset.Set, c board.Colour) {
	outside := a.EmptyCells()
	outside.Subtract(proof)
	for cell := range outside.All() {
		a.board.Put(cell, c, inferior.Played)
	}
}

// confinedLimits are small, since a solver confines a node after each refutation.
var confinedLimits = vc.Limits{Fulls: 2, Semis: 8, Steps: 10_000}

// Confine examines the Board as if the mover had every empty cell outside proof,
// which so far refutes the moves outside mustPlay. Confined like that, the
// opponent's bridges and templates are often cut off from the main fight, and so
// captured: a probe into one needs no search.
//
// If the Verdict's winner is the opponent, then the mover loses the real position
// too, and the proof is complete. The Board is left as it was.
func (a *Analyser) Confine(toPlay board.Colour, proof, mustPlay *cellset.Set) *Verdict {
	mark := len(a.board.Changes())
	a.concede(proof, toPlay)
	a.board.Spread(mark, board.None)
	for !a.examine(toPlay, vc.Limits{}, confinedLimits, mustPlay) {
	}
	a.board.Undo(mark)
	return &a.verdict
}

// Proof returns the winner's in the position that Analyse was last given.
func (a *Analyser) Proof() cellset.Set {
	proof := a.verdict.Proof
	a.Lift(&proof, a.verdict.Winner, 0)
	return proof
}
