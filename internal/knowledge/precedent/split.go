package precedent

import (
	"math/bits"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/vc"
)

// splitter cuts a proof at the groups that every winning chain must pass through.
// The loser could attack any one stretch between two such groups, so each
// stretch is a full connection by itself.
type splitter struct {
	shape *board.Shape
	// sides has, by colour, the places of its two borders among the shape's.
	sides [3][]int
	// groups has, by cell, a bit for a stone's group, or for each group that an
	// empty cell touches. The first two bits are the sides, with their stones.
	groups    []uint64
	queue     []board.Move
	stretches []stretch
}

// stretch is some cells of a proof, and the groups that they touch.
type stretch struct {
	cells  cellset.Set
	groups uint64
}

const bothSides = 0b11

func newSplitter(shape *board.Shape) splitter {
	s := splitter{shape: shape, groups: make([]uint64, shape.Cells())}
	for i, border := range shape.Rules().Borders {
		s.sides[border.Owner] = append(s.sides[border.Owner], i)
	}
	return s
}

// split returns the stretches of a proof for some stones, each with just its two
// ends as groups, or none if it is all one. The next call overwrites them.
func (s *splitter) split(winner board.Colour, own, carrier *cellset.Set) []stretch {
	if !s.label(winner, *own, carrier) {
		return nil
	}
	s.divide(*carrier)
	cuts := uint64(bothSides)
	for rest := s.reach(0) &^ bothSides; rest != 0; rest &= rest - 1 {
		if group := rest & -rest; s.reach(group)&bothSides != bothSides {
			cuts |= group
		}
	}
	if cuts == bothSides {
		return nil
	}
	s.merge(func(a, b uint64) bool { return a&b&^cuts != 0 })
	for i := range s.stretches {
		s.stretches[i].groups &= cuts
	}
	s.merge(func(a, b uint64) bool { return a == b })
	return slices.DeleteFunc(s.stretches, func(t stretch) bool { return bits.OnesCount64(t.groups) != 2 })
}

// label sets groups. It reports false if stones join the sides, or if the groups
// outnumber the bits.
func (s *splitter) label(winner board.Colour, unseen cellset.Set, carrier *cellset.Set) bool {
	clear(s.groups)
	for side, border := range s.sides[winner] {
		for _, cell := range s.shape.Rules().Borders[border].Cells {
			if carrier.Has(cell) {
				s.groups[cell] |= 1 << side
			} else if s.flood(cell, 1<<side, &unseen); s.groups[cell]&^(1<<side) != 0 {
				return false
			}
		}
	}
	next := uint64(bothSides + 1)
	for cell := range carrier.All() {
		for _, near := range s.shape.Neighbours(cell) {
			if !near.IsCell() || carrier.Has(near) {
				continue
			}
			if s.flood(near, next, &unseen) {
				if next <<= 1; next == 0 {
					return false
				}
			}
			s.groups[cell] |= s.groups[near]
		}
	}
	return true
}

// flood labels the group of a stone, and reports whether it was unseen.
func (s *splitter) flood(stone board.Move, group uint64, unseen *cellset.Set) bool {
	if !unseen.Has(stone) {
		return false
	}
	unseen.Remove(stone)
	s.queue = append(s.queue[:0], stone)
	for i := 0; i < len(s.queue); i++ {
		s.groups[s.queue[i]] = group
		for _, near := range s.shape.Neighbours(s.queue[i]) {
			if near.IsCell() && unseen.Has(near) {
				unseen.Remove(near)
				s.queue = append(s.queue, near)
			}
		}
	}
	return true
}

// divide makes a stretch of each patch of neighbouring cells. Two that touch one
// group do not count as neighbours, since a chain can as well go through the group.
func (s *splitter) divide(unseen cellset.Set) {
	s.stretches = s.stretches[:0]
	for first := range unseen.All() {
		if !unseen.Has(first) {
			continue
		}
		var patch stretch
		unseen.Remove(first)
		s.queue = append(s.queue[:0], first)
		for i := 0; i < len(s.queue); i++ {
			cell := s.queue[i]
			patch.cells.Add(cell)
			patch.groups |= s.groups[cell]
			for _, near := range s.shape.Neighbours(cell) {
				if near.IsCell() && unseen.Has(near) && s.groups[near]&s.groups[cell] == 0 {
					unseen.Remove(near)
					s.queue = append(s.queue, near)
				}
			}
		}
		s.stretches = append(s.stretches, patch)
	}
}

// reach returns the groups that a chain from the first side can get to without one of them.
func (s *splitter) reach(without uint64) uint64 {
	for reached := uint64(1); ; {
		before := reached
		for i := range s.stretches {
			if groups := s.stretches[i].groups; groups&reached != 0 {
				reached |= groups &^ without
			}
		}
		if reached == before {
			return reached
		}
	}
}

// merge unites stretches until no two belong together, going by their groups.
func (s *splitter) merge(together func(a, b uint64) bool) {
	for i := 0; i < len(s.stretches); i++ {
		into := &s.stretches[i]
		for j := i + 1; j < len(s.stretches); j++ {
			if other, last := &s.stretches[j], len(s.stretches)-1; together(into.groups, other.groups) {
				into.cells.Unite(&other.cells)
				into.groups |= other.groups
				*other, s.stretches, j = s.stretches[last], s.stretches[:last], i
			}
		}
	}
}

// ends names each end of a stretch: as a side, or else by one of some stones, and
// by key if that will do.
func (s *splitter) ends(t *stretch, stones *cellset.Set, key board.Move) (ends [2]vc.End) {
	for i, group := range [2]uint64{t.groups & -t.groups, t.groups & (t.groups - 1)} {
		if group&bothSides != 0 {
			ends[i] = vc.SideEnd(bits.TrailingZeros64(group))
			continue
		}
		for stone := range stones.All() {
			if s.groups[stone] == group {
				if ends[i] = vc.End(stone); stone == key {
					break
				}
			}
		}
	}
	return ends
}
