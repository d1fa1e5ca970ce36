// Package vc finds virtual connections in Hex by H-search.
//
// A full connection joins its two ends even if the opponent moves first; a
// semi connection needs one move, its key. The carrier is the empty cells that
// either relies on. The AND rule chains connections whose carriers are apart,
// and the OR rule makes a full one from semis that have no cell in common.
//
// Every connection here has a group of stones or a side at one end. Between
// two empty cells only neighbours and bridges are used, which finds nearly as
// much from far fewer pairs of ends.
package vc

import (
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// Position is what the search reads.
type Position interface {
	// Stones returns the stones by cell.
	Stones() []board.Colour
	// Captures returns the empty cells that a stone would make as good as its own.
	Captures(cell board.Move, c board.Colour) []board.Move
}

// Limits bound one search.
type Limits struct {
	// Fulls and Semis are how many connections a pair of ends keeps readily.
	Fulls, Semis int
	// Steps bounds the connections that the search tries to add.
	Steps int
	// exhaustive goes on after the first threat.
	exhaustive bool
}

// Result is what a colour has between its two sides.
type Result struct {
	// Joined means that its stones already join them.
	Joined bool
	// Threats are connections that win if the colour moves first.
	Threats []Connection
	// MustPlay is the empty cells that lie in the carrier of every threat. An
	// opponent who moves elsewhere loses.
	MustPlay cellset.Set
	// Captured is the carriers of full connections between groups that are good
	// for nothing else. The colour may as well have those cells.
	Captured cellset.Set
}

// Connection is a full or semi connection.
type Connection struct {
	// Key is the move that completes a semi connection, or NoMove.
	Key board.Move
	// Carrier includes Key.
	Carrier cellset.Set
}

// Searcher searches positions of one shape, which must have a
// [board.Shape.Rhombus]. It does not allocate once warm.
type Searcher struct {
	layout
	engines [cellset.Widths]anyEngine
	last    anyEngine
	result  Result
	network network
}

// anyEngine hides the width of an engine's sets.
type anyEngine interface {
	run(pos Position, lemmas []Lemma, limits Limits, focus *cellset.Set, result *Result)
	smallest(anchor, node int) (carrier cellset.Set, found bool)
	traits(n *network, traits []Traits) float32
}

// New returns a Searcher.
func New(shape *board.Shape) *Searcher {
	s := &Searcher{layout: newLayout(shape)}
	l := &s.layout
	s.engines = [...]anyEngine{
		&engine[[0]uint64, [0]uint64]{layout: l},
		&engine[[1]uint64, [0]uint64]{layout: l},
		&engine[[1]uint64, [1]uint64]{layout: l},
		&engine[[1]uint64, [4]uint64]{layout: l},
		&engine[[1]uint64, [9]uint64]{layout: l},
	}
	return s
}

// Search finds a colour's connections. It looks only for threats that take
// cells of focus out of the must-play region, and stops when none is left. A
// nil focus stops at the first threat. It builds on the lemmas. The next call overwrites the result.
func (s *Searcher) Search(pos Position, c board.Colour, limits Limits, focus *cellset.Set, lemmas ...Lemma) *Result {
	r := &s.result
	*r, s.last = Result{Threats: r.Threats[:0]}, nil
	if r.Joined = s.number(pos.Stones(), c); r.Joined {
		r.Threats = append(r.Threats, Connection{Key: board.NoMove})
		return r
	}
	s.last = s.engines[cellset.WidthFor(len(s.empties))]
	s.last.run(pos, lemmas, limits, focus, r)
	return r
}

// Link is a full connection from a cell to a group or a side.
type Link struct {
	Connection
	// Stone is the first of the group, or NoMove for a side, and then Side is 0
	// for the colour's first side or 1 for its second.
	Stone board.Move
	Side  int
}

// Links returns the full connections of an empty cell or a stone of colour c,
// the smallest for each other end. It returns none once c has joined its sides.
func (s *Searcher) Links(pos Position, c board.Colour, limits Limits, cell board.Move) []Link {
	limits.exhaustive = true
	if s.Search(pos, c, limits, nil).Joined || s.node[cell] < 0 {
		return nil
	}
	var links []Link
	for anchor := range s.anchors {
		carrier, found := s.last.smallest(anchor, int(s.node[cell]))
		if !found {
			continue
		}
		link := Link{Connection{board.NoMove, carrier}, board.NoMove, anchor}
		if anchor >= sideAnchors {
			link.Stone, link.Side = s.firstStone(anchor), 0
		}
		links = append(links, link)
	}
	return links
}

// Bond is a full connection between two groups, or a group and a side.
type Bond struct {
	// Ends has the first stone of each group. A side is NoMove, and comes second.
	Ends    [2]board.Move
	Carrier cellset.Set
}

// Bonds returns the smallest full connection between each pair of a colour's
// groups, and from each group to each side.
func (s *Searcher) Bonds(pos Position, c board.Colour, limits Limits) []Bond {
	limits.exhaustive = true
	if s.Search(pos, c, limits, nil).Joined {
		return nil
	}
	var bonds []Bond
	for group := sideAnchors; group < s.anchors; group++ {
		for other := range group {
			if carrier, found := s.last.smallest(other, len(s.empties)+group); found {
				bonds = append(bonds, Bond{[2]board.Move{s.firstStone(group), s.firstStone(other)}, carrier})
			}
		}
	}
	return bonds
}

// firstStone returns that of an anchor, or NoMove for a side.
func (s *Searcher) firstStone(anchor int) board.Move {
	if anchor < sideAnchors {
		return board.NoMove
	}
	return board.Move(slices.Index(s.node, int16(len(s.empties)+anchor)))
}
