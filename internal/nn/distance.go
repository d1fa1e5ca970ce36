package nn

// far stands for a two-distance that is infinite, or too long to matter.
const far = 31

// distances computes van Rijswijck's two-distance: one more than the second
// nearest neighbour's, since the opponent will block the nearest.
type distances struct {
	// to holds each point's distance to each edge. A stone has its group's.
	to [edges][]uint8
	// via is the first neighbour to reach a point: 0 before, and settled after a second.
	via       []int32
	queue     []int32
	groupHits []uint8
	groupTo   []uint8
}

func newDistances(points int) distances {
	d := distances{
		via: make([]int32, points), queue: make([]int32, points+1),
		groupHits: make([]uint8, points+edges), groupTo: make([]uint8, points+edges),
	}
	for edge := range d.to {
		d.to[edge] = make([]uint8, points)
	}
	return d
}

const settled = -1

// reach notes that from is next to point, and queues point if it is the second
// to be. It has no branches, since they would be mispredicted half the time.
func reach(via, queue []int32, tail int, from, point int32) int {
	first := via[point]
	fresh := (first - 1) &^ first >> 31        // all ones if first is 0
	second := (-first & -(first ^ from)) >> 31 // all ones if first is another point
	via[point], queue[tail] = first|from&fresh|second, point
	return tail - int(second)
}

func (d *distances) measure(v *view, g *groups, edge int) {
	to, via, queue, side := d.to[edge], d.via, d.queue, edgeOwner(edge)
	for point, holds := range g.holds {
		to[point], via[point] = far, settled*int32(min(holds, 1))
	}
	for id := range len(g.start) - 1 {
		d.groupHits[id], d.groupTo[id] = 0, far
	}
	d.groupHits[edge], d.groupTo[edge] = 2, 0
	tail := copy(queue, g.libertiesOf(int16(edge)))
	for _, point := range queue[:tail] {
		via[point] = settled
	}
	for head, distance := 0, uint8(1); head < tail && distance < far; distance++ {
		for end := tail; head < end; head++ {
			from := queue[head]
			to[from] = distance
			for _, step := range &v.around {
				tail = reach(via, queue, tail, from, from+step)
			}
			near := &g.nearby[from][side-own]
			for _, id := range near.ids[:near.count] {
				if d.groupHits[id] == 2 {
					continue
				}
				if d.groupHits[id]++; d.groupHits[id] == 2 {
					d.groupTo[id] = distance
				}
				for _, point := range g.libertiesOf(id) {
					tail = reach(via, queue, tail, from, point)
				}
			}
		}
	}
	for _, point := range g.stones[side-own] {
		to[point] = d.groupTo[g.id[point]]
	}
}
