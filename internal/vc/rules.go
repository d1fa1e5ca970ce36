package vc

import "math/bits"

// andFulls applies the AND rule to each fresh full connection of a pair.
func (e *engine[W]) andFulls(p *pair[W]) {
	for p.fulls.fresh != 0 {
		c := p.fulls.carriers[bits.TrailingZeros32(p.fulls.fresh)]
		p.fulls.fresh &= p.fulls.fresh - 1
		if e.open.within(c) && !e.firstOnly {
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
func (e *engine[W]) throughCell(a, v int, c set[W]) {
	s := &e.spots[v]
	keyed, skip := c.with(v), c.or(e.groups[a].touches)
	// Two carriers may share cells that the key captures.
	firm := c.minus(s.captures)
	for _, l := range s.links {
		switch {
		case skip.has(l.to):
		case !l.carrier.meets(c):
			e.addSemi(a, l.to, keyed.or(l.carrier))
		case !l.carrier.meets(firm) && !s.captures.has(l.to):
			e.addSemi(a, l.to, keyed.or(l.carrier).or(s.captures))
		}
	}
	for _, other := range s.anchors {
		b := int(other)
		if b == a {
			continue
		}
		fulls := &e.table[b*e.nodes+v].fulls
		for i, d := range fulls.carriers[:fulls.n] {
			if d.meets(firm) || fulls.fresh>>i&1 != 0 {
				continue
			}
			carrier := keyed.or(d)
			if d.meets(c) {
				carrier = carrier.or(s.captures)
			}
			if a+b == 1 {
				e.addThreat(carrier, v)
			} else {
				e.addSemi(a, e.cells+b, carrier)
			}
		}
	}
}

// backThroughGroup extends a full connection from group g to cell v to the
// anchors that are connected to g.
func (e *engine[W]) backThroughGroup(g, v int, c set[W]) {
	if g < sideAnchors {
		return
	}
	needed := c.with(v)
	for _, peer := range e.groups[g].peers {
		a := int(peer)
		if e.groups[a].touches.has(v) || a >= sideAnchors && Tune[2] == 1 {
			continue
		}
		p := e.table[a*e.nodes+e.cells+g]
		for i, d := range p.fulls.carriers[:p.fulls.n] {
			if !d.meets(needed) && p.fulls.fresh>>i&1 == 0 {
				e.addFull(a, v, c.or(d))
			}
		}
		if c.size() > Tune[0] {
			continue
		}
		for i, d := range p.semis.carriers[:p.semis.n] {
			if !d.meets(needed) && p.semis.fresh>>i&1 == 0 {
				e.addSemi(a, v, c.or(d))
			}
		}
	}
}

// throughGroup extends a full connection from anchor a to group g to all that
// g is fully connected to.
func (e *engine[W]) throughGroup(a, g int, c set[W]) {
	if g < sideAnchors {
		return
	}
	row := e.table[g*e.nodes:]
	for rest := e.groups[g].reaches.minus(c).minus(e.groups[a].touches); !rest.empty() && (a < sideAnchors || Tune[2] == 0); {
		var v int
		v, rest = rest.pop()
		fulls := &row[v].fulls
		for i, d := range fulls.carriers[:fulls.n] {
			if !d.meets(c) && fulls.fresh>>i&1 == 0 {
				e.addFull(a, v, c.or(d))
			}
		}
	}
	for _, peer := range e.groups[g].peers {
		b := int(peer)
		if b == a {
			continue
		}
		fulls := &row[e.cells+b].fulls
		for i, d := range fulls.carriers[:fulls.n] {
			switch {
			case d.meets(c) || fulls.fresh>>i&1 != 0:
			case a+b == 1:
				e.addThreat(c.or(d), noKey)
			default:
				e.addFull(a, e.cells+b, c.or(d))
			}
		}
	}
}

// useSemis applies both rules to the fresh semi connections of a pair.
func (e *engine[W]) useSemis(p *pair[W]) {
	if p.semis.fresh == 0 {
		return
	}
	e.or(p)
	fresh := p.semis.fresh
	p.semis.fresh = 0
	if other := p.node - e.cells; other >= 0 {
		for ; fresh != 0; fresh &= fresh - 1 {
			c := p.semis.carriers[bits.TrailingZeros32(fresh)]
			e.semiThroughGroup(p.anchor, other, c)
			e.semiThroughGroup(other, p.anchor, c)
		}
	}
}

// semiThroughGroup extends a semi connection from anchor a to group g to the
// cells that g is fully connected to. It stands in for the connections between
// two empty cells by way of g, which are not kept.
func (e *engine[W]) semiThroughGroup(a, g int, c set[W]) {
	if g < sideAnchors || a >= sideAnchors && Tune[2] == 1 {
		return
	}
	row := e.table[g*e.nodes:]
	for rest := e.groups[g].reaches.minus(c).minus(e.groups[a].touches); !rest.empty(); {
		var v int
		v, rest = rest.pop()
		fulls := &row[v].fulls
		for i, d := range fulls.carriers[:fulls.n] {
			if !d.meets(c) && fulls.fresh>>i&1 == 0 && d.size() <= Tune[0] {
				e.addSemi(a, v, c.or(d))
			}
		}
	}
}

// or applies the OR rule. Rather than try every subset of the semis, it looks
// for one full connection, and then for one that avoids each cell which all the
// fulls so far need.
func (e *engine[W]) or(p *pair[W]) {
	var free set[W]
	if p.node < e.cells {
		free = e.spots[p.node].captures
	}
	if p.semis.common.within(free) {
		e.orAvoiding(p, free, set[W]{}, set[W]{}, Tune[1])
	}
}

// orAvoiding looks for fulls that miss the cells of avoid, and up to depth more
// cells outside tried. The end has captured the cells of free.
func (e *engine[W]) orAvoiding(p *pair[W], free, avoid, tried set[W], depth int) {
	var usable uint32
	var common set[W]
	for i, c := range p.semis.carriers[:p.semis.n] {
		if !c.meets(avoid) {
			if usable == 0 {
				common = c
			}
			usable, common = usable|1<<i, common.and(c)
		}
	}
	if usable&p.semis.fresh == 0 || !common.within(free) || !common.empty() && free.meets(avoid) {
		return
	}
	e.steps--
	var needed set[W]
	found := false
	for _, c := range p.fulls.carriers[:p.fulls.n] {
		if !c.meets(avoid) {
			if !found || depth > 1 && c.size() < needed.size() {
				needed, found = c, true
			} else if depth <= 1 {
				needed = needed.and(c)
			}
		}
	}
	if !found {
		needed = p.semis.combine(usable, common)
		if !common.empty() {
			needed = needed.or(free)
		}
		if p.fulls.covers(needed) || !e.keepFull(p, needed) {
			return
		}
	}
	for rest := needed.minus(tried); depth > 0 && !rest.empty(); {
		var v int
		v, rest = rest.pop()
		e.orAvoiding(p, free, avoid.with(v), tried, depth-1)
		tried = tried.with(v)
	}
}

// combine returns a small union of usable carriers that have only the cells of
// goal in common.
func (l *list[W]) combine(usable uint32, goal set[W]) set[W] {
	var union, common set[W]
	for first := true; first || !common.within(goal); first = false {
		best, least := 0, 1<<30
		for rest := usable; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros32(rest)
			c := l.carriers[i]
			if !first && common.within(c) {
				usable &^= 1 << i
			} else if cost := c.minus(union).size() + Tune[3]*c.and(common).size(); cost < least {
				best, least = i, cost
			}
		}
		c := l.carriers[best]
		if first {
			common = c
		}
		union, common = union.or(c), common.and(c)
	}
	return union
}
