package vc

import "hexane/internal/knowledge/cellset"

// Traits describe an empty cell's part in one colour's game, for ranking moves.
// Currents come from Shannon's model, in which connections are resistors between
// the two sides, and are shares of the whole current.
type Traits struct {
	// Flow is the current through the cell, and Volts runs from 0 to 1.
	Flow, Volts float32
	// InFull and InSemi are the currents through connections between anchors
	// that cannot do without the cell.
	InFull, InSemi float32
	// Spread is the widest gap in voltage between anchors fully connected to it.
	Spread float32
	// Onward sums the gaps in voltage across its bridges to empty cells.
	Onward float32
	// Sides has the tie to each side.
	Sides [2]Tie
	// Groups counts the groups that have each kind of tie to it.
	Groups [Touching + 1]uint8
}

// Tie is how firmly two ends are connected.
type Tie uint8

// The ties, weakest first.
const (
	Loose Tie = iota
	Semi
	Full
	Touching
)

// wire is a resistor from an anchor to a node.
type wire[W, X cellset.Width] struct {
	*pair[W, X]
	tie         Tie
	conductance float32
}

// Conductances by tie, given that two empty neighbours have 1.
var (
	toCell   = [...]float32{Semi: 0, Full: 0.8, Touching: 2}
	toAnchor = [...]float32{Semi: 1, Full: 10}
)

// Traits fills in the traits of the empty cells, by cell, from the last search,
// and returns the whole current. That search must not have ended Joined.
func (s *Searcher) Traits(traits []Traits) float32 { return s.last.traits(&s.network, traits) }

func (e *engine[W, X]) traits(n *network, traits []Traits) float32 {
	e.wire(n)
	n.solve()
	volts := func(node int) float32 {
		switch {
		case node < e.cells:
			return n.volts[node]
		case node < e.cells+sideAnchors:
			return float32(node - e.cells)
		}
		return n.volts[node-sideAnchors]
	}
	total := float32(1e-3)
	for _, w := range e.wires {
		if w.anchor == 0 {
			total += float32(w.conductance * volts(w.node))
		} else if w.node == e.cells {
			total += float32(w.conductance * volts(e.cells+w.anchor))
		}
	}
	share := 1 / total
	for v, cell := range e.empties {
		s, own := &e.spots[v], n.volts[v]
		var flow, onward, low, high float32 = 0, 0, 1, 0
		for _, l := range s.links {
			if l.carrier.Empty() {
				flow += abs(own - n.volts[l.to])
			} else {
				onward += abs(own - n.volts[l.to])
			}
		}
		for _, a := range s.anchors {
			if x := volts(e.cells + int(a)); len(s.anchors) > 1 {
				low, high = min(low, x), max(high, x)
			}
		}
		traits[cell] = Traits{Flow: flow * share / 2, Volts: own, Onward: onward, Spread: max(high-low, 0)}
	}
	for _, w := range e.wires {
		current := float32(w.conductance * share * abs(volts(e.cells+w.anchor)-volts(w.node)))
		if w.node < e.cells {
			t := &traits[e.empties[w.node]]
			if t.Flow += float32(current / 2); w.anchor < sideAnchors {
				t.Sides[w.anchor] = w.tie
			} else {
				t.Groups[w.tie]++
			}
			continue
		}
		needed := w.fulls.common
		if w.tie == Semi {
			needed = w.semis.common
		}
		for !needed.Empty() {
			var v int
			if v, needed = needed.Pop(); w.tie == Semi {
				traits[e.empties[v]].InSemi += current
			} else {
				traits[e.empties[v]].InFull += current
			}
		}
	}
	return total
}

// wire turns the connections into resistors. The network has no nodes for the
// sides, which are its terminals.
func (e *engine[W, X]) wire(n *network) {
	n.reset(e.nodes-sideAnchors, e.cells)
	for v := range e.cells {
		for _, l := range e.spots[v].links {
			if l.to > v && l.carrier.Empty() {
				n.join(v, l.to, 1)
			}
		}
	}
	e.wires = e.wires[:0]
	for _, p := range e.pool[:e.used] {
		w := wire[W, X]{pair: p, tie: Semi}
		if p.fulls.n > 0 {
			if w.tie = Full; p.fulls.carriers[0].Empty() {
				w.tie = Touching
			}
		}
		anchor, node := p.anchor, p.node
		if other := node - e.cells; other < 0 {
			w.conductance = toCell[w.tie]
		} else {
			w.conductance = toAnchor[w.tie]
			anchor, node = min(anchor, other), e.cells+max(anchor, other)-sideAnchors
		}
		if e.wires = append(e.wires, w); anchor < sideAnchors {
			n.ground(node, w.conductance, float32(anchor))
		} else {
			n.join(e.cells+anchor-sideAnchors, node, w.conductance)
		}
	}
}
