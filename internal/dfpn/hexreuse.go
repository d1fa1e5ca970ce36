package dfpn

import (
	"cmp"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// This file makes one proof serve for more than the move that it refutes.

func (g *hexGame) recall(n *node) {
	after := n.recalled
	if n.recalled = g.library.Update(); n.recalled == after {
		return
	}
	var moves cellset.Set
	for _, c := range n.moves {
		moves.Add(c.move)
	}
	if v := g.analyser.Recall(g.toPlay, &moves, after); v.Winner == g.toPlay {
		n.numbers, n.best, n.proof = won, v.Key, v.Proof
	} else if len(v.Threats) > 0 {
		n.proof.Unite(&v.Proof)
		n.narrow(&v.MustPlay)
	}
}

// tighten also puts off the moves that lose, or are mere probes, when the mover
// is confined to the proof so far. If the other moves lose too, these will
// probably need no search. A mover who is likely to win may need them, though.
func (g *hexGame) tighten(n *node) {
	if g.recall(n); n.solved() {
		return
	}
	n.narrowed = false
	v := g.analyser.Confine(g.toPlay, &n.proof, &n.mustPlay)
	if v.Winner == g.toPlay.Opponent() {
		n.numbers = lost
		return
	}
	if !n.looksLost {
		return
	}
	delay := func(c choice) int {
		if v.MustPlay.Has(c.move) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(n.moves, func(a, b choice) int { return cmp.Or(delay(a)-delay(b), cmp.Compare(a.cost, b.cost)) })
	n.urgent = uint16(max(slices.IndexFunc(n.moves, func(c choice) bool { return delay(c) > 0 }), 0))
}

// remember makes a precedent of a node that has just been solved.
func (g *hexGame) remember(n *node) {
	const costlyWork = 30
	key := board.NoMove
	if n.numbers == won {
		// Shrinking may have given the key to the loser, if it had an answer to it.
		if key = n.best; !key.IsCell() || !n.proof.Has(key) {
			return
		}
	}
	g.library.Add(g.board, g.winner(n.numbers == won), key, n.proof, n.work >= costlyWork)
}

// latelyWeight is added to the score of a move that has always won of late.
const latelyWeight = 5

// noteWin moves up, in the positions to come, a move that has won.
func (g *hexGame) noteWin(n *node) {
	const pace = 0.1
	const floor = 1e-9 // keeps the shares out of the slow, subnormal range
	if n.numbers != won || !n.best.IsCell() {
		return
	}
	shares := g.lately[g.toPlay]
	for cell, stone := range g.board.Stones() {
		if stone == board.None {
			shares[cell] = float32(shares[cell]*(1-pace)) + floor
		}
	}
	shares[n.best] += pace
}
