// Package features turns a Hex position into the network's input planes.
package features

import (
	"math"
	"slices"

	"hexane/board"
	"hexane/internal/nn/kernel"
)

// The input planes, each from 0 to full. Those that come in twos are own then
// theirs, and those in fours go by edge. Their meaning is part of the network
// file's version.
const (
	planeHolds    = 0  // three: empty, own, theirs
	planeOnEdge   = 3  // two
	planeNearEdge = 5  // two
	planeJoined   = 7  // four: in or next to the edge's solid chain
	planeDistance = 11 // four: two-distance, high when near
	planeRoute    = 15 // two: on or near the shortest route between the edges
	planeLead     = 17 // how much shorter the own route is; the same everywhere
	planeReach    = 18 // six: the tallies before kernel.Pivotal
	planePivotal  = 24 // two: absolute, and against the most pivotal empty cell
	planeChance   = 26 // share of fillings won; the same everywhere
	planeBridge   = 27 // two: one of the two cells of a bridge
	planeLinks    = 29 // two: how many chains a stone here would join

	// Planes is the number of inputs for each cell, rounded up for the kernels.
	Planes = 32

	full = kernel.Full
)

var (
	routeLevels = [...]uint8{full, 88, 56, 32, 14, 0}
	linkLevels  = [...]uint8{0, 32, 100, full}
)

// Encoder turns positions seen one way round into input planes. It allocates
// nothing once made.
type Encoder struct {
	*View
	toPlay      board.Colour
	kernel      *kernel.Kernel
	groups      groups
	distances   distances
	percolation percolation
	closeness   [far + 1]uint8
	root        [laneCount + 1]uint8
}

// NewEncoder returns an Encoder for one colour to play on a shape that has a
// rhombus.
func NewEncoder(shape *board.Shape, toPlay board.Colour, k *kernel.Kernel) *Encoder {
	v := newView(shape, toPlay)
	e := &Encoder{
		View: v, toPlay: toPlay, kernel: k, groups: newGroups(v.Size()),
		distances: newDistances(v.Size()), percolation: newPercolation(v),
	}
	for d := range far {
		e.closeness[d] = uint8(4 * full / (4 + d))
	}
	for n := range e.root {
		e.root[n] = uint8(full * math.Sqrt(float64(n)/laneCount))
	}
	return e
}

// Load takes in a position and returns the colour that has connected, if any.
func (e *Encoder) Load(stones []board.Colour) board.Colour {
	var sides [3]uint8
	sides[e.toPlay], sides[e.toPlay.Opponent()] = own, theirs
	copy(e.groups.holds, e.blank)
	for i, cell := range e.Cells {
		e.groups.holds[e.Points[i]] = sides[stones[cell]]
	}
	return [...]board.Colour{empty: board.None, own: e.toPlay, theirs: e.toPlay.Opponent()}[e.groups.find(e.View)]
}

// WinningMoves returns how many moves would connect a colour at once in a
// loaded, unfinished position, and one of them.
func (e *Encoder) WinningMoves(colour board.Colour) (count int, move board.Move) {
	side := uint8(own)
	if colour != e.toPlay {
		side = theirs
	}
	count, point := e.groups.winningPoints(side)
	i, _ := slices.BinarySearch(e.Points, point)
	return count, e.Cells[i]
}

// Encode writes the planes of a loaded, unfinished position, those of each
// point at point*stride.
func (e *Encoder) Encode(out []uint8, stride int) {
	g, to := &e.groups, &e.distances.to
	e.distances.measure(e.View, g)
	chance := uint8(e.percolation.run(e.View, g, e.kernel) * full / laneCount)
	shortest, mostPivotal := [2]uint8{far, far}, uint16(1)
	for i, point := range e.Points {
		if g.holds[point] == empty {
			shortest[0] = min(shortest[0], to[top][point]+to[bottom][point])
			shortest[1] = min(shortest[1], to[left][point]+to[right][point])
			mostPivotal = max(mostPivotal, e.percolation.tallies[i][kernel.Pivotal])
		}
	}
	lead := uint8(64 + 12*min(max(int(shortest[1])-int(shortest[0]), -5), 5))
	perPivotal := full << 16 / int(mostPivotal)

	for i, point := range e.Points {
		planes := (*[Planes]uint8)(out[int(point)*stride:])
		*planes = e.fixed[i]
		holds, counts := g.holds[point], &e.percolation.tallies[i]
		planes[planeHolds+holds] = full
		planes[planeLead], planes[planeChance] = lead, chance
		for side := range 2 {
			a, b := to[2*side][point], to[2*side+1][point]
			planes[planeDistance+2*side], planes[planeDistance+2*side+1] = e.closeness[a], e.closeness[b]
			planes[planeJoined+2*side], planes[planeJoined+2*side+1] = joined[a], joined[b]
			// A stone costs no move, so it can lie below the shortest empty route.
			// The last term is large if either edge is out of reach, and else 0.
			detour := max(int(a+b)-int(shortest[side]), 0) + int(max(a, b)+1)&(far+1)
			planes[planeRoute+side] = routeLevels[min(detour, len(routeLevels)-1)]
			planes[planeLinks+side] = linkLevels[g.nearby[point][side].count]
		}
		for j, n := range counts[:kernel.Pivotal] {
			planes[planeReach+j] = uint8(uint32(n) * full / laneCount)
		}
		planes[planePivotal] = e.root[counts[kernel.Pivotal]]
		planes[planePivotal+1] = uint8(min(int(counts[kernel.Pivotal])*perPivotal>>16, full))
		paired := e.percolation.paired[point]
		planes[planeBridge], planes[planeBridge+1] = full*(paired&own), full*(paired/theirs)
	}
}

// joined goes by two-distance: 0 is the edge's own chain, and 1 its liberties
// and the chains that have two of them.
var joined = [far + 1]uint8{full, 64}
