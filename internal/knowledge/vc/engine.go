package vc

import (
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

type set[W, X cellset.Width] = cellset.Dense[W, X]

// engine is the search at one width of set.
type engine[W, X cellset.Width] struct {
	*layout
	limits Limits
	steps  int
	// cells is the number of empty cells, and nodes that plus the anchors.
	cells, nodes int

	spots  []spot[W, X]
	groups []group[W, X]
	// table has a row of nodes for each anchor. Two anchors share their pair.
	table []*pair[W, X]
	pool  []*pair[W, X]
	used  int
	// andQueue has the pairs with fresh fulls, orQueue those with fresh semis.
	andQueue, orQueue []*pair[W, X]

	// open is the cells of the focus that lie in every threat so far.
	open set[W, X]
	// firstOnly means that one threat will do.
	firstOnly  bool
	threats    []threat[W, X]
	semiLemmas []semiLemma[W, X]

	wires []wire[W, X]
}

// spot is an empty cell.
type spot[W, X cellset.Width] struct {
	near, captures set[W, X]
	// links are its full connections to other empty cells.
	links []link[W, X]
	// anchors are those that have a full connection to it.
	anchors []int16
}

type link[W, X cellset.Width] struct {
	carrier set[W, X]
	to      int
}

// group is an anchor.
type group[W, X cellset.Width] struct {
	// touches is the cells next to it, and reaches those fully connected.
	touches, reaches set[W, X]
	// peers are the anchors that have a connection of either kind to it.
	peers []int16
}

type threat[W, X cellset.Width] struct {
	carrier set[W, X]
	key     int
}

const noKey = -1

func (e *engine[W, X]) run(pos Position, lemmas []Lemma, limits Limits, focus *cellset.Set, result *Result) {
	e.reset(limits, focus)
	e.seed(pos)
	e.assume(lemmas)
	for e.steps > 0 && len(e.andQueue) > 0 {
		for i := 0; i < len(e.andQueue) && e.steps > 0; i++ {
			e.andFulls(e.andQueue[i])
		}
		e.andQueue = e.andQueue[:0]
		if e.firstOnly && len(e.threats) > 0 && !limits.exhaustive {
			break
		}
		for i := 0; i < len(e.orQueue) && e.steps > 0; i++ {
			e.useSemis(e.orQueue[i])
		}
		e.orQueue = e.orQueue[:0]
	}
	e.completeLemmas()
	e.report(result)
}

func (e *engine[W, X]) reset(limits Limits, focus *cellset.Set) {
	for _, p := range e.pool[:e.used] {
		e.table[p.anchor*e.nodes+p.node] = nil
		if p.node >= e.cells {
			e.table[(p.node-e.cells)*e.nodes+e.cells+p.anchor] = nil
		}
	}
	e.limits, e.steps, e.used = limits, limits.Steps, 0
	e.cells, e.nodes = len(e.empties), len(e.empties)+e.anchors
	e.table = atLeast(e.table, e.anchors*e.nodes)
	e.spots, e.groups = atLeast(e.spots, e.cells), atLeast(e.groups, e.anchors)
	e.andQueue, e.orQueue, e.threats = e.andQueue[:0], e.orQueue[:0], e.threats[:0]
	for i := range e.groups[:e.anchors] {
		e.groups[i] = group[W, X]{peers: e.groups[i].peers[:0]}
	}
	e.open, e.firstOnly = set[W, X]{}, focus == nil
	for v, cell := range e.empties {
		if focus == nil || focus.Has(cell) {
			e.open = e.open.With(v)
		}
	}
}

func atLeast[T any](s []T, n int) []T {
	if len(s) < n {
		s = append(s, make([]T, n-len(s))...)
	}
	return s
}

// seed enters the connections that need no rule: neighbours and bridges.
func (e *engine[W, X]) seed(pos Position) {
	var none set[W, X]
	for side, cells := range e.sides[e.colour] {
		for _, cell := range cells {
			if v := int(e.node[cell]); v >= 0 && v < e.cells {
				e.groups[side].touches = e.groups[side].touches.With(v)
			}
		}
	}
	for v, cell := range e.empties {
		s := &e.spots[v]
		s.near, s.captures, s.links, s.anchors = none, none, s.links[:0], s.anchors[:0]
		for _, captured := range pos.Captures(cell, e.colour) {
			s.captures = s.captures.With(int(e.node[captured]))
		}
		around := &e.around[cell]
		for d, near := range around {
			if !near.IsCell() || e.node[near] < 0 {
				continue
			}
			w := int(e.node[near])
			if w >= e.cells {
				g := &e.groups[w-e.cells]
				g.touches = g.touches.With(v)
				continue
			}
			s.near, s.links = s.near.With(w), append(s.links, link[W, X]{none, w})
			next := (d + 1) % 6
			if other, far := around[next], e.around[near][next]; e.isEmpty(other) && e.isEmpty(far) {
				s.links = append(s.links, link[W, X]{none.With(w).With(int(e.node[other])), int(e.node[far])})
			}
		}
	}
	for a := range e.anchors {
		for rest := e.groups[a].touches; !rest.Empty(); {
			var v int
			v, rest = rest.Pop()
			e.keepFull(e.newPair(a, v), none)
		}
	}
}

func (e *engine[W, X]) isEmpty(cell board.Move) bool {
	return cell.IsCell() && uint(e.node[cell]) < uint(e.cells)
}

// addThreat records a connection between the two sides.
func (e *engine[W, X]) addThreat(carrier set[W, X], key int) {
	switch {
	case e.firstOnly:
		if len(e.threats) == 0 || carrier.Size() < e.threats[0].carrier.Size() {
			e.threats = append(e.threats[:0], threat[W, X]{carrier, key})
		}
	case key == noKey:
		e.threats, e.steps = append(e.threats[:0], threat[W, X]{carrier, key}), 0
		e.open = set[W, X]{}
	case !e.open.Within(carrier):
		e.threats = append(e.threats, threat[W, X]{carrier, key})
		if e.open = e.open.And(carrier); e.open.Empty() {
			e.steps = 0
		}
	}
}

// report leaves out the threats that add nothing, to keep proofs small.
func (e *engine[W, X]) report(result *Result) {
	all := e.open.Below(e.cells)
	common := func(skip int) set[W, X] {
		cells := all
		for i, t := range e.threats {
			if i != skip {
				cells = cells.And(t.carrier)
			}
		}
		return cells
	}
	must := common(-1)
	for i := len(e.threats) - 1; i >= 0 && len(e.threats) > 1; i-- {
		if common(i).Within(must) {
			e.threats = slices.Delete(e.threats, i, i+1)
		}
	}
	for _, t := range e.threats {
		c := Connection{Key: board.NoMove, Carrier: e.toCells(t.carrier)}
		if t.key == noKey {
			must = set[W, X]{}
		} else {
			c.Key = e.empties[t.key]
		}
		result.Threats = append(result.Threats, c)
	}
	result.MustPlay, result.Captured = e.toCells(must), e.toCells(e.captured())
}

// captured returns the carriers that join two anchors and nothing more.
func (e *engine[W, X]) captured() (cells set[W, X]) {
	for _, p := range e.pool[:e.used] {
		if p.node < e.cells {
			continue
		}
		for _, c := range p.fulls.all() {
			if !c.Meets(cells) && e.enclosed(c, p.anchor, p.node-e.cells) {
				cells = cells.Or(c)
			}
		}
	}
	return cells
}

// enclosed reports whether stones on the cells of c would reach only what
// anchors a and b reach already.
func (e *engine[W, X]) enclosed(c set[W, X], a, b int) bool {
	inside := c.Or(e.groups[a].touches).Or(e.groups[b].touches)
	for rest := c; !rest.Empty(); {
		var v int
		if v, rest = rest.Pop(); !e.spots[v].near.Within(inside) {
			return false
		}
	}
	for other := range e.anchors {
		touches := e.groups[other].touches
		if other != a && other != b && touches.Meets(c) && (other < sideAnchors || !touches.Within(inside)) {
			return false
		}
	}
	return true
}

func (e *engine[W, X]) toCells(s set[W, X]) (cells cellset.Set) {
	for !s.Empty() {
		var v int
		v, s = s.Pop()
		cells.Add(e.empties[v])
	}
	return cells
}

func (e *engine[W, X]) smallest(anchor, node int) (carrier cellset.Set, found bool) {
	p := e.table[anchor*e.nodes+node]
	if p == nil || p.fulls.n == 0 {
		return carrier, node == e.cells+anchor && anchor < sideAnchors
	}
	return e.toCells(slices.MinFunc(p.fulls.all(), func(a, b set[W, X]) int { return a.Size() - b.Size() })), true
}
