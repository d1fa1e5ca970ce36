package features

import (
	"math/rand/v2"
	"slices"

	"hexane/internal/nn/kernel"
)

const laneCount = 256

var allLanes = kernel.Lanes{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

// percolation fills the empty cells in 256 random ways, one to a lane, and
// floods them all at once from the edges. That gives the network a view of the
// whole board that its few layers could not compute.
type percolation struct {
	// coins are fixed, so that a position always gets the same planes.
	coins   []kernel.Lanes
	ours    []kernel.Lanes
	reached [][edges]kernel.Lanes
	// paired has the side whose bridge an empty point belongs to.
	paired   []uint8
	backward []int32
	tallies  []kernel.Tally // by cell in order
}

func newPercolation(v *View) percolation {
	p := percolation{
		coins: make([]kernel.Lanes, v.Size()), ours: make([]kernel.Lanes, v.Size()),
		reached: make([][edges]kernel.Lanes, v.Size()), paired: make([]uint8, v.Size()),
		backward: slices.Clone(v.Points), tallies: make([]kernel.Tally, len(v.Points)),
	}
	slices.Reverse(p.backward)
	random := rand.NewPCG(1, 2)
	for i := range p.coins {
		// Each filling comes with its opposite, which halves the noise.
		a, b := random.Uint64(), random.Uint64()
		p.coins[i] = kernel.Lanes{a, b, ^a, ^b}
	}
	for edge, points := range v.beyond {
		for _, point := range points {
			p.reached[point][edge] = allLanes
		}
	}
	return p
}

// run fills p.tallies and returns in how many fillings the player to move wins.
func (p *percolation) run(v *View, g *groups, k *kernel.Kernel) int {
	p.fill(v, g)
	// The cap cuts off only a few winding chains.
	for pass := range max(v.Columns, v.Rows) + 2 {
		order, from := v.Points, (*[3]int32)(v.Around[3:])
		if pass%2 == 1 {
			order, from = p.backward, (*[3]int32)(v.Around[:3])
		}
		if !k.Sweep(p.reached, p.ours, order, from) && pass > 0 {
			break
		}
	}
	k.Count(p.tallies, p.reached, v.Points, &v.Around)
	var won kernel.Lanes
	for _, point := range v.along[bottom] {
		for i := range won {
			won[i] |= p.reached[point][top][i]
		}
	}
	return won.Count()
}

// fill colours every cell in every lane. The two cells of a bridge get
// opposite colours, as they would in play.
func (p *percolation) fill(v *View, g *groups) {
	clear(p.paired)
	for _, point := range v.Points {
		p.reached[point] = [edges]kernel.Lanes{}
		switch {
		case g.holds[point] == own:
			p.ours[point] = allLanes
		case g.holds[point] == theirs:
			p.ours[point] = kernel.Lanes{}
		case p.paired[point] == empty:
			p.ours[point] = p.coins[point]
			if near := &g.nearby[point]; near[0].count > 1 || near[1].count > 1 {
				p.pair(v, g, point)
			}
		}
	}
}

func (p *percolation) pair(v *View, g *groups, point int32) {
	for direction := range 3 { // the neighbours that come later in reading order
		partner := point + v.Around[direction]
		a, b := point+v.Around[(direction+5)%6], point+v.Around[direction+1]
		side := g.holds[a]
		if g.holds[partner] == empty && p.paired[partner] == empty &&
			side == g.holds[b] && (side == own || side == theirs) && g.id[a] != g.id[b] {
			coin := &p.coins[point]
			p.ours[partner] = kernel.Lanes{^coin[0], ^coin[1], ^coin[2], ^coin[3]}
			p.paired[point], p.paired[partner] = side, side
			return
		}
	}
}
