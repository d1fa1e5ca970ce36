package features

// groups holds the chains of a position. Numbers 0 to 3 are the edges with
// the stones joined to them.
type groups struct {
	holds []uint8 // by point
	id    []int16 // by point, for stones and the points beyond the edges
	// liberties[start[g]:start[g+1]] are the empty points next to group g.
	liberties []int32
	start     []int32
	// nearby lists, for an empty point, the groups of each side next to it.
	nearby [][2]neighbourGroups
	// stones lists each side's points.
	stones [2][]int32
	stack  []int32
}

// neighbourGroups lists groups in rising order. Three is the most that can
// touch a cell.
type neighbourGroups struct {
	count int16
	ids   [3]int16
}

const noGroup = -1

func newGroups(points int) groups {
	return groups{
		holds: make([]uint8, points), id: make([]int16, points),
		liberties: make([]int32, 0, 8*points), start: make([]int32, 0, points+edges+1),
		nearby: make([][2]neighbourGroups, points), stack: make([]int32, 0, points),
		stones: [2][]int32{make([]int32, 0, points), make([]int32, 0, points)},
	}
}

// find labels the groups of g.holds. It returns own or theirs if that side has
// connected, and otherwise empty.
func (g *groups) find(v *View) (connected uint8) {
	for i := range g.id {
		g.id[i] = noGroup
	}
	clear(g.nearby)
	g.stones[0], g.stones[1] = g.stones[0][:0], g.stones[1][:0]
	g.stack, g.liberties, g.start = g.stack[:0], g.liberties[:0], append(g.start[:0], 0)
	for edge, points := range v.beyond {
		for _, point := range points {
			g.id[point] = int16(edge)
		}
	}
	for edge := range int16(edges) {
		side := edgeOwner(int(edge))
		for _, point := range v.along[edge] {
			if g.holds[point] == side && g.id[point] == edge^1 {
				return side
			}
			g.visit(point, side, edge)
		}
		g.spread(v, side, edge)
	}
	next := int16(edges)
	for _, point := range v.Points {
		if side := g.holds[point]; side != empty && g.id[point] == noGroup {
			g.visit(point, side, next)
			g.spread(v, side, next)
			next++
		}
	}
	return empty
}

// visit adds a point next to a group to its stones or its liberties.
func (g *groups) visit(point int32, side uint8, id int16) {
	if holds := g.holds[point]; holds == empty {
		near := &g.nearby[point][side-own]
		if near.count == 0 || near.ids[near.count-1] != id {
			near.ids[near.count] = id
			near.count++
			g.liberties = append(g.liberties, point)
		}
	} else if holds == side && g.id[point] == noGroup {
		g.id[point] = id
		g.stack = append(g.stack, point)
	}
}

func (g *groups) spread(v *View, side uint8, id int16) {
	for len(g.stack) > 0 {
		point := g.stack[len(g.stack)-1]
		g.stack, g.stones[side-own] = g.stack[:len(g.stack)-1], append(g.stones[side-own], point)
		for _, step := range &v.Around {
			g.visit(point+step, side, id)
		}
	}
	g.start = append(g.start, int32(len(g.liberties)))
}

func (g *groups) libertiesOf(id int16) []int32 { return g.liberties[g.start[id]:g.start[id+1]] }

// winningPoints returns how many empty points would connect a side at once,
// and one of them.
func (g *groups) winningPoints(side uint8) (count int, point int32) {
	first := int16(2 * (side - own))
	for _, liberty := range g.libertiesOf(first + 1) {
		if g.nearby[liberty][side-own].ids[0] == first {
			count, point = count+1, liberty
		}
	}
	return count, point
}
