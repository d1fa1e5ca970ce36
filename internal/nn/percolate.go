package nn

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// lanes holds one bit for each of 256 random ways to fill the board. Flooding
// them all at once gives the network a view of the whole board that its few
// layers could not compute.
type lanes [4]uint64

const laneCount = 256

var allLanes = lanes{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

// tally counts the fillings in which a cell is next to a chain joined to: each
// edge, both own edges, both of theirs, and all four, so that it decides the game.
type tally [8]uint16

const (
	tallyOwnSpan = edges + iota
	tallyTheirSpan
	tallyPivotal
)

// percolation fills the empty cells at random and floods from the edges.
type percolation struct {
	// coins are fixed, so that a position always gets the same planes.
	coins   []lanes
	ours    []lanes
	reached [][edges]lanes
	// paired has the side whose bridge an empty point belongs to.
	paired   []uint8
	backward []int32
	tallies  []tally // by cell in order
}

func newPercolation(v *view) percolation {
	p := percolation{
		coins: make([]lanes, v.size()), ours: make([]lanes, v.size()),
		reached: make([][edges]lanes, v.size()), paired: make([]uint8, v.size()),
		backward: slices.Clone(v.points), tallies: make([]tally, len(v.points)),
	}
	slices.Reverse(p.backward)
	random := rand.NewPCG(1, 2)
	for i := range p.coins {
		// Each filling comes with its opposite, which halves the noise.
		a, b := random.Uint64(), random.Uint64()
		p.coins[i] = lanes{a, b, ^a, ^b}
	}
	for edge, points := range v.beyond {
		for _, point := range points {
			p.reached[point][edge] = allLanes
		}
	}
	return p
}

// run fills p.tallies and returns in how many fillings the player to move wins.
func (p *percolation) run(v *view, g *groups, k *kernel) int {
	p.fill(v, g)
	// The cap cuts off only a few winding chains.
	for pass := range max(v.columns, v.rows) + 2 {
		order, from := v.points, (*[3]int32)(v.around[3:])
		if pass%2 == 1 {
			order, from = p.backward, (*[3]int32)(v.around[:3])
		}
		if !k.sweep(p.reached, p.ours, order, from) && pass > 0 {
			break
		}
	}
	k.count(p.tallies, p.reached, v.points, &v.around)
	var won lanes
	for _, point := range v.along[bottom] {
		for i := range won {
			won[i] |= p.reached[point][top][i]
		}
	}
	return won.count()
}

// fill colours every cell in every lane. The two cells of a bridge get
// opposite colours, as they would in play.
func (p *percolation) fill(v *view, g *groups) {
	clear(p.paired)
	for _, point := range v.points {
		p.reached[point] = [edges]lanes{}
		switch {
		case g.holds[point] == own:
			p.ours[point] = allLanes
		case g.holds[point] == theirs:
			p.ours[point] = lanes{}
		case p.paired[point] == empty:
			p.ours[point] = p.coins[point]
			if near := &g.nearby[point]; near[0].count > 1 || near[1].count > 1 {
				p.pair(v, g, point)
			}
		}
	}
}

func (p *percolation) pair(v *view, g *groups, point int32) {
	for direction := range 3 { // the neighbours that come later in reading order
		partner := point + v.around[direction]
		a, b := point+v.around[(direction+5)%6], point+v.around[direction+1]
		side := g.holds[a]
		if g.holds[partner] == empty && p.paired[partner] == empty &&
			side == g.holds[b] && (side == own || side == theirs) && g.id[a] != g.id[b] {
			coin := &p.coins[point]
			p.ours[partner] = lanes{^coin[0], ^coin[1], ^coin[2], ^coin[3]}
			p.paired[point], p.paired[partner] = side, side
			return
		}
	}
}

func (l *lanes) count() int {
	return bits.OnesCount64(l[0]) + bits.OnesCount64(l[1]) + bits.OnesCount64(l[2]) + bits.OnesCount64(l[3])
}

// sweepGo extends the four floods to each point in order from three of its
// neighbours, and reports whether any grew.
func sweepGo(reached [][edges]lanes, ours []lanes, order []int32, from *[3]int32) bool {
	var grew uint64
	for _, point := range order {
		here, a, b, c := &reached[point], &reached[point+from[0]], &reached[point+from[1]], &reached[point+from[2]]
		for edge := range edges {
			flip := -uint64(edge / 2)
			for i, mine := range &ours[point] {
				added := (a[edge][i] | b[edge][i] | c[edge][i]) & (mine ^ flip) &^ here[edge][i]
				here[edge][i] |= added
				grew |= added
			}
		}
	}
	return grew != 0
}

func countGo(tallies []tally, reached [][edges]lanes, points []int32, around *[6]int32) {
	for n, point := range points {
		var near [tallyPivotal + 1]lanes
		for i := range near[0] {
			for _, step := range around {
				for edge := range edges {
					near[edge][i] |= reached[point+step][edge][i]
				}
			}
			near[tallyOwnSpan][i] = near[top][i] & near[bottom][i]
			near[tallyTheirSpan][i] = near[left][i] & near[right][i]
			near[tallyPivotal][i] = near[tallyOwnSpan][i] & near[tallyTheirSpan][i]
		}
		for i := range near {
			tallies[n][i] = uint16(near[i].count())
		}
	}
}
