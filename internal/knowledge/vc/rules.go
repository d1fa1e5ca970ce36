package vc

import "math/bits"

// mostDetour is the largest carrier that extends a semi connection through a
// group. Larger ones find next to nothing more.
const mostDetour = 4

// andFulls applies the AND rule to each fresh full connection of a pair.
func (e *engine[W, X]) andFulls(p *pair[W, X]) {
	for p.fulls.fresh != 0 {
		c := p.fulls.carriers[bits.TrailingZeros32(p.fulls.fresh)]
		p.fulls.fresh &= p.fulls.fresh - 1
		if e.open.Within(c) && !e.firstOnly {
			continue
		}
		if other := p.node - e.cells; other >= 0 {
			e.throughGroup(p.anchor, other, c)
			e.throughGroup(other, p.anchor, c)
		} else {
			e.throughCell(p.anchor, p.node, c)
			e.backThroughGroup(p.anchor, p.node, c)
		}
	}
}

// throughCell extends a full connection from anchor a to cell v into semi
// connections with v as their key.
func (e *engine[W, X]) throughCell(a, v int, c set[W, X]) {
	s := &e.spots[v]
	keyed, skip := c.With(v), c.Or(e.groups[a].touches)
	// Two carriers may share cells that the key captures.
	firm := c.Minus(s.captures)
	for _, l := range s.links {
		switch {
		case skip.Has(l.to):
		case !l.carrier.Meets(c):
			e.addSemi(a, l.to, keyed.Or(l.carrier))
		case !l.carrier.Meets(firm) && !s.captures.Has(l.to):
			e.addSemi(a, l.to, keyed.Or(l.carrier).Or(s.captures))
		}
	}
	for _, other := range s.anchors {
		b := int(other)
		if b == a {
			continue
		}
		fulls := &e.table[b*e.nodes+v].fulls
		for i, d := range fulls.carriers[:fulls.n] {
			if d.Meets(firm) || fulls.fresh>>i&1 != 0 {
				continue
			}
			carrier := keyed.Or(d)
			if d.Meets(c) {
				carrier = carrier.Or(s.captures)
			}
			if areSides(a, b) {
				e.addThreat(carrier, v)
			} else {
				e.addSemi(a, e.cells+b, carrier)
			}
		}
	}
}

// backThroughGroup extends a full connection from group g to cell v to the
// anchors that are connected to g.
func (e *engine[W, X]) backThroughGroup(g, v int, c set[W, X]) {
	if g < sideAnchors {
		return
	}
	needed := c.With(v)
	for _, peer := range e.groups[g].peers {
		a := int(peer)
		if e.groups[a].touches.Has(v) {
			continue
		}
		p := e.table[a*e.nodes+e.cells+g]
		for i, d := range p.fulls.carriers[:p.fulls.n] {
			if !d.Meets(needed) && p.fulls.fresh>>i&1 == 0 {
				e.addFull(a, v, c.Or(d))
			}
		}
		if c.Size() > mostDetour {
			continue
		}
		for i, d := range p.semis.carriers[:p.semis.n] {
			if !d.Meets(needed) && p.semis.fresh>>i&1 == 0 {
				e.addSemi(a, v, c.Or(d))
			}
		}
	}
}

// throughGroup extends a full connection from anchor a to group g to all that
// g is fully connected to.
func (e *engine[W, X]) throughGroup(a, g int, c set[W, X]) {
	if g < sideAnchors {
		return
	}
	row := e.table[g*e.nodes:]
	e.toCellsOf(a, g, c, Full)
	for _, peer := range e.groups[g].peers {
		b := int(peer)
		if b == a {
			continue
		}
		fulls := &row[e.cells+b].fulls
		for i, d := range fulls.carriers[:fulls.n] {
			switch {
			case d.Meets(c) || fulls.fresh>>i&1 != 0:
			case areSides(a, b):
				e.addThreat(c.Or(d), noKey)
			default:
				e.addFull(a, e.cells+b, c.Or(d))
			}
		}
	}
}

