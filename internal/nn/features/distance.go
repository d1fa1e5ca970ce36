package features

import (
	"math/bits"
	"slices"
)

// far stands for a two-distance that is infinite, or too long to matter.
const far = 31

// pointSet has a bit for each point. The words beyond a view's stay zero.
type pointSet [16]uint64

func (s *pointSet) add(point int32)    { s[point>>6&15] |= 1 << (point & 63) }
func (s *pointSet) remove(point int32) { s[point>>6&15] &^= 1 << (point & 63) }

// distances computes van Rijswijck's two-distance: one more than the second
// nearest neighbour's, since the opponent will block the nearest. The liberties
// of one of the side's chains count as each other's neighbours.
type distances struct {
	// to holds each point's distance to each edge. A stone has its group's.
	to        [edges][]uint8
	unreached []uint8
	words     int

	empty pointSet
	// liberties goes by group, and touching, their union, by side.
	liberties []pointSet
	touching  [2]pointSet
	// once and twice hold the points with so many measured neighbours, or more.
	once, twice        pointSet
	groupHits, groupTo []uint8
}

func newDistances(points int) distances {
	d := distances{
		unreached: slices.Repeat([]uint8{far}, points+edges), words: (points + 63) / 64,
		liberties: make([]pointSet, points+edges),
		groupHits: make([]uint8, points+edges), groupTo: make([]uint8, points+edges),
	}
	for edge := range d.to {
		d.to[edge] = make([]uint8, points)
	}
	return d
}

// measure fills d.to.
func (d *distances) measure(v *View, g *groups) {
	d.empty, d.touching = v.pointSet, [2]pointSet{}
	for id := range int16(len(g.start) - 1) {
		set := &d.liberties[id]
		*set = pointSet{}
		for _, point := range g.libertiesOf(id) {
			set.add(point)
		}
		if id < edges {
			d.unite(&d.touching[id/2], set)
		}
	}
	for side, stones := range g.stones {
		for _, point := range stones {
			d.empty.remove(point)
			d.unite(&d.touching[side], &d.liberties[g.id[point]])
		}
	}
	for edge := range edges {
		d.measureFrom(v, g, edge)
	}
}

func (d *distances) unite(set, other *pointSet) {
	for i, word := range other[:d.words] {
		set[i] |= word
	}
}

func (d *distances) measureFrom(v *View, g *groups, edge int) {
	to, side, count := d.to[edge], edge/2, len(g.start)-1
	copy(to, d.unreached)
	copy(d.groupTo[:count], d.unreached)
	clear(d.groupHits[:count])
	d.groupHits[edge], d.groupTo[edge] = 2, 0
	d.once, d.twice = pointSet{}, d.liberties[edge]
	left := d.empty
	for distance := uint8(1); distance < far; distance++ {
		var front pointSet
		var found uint64
		for i, word := range left[:d.words] {
			front[i] = word & d.twice[i]
			left[i], found = word^front[i], found|front[i]
		}
		if found == 0 {
			break
		}
		d.reachAround(&front, uint(v.Around[1]))
		for i, word := range front[:d.words] {
			for rest := word; rest != 0; rest &= rest - 1 {
				to[i<<6+bits.TrailingZeros64(rest)] = distance
			}
			for rest := word & d.touching[side][i]; rest != 0; rest &= rest - 1 {
				from := int32(i<<6 + bits.TrailingZeros64(rest))
				d.reachAcross(v, from, &g.nearby[from][side], distance)
			}
		}
	}
	for _, point := range g.stones[side] {
		to[point] = d.groupTo[g.id[point]]
	}
}

// reachAround counts each point of the front for the six next to it.
func (d *distances) reachAround(front *pointSet, stride uint) {
	var below uint64
	for i, here := range front[:d.words] {
		above := front[(i+1)&15]
		once, twice := d.once[i], d.twice[i]
		count := func(step uint) {
			up, down := here<<(step&63)|below>>(-step&63), here>>(step&63)|above<<(-step&63)
			once, twice = once|up|down, twice|once&(up|down)|up&down
		}
		count(1)
		count(stride - 1)
		count(stride)
		d.once[i], d.twice[i], below = once, twice, here
	}
}

// reachAcross counts a point, once, for the other liberties of the groups near it.
func (d *distances) reachAcross(v *View, from int32, near *neighbourGroups, distance uint8) {
	for n, id := range near.ids[:near.count] {
		switch d.groupHits[id] {
		case 0:
			d.groupHits[id] = 1
			fresh := d.liberties[id]
			for _, step := range &v.Around {
				fresh.remove(from + step)
			}
			for i, word := range fresh[:d.words] {
				for _, earlier := range near.ids[:n] {
					word &^= d.liberties[earlier][i]
				}
				d.once[i], d.twice[i] = d.once[i]|word, d.twice[i]|d.once[i]&word
			}
		case 1:
			d.groupHits[id], d.groupTo[id] = 2, distance
			d.unite(&d.twice, &d.liberties[id])
		}
	}
}
