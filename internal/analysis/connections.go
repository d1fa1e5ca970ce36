package analysis

import (
	"slices"

	"hexane/board"
	"hexane/internal/analysis/template"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/vc"
)

// Connection joins a group to another, or to a side.
type Connection struct {
	// From and To are a stone of each group. If To is NoMove, the far end is Side.
	From, To board.Move
	Side     template.Side
	carrier  cellset.Set
}

// connections answers questions about full virtual connections, which hold even
// if the opponent moves first.
type connections struct {
	*knowledge.Analyser
	found map[stoneIn][]Connection
}

type stoneIn struct {
	hash  uint64
	stone board.Move
}

// from returns all that a stone's group is connected to, the sides first.
func (c connections) from(pos board.Position, stone board.Move) []Connection {
	key, colour := stoneIn{pos.Hash(), stone}, pos.At(stone)
	if all, found := c.found[key]; found {
		return all
	}
	var all []Connection
	links, group := c.Links(knowledge.Stones(nil, pos), colour, stone), groupOf(pos, stone)
	sides := map[board.Colour][]template.Side{board.Black: {template.Top, template.Bottom}, board.White: {template.Left, template.Right}}[colour]
	for _, side := range sides {
		if slices.ContainsFunc(pos.Shape().Rules().Borders[side].Cells, group.Has) {
			all = append(all, Connection{From: stone, To: board.NoMove, Side: side})
		}
	}
	for _, link := range links {
		all = append(all, Connection{stone, link.Stone, sides[link.Side], link.Carrier})
	}
	c.found[key] = all
	return all
}

// holds reports whether a connection's ends are connected in a position, in any way.
func (c connections) holds(pos board.Position, want Connection) bool {
	var far cellset.Set
	if want.To.IsCell() {
		if far = groupOf(pos, want.To); far.Has(want.From) {
			return true
		}
	}
	return slices.ContainsFunc(c.from(pos, want.From), func(have Connection) bool {
		if have.To.IsCell() {
			return far.Has(have.To)
		}
		// A group that touches a side counts as that side.
		return !want.To.IsCell() && have.Side == want.Side || slices.ContainsFunc(pos.Shape().Rules().Borders[have.Side].Cells, far.Has)
	})
}

// through returns a colour's connections that use a cell, and at most so many in
// all, the smallest first.
func (c connections) through(pos board.Position, colour board.Colour, cell board.Move, mostCells int) []Connection {
	bonds := slices.DeleteFunc(c.Bonds(knowledge.Stones(nil, pos), colour), func(b vc.Bond) bool {
		return !b.Carrier.Has(cell) || b.Carrier.Len() > mostCells
	})
	slices.SortStableFunc(bonds, func(a, b vc.Bond) int { return a.Carrier.Len() - b.Carrier.Len() })
	var all []Connection
	for _, bond := range bonds {
		if bond.Ends[1].IsCell() {
			all = append(all, Connection{From: bond.Ends[0], To: bond.Ends[1], carrier: bond.Carrier})
			continue
		}
		for _, toSide := range c.from(pos, bond.Ends[0]) { // a bond does not say which side
			if !toSide.To.IsCell() && toSide.carrier == bond.Carrier {
				all = append(all, toSide)
			}
		}
	}
	return all
}

// atSides returns a colour's stones that touch a side or are connected to one.
func (c connections) atSides(pos board.Position, colour board.Colour) (stones cellset.Set) {
	var seeds []board.Move
	for _, bond := range c.Bonds(knowledge.Stones(nil, pos), colour) {
		if !bond.Ends[1].IsCell() {
			seeds = append(seeds, bond.Ends[0])
		}
	}
	for _, border := range pos.Shape().Rules().Borders {
		if border.Owner == colour {
			seeds = append(seeds, border.Cells...)
		}
	}
	for _, seed := range seeds {
		if pos.At(seed) == colour {
			group := groupOf(pos, seed)
			stones.Unite(&group)
		}
	}
	return stones
}

// madeBy returns the connections that a move makes among the groups and sides that
// were there before it, those to a side first.
func (c connections) madeBy(pos board.Position, move board.Move) []Connection {
	const mostEnds = 5
	after := pos.After(move)
	ends := slices.Clone(c.from(after, move))
	for _, near := range pos.Shape().Neighbours(move) {
		if near.IsCell() && pos.At(near) == pos.ToPlay() {
			ends = append(ends, Connection{To: near})
		}
	}
	slices.SortStableFunc(ends, func(a, b Connection) int { return a.carrier.Len() - b.carrier.Len() })
	ends = ends[:min(len(ends), mostEnds)]
	var toSides, toGroups []Connection
	for _, near := range ends {
		for _, far := range ends {
			made := Connection{near.To, far.To, far.Side, near.carrier}
			if near.To <= far.To || near.To == move || far.To == move || c.holds(pos, made) || !c.holds(after, made) {
				continue
			}
			if made.carrier.Unite(&far.carrier); far.To.IsCell() {
				toGroups = append(toGroups, made)
			} else {
				toSides = append(toSides, made)
			}
		}
	}
	return append(toSides, toGroups...)
}

func groupOf(pos board.Position, stone board.Move) (group cellset.Set) {
	group.Add(stone)
	for queue := []board.Move{stone}; len(queue) > 0; queue = queue[1:] {
		for _, near := range pos.Shape().Neighbours(queue[0]) {
			if near.IsCell() && pos.At(near) == pos.At(stone) && !group.Has(near) {
				group.Add(near)
				queue = append(queue, near)
			}
		}
	}
	return group
}
