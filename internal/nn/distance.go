package nn

// far stands for a two-distance that is infinite, or too long to matter.
const far = 31

// distances computes van Rijswijck's two-distance: one more than the second
// nearest neighbour's, since the opponent will block the nearest.
type distances struct {
	// to holds each point's distance to each edge. A stone has its group's.
	to [edges][]uint8
	// via is the first neighbour to reach a point; 0 before, -1 once settled.
	via       []int32
	queue     []int32
	groupHits []uint8
	groupTo   []uint8
}

func newDistances(points int) distances {
	d := distances{
		via: make([]int32, points), queue: make([]int32, 0, points),
		groupHits: make([]uint8, points+edges), groupTo: make([]uint8, points+edges),
	}
	for edge := range d.to {
		d.to[edge] = make([]uint8, points)
	}
	return d
}

func (d *distances) measure(v *view, g *groups, edge int) {
	const settled = -1
	to, via, queue, side := d.to[edge], d.via, d.queue[:0], edgeOwner(edge)
	for point, holds := range g.holds {
		to[point], via[point] = far, -int32(min(holds, 1))
	}
	for id := range len(g.start) - 1 {
		d.groupHits[id], d.groupTo[id] = 0, far
	}
	d.groupHits[edge], d.groupTo[edge] = 2, 0
	for _, point := range g.libertiesOf(int16(edge)) {
		to[point], via[point] = 1, settled
		queue = append(queue, point)
	}
	for head := 0; head < len(queue) && to[queue[head]] < far-1; head++ {
		from := queue[head]
		reach := func(point int32) {
			if first := via[point]; first == 0 {
				via[point] = from
			} else if first != settled && first != from {
				to[point], via[point] = to[from]+1, settled
				queue = append(queue, point)
			}
		}
		for _, step := range &v.around {
			reach(from + step)
		}
		near := &g.nearby[from][side-own]
		for _, id := range near.ids[:near.count] {
			if d.groupHits[id] == 2 {
				continue
			}
			if d.groupHits[id]++; d.groupHits[id] == 2 {
				d.groupTo[id] = to[from]
			}
			for _, point := range g.libertiesOf(id) {
				reach(point)
			}
		}
	}
	for _, point := range v.points {
		if g.holds[point] == side {
			to[point] = d.groupTo[g.id[point]]
		}
	}
}
