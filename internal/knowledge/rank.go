package knowledge

import (
	"cmp"
	"slices"

	"hexane/board"
)

type ranker struct{}

// Rank scores the moves of the last Verdict, by cell; more is better.
func (a *Analyser) Rank(toPlay board.Colour, scores []float32) {
	a.circuit.solve(a.board.Stones(), board.Black)
	a.circuit.solve(a.board.Stones(), board.White)
	for cell := range a.verdict.Moves.All() {
		scores[cell] = a.circuit.flow[board.Black][cell] + a.circuit.flow[board.White][cell]
	}
}

// SortMoves puts the moves with the highest scores, by cell, first.
func SortMoves(moves []board.Move, scores []float32) {
	slices.SortFunc(moves, func(a, b board.Move) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}
