package vc

import (
	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// End is a cell, or if it is negative a side.
type End board.Move

// SideEnd returns a colour's first side for 0, and its second for 1.
func SideEnd(side int) End { return End(-1 - side) }

// Lemma is a connection that was proved elsewhere, for a search to build on. An
// end that is a cell holds a stone of the colour, or is the key.
type Lemma struct {
	Connection
	Ends [2]End
}

// semiLemma is one between two anchors, with a key.
type semiLemma[W, X cellset.Width] struct {
	threat[W, X]
	a, b int
}

func (e *engine[W, X]) endNode(end End) int {
	if end < 0 {
		return e.cells + int(-1-end)
	}
	return int(e.node[end])
}

// assume enters the lemmas.
func (e *engine[W, X]) assume(lemmas []Lemma) {
	e.semiLemmas = e.semiLemmas[:0]
	for i := range lemmas {
		l := &lemmas[i]
		first, second := e.endNode(l.Ends[0]), e.endNode(l.Ends[1])
		a, node := max(first, second)-e.cells, min(first, second)
		if first == second {
			continue
		}
		var c set[W, X]
		for cell := range l.Carrier.All() {
			if v := int(e.node[cell]); v != node {
				c = c.With(v)
			}
		}
		switch b := node - e.cells; {
		case c.Empty():
		case b < 0:
			e.addFull(a, node, c)
		case l.Key.IsCell():
			e.semiLemmas = append(e.semiLemmas, semiLemma[W, X]{threat[W, X]{c, int(e.node[l.Key])}, a, b})
			if !areSides(a, b) {
				e.addSemi(a, node, c)
			}
		case areSides(a, b):
			e.addThreat(c, noKey)
		default:
			e.addFull(a, node, c)
		}
	}
}

// completeLemmas makes a threat of each semi lemma whose ends are fully connected
// to the sides. The rules find threats only where two full connections meet at a key.
func (e *engine[W, X]) completeLemmas() {
	var none [1]set[W, X]
	toSide := func(anchor, side int) []set[W, X] {
		if anchor == side {
			return none[:]
		}
		if p := e.table[side*e.nodes+e.cells+anchor]; p != nil {
			return p.fulls.all()
		}
		return nil
	}
	for _, l := range e.semiLemmas {
		for side := range sideAnchors {
			for _, c := range toSide(l.a, side) {
				for _, d := range toSide(l.b, 1-side) {
					if !c.Meets(d) && !l.carrier.Meets(c.Or(d)) {
						e.addThreat(l.carrier.Or(c).Or(d), l.key)
					}
				}
			}
		}
	}
}
