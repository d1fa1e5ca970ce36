package vc

import "hexane/internal/knowledge/cellset"

// listRoom is the most connections of one kind between two ends.
const listRoom = 24

// list holds carriers, none of which contains another.
type list[W, X cellset.Width] struct {
	n int
	// fresh has a bit for each carrier that the rules have yet to use.
	fresh uint32
	// common is the cells in every carrier so far, if there has been one.
	common   set[W, X]
	carriers [listRoom]set[W, X]
}

// pair holds the connections from an anchor to another node.
type pair[W, X cellset.Width] struct {
	anchor, node int
	fulls, semis list[W, X]
}

func (l *list[W, X]) all() []set[W, X] { return l.carriers[:l.n] }

// covers reports whether the list has a carrier within c.
func (l *list[W, X]) covers(c set[W, X]) bool {
	for _, known := range l.carriers[:l.n] {
		if known.Within(c) {
			return true
		}
	}
	return false
}

func (l *list[W, X]) remove(i int) {
	l.n--
	l.carriers[i] = l.carriers[l.n]
	l.fresh = (l.fresh&^(1<<i) | l.fresh>>l.n&1<<i) &^ (1 << l.n)
}

func (l *list[W, X]) removeAround(c set[W, X]) {
	for i := l.n - 1; i >= 0; i-- {
		if c.Within(l.carriers[i]) {
			l.remove(i)
		}
	}
}

// add keeps a carrier that the list does not cover, if there is room. Past
// soft it must avoid a cell that all others need.
func (l *list[W, X]) add(c set[W, X], soft int) bool {
	if l.n == 0 {
		l.common = c
	}
	l.removeAround(c)
	if l.n >= soft && (l.n == listRoom || l.common.Within(c)) {
		return false
	}
	l.carriers[l.n], l.common = c, l.common.And(c)
	l.fresh |= 1 << l.n
	l.n++
	return true
}

func (e *engine[W, X]) newPair(anchor, node int) *pair[W, X] {
	if e.used == len(e.pool) {
		e.pool = append(e.pool, new(pair[W, X]))
	}
	p := e.pool[e.used]
	e.used++
	p.anchor, p.node = anchor, node
	p.fulls.n, p.fulls.fresh, p.semis.n, p.semis.fresh = 0, 0, 0, 0
	e.table[anchor*e.nodes+node] = p
	if other := node - e.cells; other >= 0 {
		e.table[other*e.nodes+e.cells+anchor] = p
		e.groups[anchor].peers = append(e.groups[anchor].peers, int16(other))
		e.groups[other].peers = append(e.groups[other].peers, int16(anchor))
	}
	return p
}

func (e *engine[W, X]) addFull(anchor, node int, c set[W, X]) {
	e.steps--
	if e.open.Within(c) && !e.firstOnly {
		return // no threat built on it could narrow the must-play region
	}
	p := e.table[anchor*e.nodes+node]
	if p == nil {
		p = e.newPair(anchor, node)
	} else if p.fulls.covers(c) {
		return
	}
	e.keepFull(p, c)
}

func (e *engine[W, X]) keepFull(p *pair[W, X], c set[W, X]) bool {
	first, queued := p.fulls.n == 0, p.fulls.fresh != 0
	if !p.fulls.add(c, e.limits.Fulls) {
		return false
	}
	p.semis.removeAround(c)
	if !queued {
		e.andQueue = append(e.andQueue, p)
	}
	if first && p.node < e.cells {
		g, s := &e.groups[p.anchor], &e.spots[p.node]
		g.reaches, s.anchors = g.reaches.With(p.node), append(s.anchors, int16(p.anchor))
	}
	return true
}

func (e *engine[W, X]) addSemi(anchor, node int, c set[W, X]) {
	e.steps--
	if e.open.Within(c) {
		return
	}
	p := e.table[anchor*e.nodes+node]
	if p == nil {
		p = e.newPair(anchor, node)
	} else if p.fulls.n > 0 && p.fulls.common.Within(c) || p.semis.covers(c) {
		return // a full built on it would need every cell that those so far all need
	}
	if queued := p.semis.fresh != 0; p.semis.add(c, e.limits.Semis) && !queued {
		e.orQueue = append(e.orQueue, p)
	}
}