// useSemis applies both rules to the fresh semi connections of a pair.
func (e *engine[W, X]) useSemis(p *pair[W, X]) {
	if p.semis.fresh == 0 {
		return
	}
	e.useOr(p)
	fresh := p.semis.fresh
	p.semis.fresh = 0
	if other := p.node - e.cells; other >= 0 {
		for ; fresh != 0; fresh &= fresh - 1 {
			c := p.semis.carriers[bits.TrailingZeros32(fresh)]
			e.toCellsOf(p.anchor, other, c, Semi)
			e.toCellsOf(other, p.anchor, c, Semi)
		}
	}
}

// toCellsOf extends a connection from anchor a to group g, of either kind, to
// the cells that g is fully connected to. With a semi it stands in for the
// connections between two empty cells by way of g, which are not kept.
func (e *engine[W, X]) toCellsOf(a, g int, c set[W, X], kind Tie) {
	if g < sideAnchors {
		return
	}
	row := e.table[g*e.nodes:]
	for rest := e.groups[g].reaches.Minus(c).Minus(e.groups[a].touches); !rest.Empty(); {
		var v int
		v, rest = rest.Pop()
		fulls := &row[v].fulls
		for i, d := range fulls.all() {
			switch {
			case d.Meets(c) || fulls.fresh>>i&1 != 0:
			case kind == Full:
				e.addFull(a, v, c.Or(d))
			case d.Size() <= mostDetour:
				e.addSemi(a, v, c.Or(d))
			}
		}
	}
}

// useOr applies the OR rule. Rather than try every subset of the semis, it looks
// for one full connection, and then for one that avoids each cell which all the
// fulls so far need.
func (e *engine[W, X]) useOr(p *pair[W, X]) {
	var none, free set[W, X]
	if p.node < e.cells {
		free = e.spots[p.node].captures
	}
	if !p.semis.common.Within(free) {
		return
	}
	if p.fulls.n == 0 && !e.orAvoiding(p, free, none) {
		return
	}
	// Only a fresh semi can avoid a cell that could not be avoided before.
	stale := p.fulls.common
	for fresh := p.semis.fresh; fresh != 0; fresh &= fresh - 1 {
		stale = stale.And(p.semis.carriers[bits.TrailingZeros32(fresh)])
	}
	for rest := p.fulls.common.Minus(stale); !rest.Empty(); rest = rest.And(p.fulls.common) {
		var v int
		v, rest = rest.Pop()
		e.orAvoiding(p, free, none.With(v))
	}
}

// orAvoiding adds a full connection that misses the cells of avoid, if it can.
// The semis may share the cells of free, which their end has captured.
func (e *engine[W, X]) orAvoiding(p *pair[W, X], free, avoid set[W, X]) bool {
	var usable uint32
	common := avoid.Below(e.cells)
	for i, c := range p.semis.all() {
		var skip uint64 // as a number, since no processor could predict the branch
		if c.Meets(avoid) {
			skip = 1
		}
		usable, common = usable|uint32(skip^1)<<(i&31), common.And(c.OrWord(-skip))
	}
	if usable&p.semis.fresh == 0 || !common.Within(free) || !common.Empty() && free.Meets(avoid) {
		return false
	}
	e.steps--
	carrier := p.semis.combine(usable, common)
	if !common.Empty() {
		carrier = carrier.Or(free)
	}
	return !p.fulls.covers(carrier) && e.keepFull(p, carrier)
}

// combine returns a small union of usable carriers that have only the cells of
// goal in common.
func (l *list[W, X]) combine(usable uint32, goal set[W, X]) set[W, X] {
	var union, common set[W, X]
	for first := true; first || !common.Within(goal); first = false {
		best, least := 0, 1<<30
		for rest := usable; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros32(rest)
			c := l.carriers[i]
			if !first && common.Within(c) {
				usable &^= 1 << i
			} else if cost := c.Minus(union).Size() + c.And(common).Size(); cost < least {
				best, least = i, cost
			}
		}
		c := l.carriers[best]
		if first {
			common = c
		}
		union, common = union.Or(c), common.And(c)
	}
	return union
}
