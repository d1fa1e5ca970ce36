package inferior

import (
	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// Kill says that a stone on one empty cell would kill another.
type Kill struct{ Killer, Victim board.Move }

// Settle fills every cell that is dead or captured in either colour's graph, and
// leaves the kills among those that remain. It sees along whole groups, where
// rings see only neighbours, at some microseconds a call. If only is a colour,
// the other one captures nothing.
func (b *Board) Settle(only board.Colour) {
	for {
		b.empties = b.cells[board.None].Append(b.empties[:0])
		for v, cell := range b.empties {
			b.vertex[cell] = int16(v)
		}
		b.kills[board.Black], b.kills[board.White] = b.kills[board.Black][:0], b.kills[board.White][:0]
		b.winner = board.None
		from := len(b.trail)
		if b.graphs[cellset.WidthFor(len(b.empties)+2)].settle(b, only); len(b.trail) == from {
			return
		}
		b.Spread(from, only)
	}
}

// Winner returns the colour whose stones joined its sides at the end of Settle,
// or None.
func (b *Board) Winner() board.Colour { return b.winner }

// Kills returns those by a colour's stones, as Settle left them.
func (b *Board) Kills(c board.Colour) []Kill { return b.kills[c] }

type anyGraph interface {
	settle(b *Board, only board.Colour)
}

func newGraphs() [cellset.Widths]anyGraph {
	return [...]anyGraph{
		new(graph[[0]uint64, [0]uint64]),
		new(graph[[1]uint64, [0]uint64]),
		new(graph[[1]uint64, [1]uint64]),
		new(graph[[1]uint64, [4]uint64]),
		new(graph[[1]uint64, [9]uint64]),
	}
}

// graph is one colour's view of the board. Its vertices are the empty cells and
// then the two sides, and two are adjacent if they touch or touch one group. A
// cell whose neighbours are all adjacent is dead: any path can skip it.
type graph[W, X cellset.Width] struct {
	// near has each vertex's neighbours and itself. joined adds the cells that
	// touch the same side, which are as good as adjacent.
	near, joined []cellset.Dense[W, X]
	// killers has, by colour and vertex, the cells whose stone would kill it.
	killers [3][]cellset.Dense[W, X]
	stack   []board.Move
}

func (g *graph[W, X]) settle(b *Board, only board.Colour) {
	n := len(b.empties)
	if len(g.near) < n+2 {
		for _, sets := range []*[]cellset.Dense[W, X]{&g.near, &g.joined, &g.killers[board.Black], &g.killers[board.White]} {
			*sets = make([]cellset.Dense[W, X], min(cellset.Dense[W, X]{}.Room(), len(b.around)+2))
		}
	}
	clear(g.killers[board.Black][:n])
	clear(g.killers[board.White][:n])
	var dead cellset.Dense[W, X]
	for c := board.Black; c <= board.White; c++ {
		if !g.build(b, c) {
			b.winner = c
			return
		}
		dead = dead.Or(g.findKillers(n, c))
	}
	for !dead.Empty() {
		var v int
		v, dead = dead.Pop()
		b.Put(b.empties[v], b.rings[b.empties[v]].commoner(), Dead)
	}
	for c := board.Black; c <= board.White; c++ {
		for v, victim := range b.empties {
			for rest := g.killers[c][v]; !rest.Empty(); {
				var k int
				k, rest = rest.Pop()
				killer := b.empties[k]
				b.kills[c] = append(b.kills[c], Kill{killer, victim})
				if g.killers[c][k].Has(v) && c != only.Opponent() && b.stones[victim]|b.stones[killer] == board.None {
					b.Put(victim, c, Captured)
					b.Put(killer, c, Captured)
				}
			}
		}
	}
}

// build makes a colour's graph, unless the colour has joined its sides.
func (g *graph[W, X]) build(b *Board, c board.Colour) bool {
	var none cellset.Dense[W, X]
	n, stones := len(b.empties), b.stones
	for v, cell := range b.empties {
		near := none.With(v)
		for _, other := range &b.around[cell] {
			if stones[other] == board.None {
				near = near.With(int(b.vertex[other]))
			}
		}
		g.near[v] = near
	}
	var seen cellset.Set
	seen.Add(board.Move(len(b.around)))
	var sides [2]cellset.Dense[W, X]
	for side, cells := range b.sides[c] {
		for _, cell := range cells {
			switch {
			case stones[cell] == board.None:
				sides[side] = sides[side].With(int(b.vertex[cell]))
			case stones[cell] == c && !seen.Has(cell):
				sides[side] = sides[side].Or(g.liberties(b, cell, &seen))
			}
		}
		for _, cell := range b.sides[c][1] {
			if side == 0 && seen.Has(cell) {
				return false
			}
		}
	}
	for cell := range b.cells[c].All() {
		if !seen.Has(cell) {
			liberties := g.liberties(b, cell, &seen)
			addToEach(g.near, liberties, liberties)
		}
	}
	copy(g.joined, g.near[:n])
	for side, cells := range sides {
		addToEach(g.near, cells, none.With(n+side))
		g.joined[n+side] = cells.With(n + side)
		addToEach(g.joined, cells, g.joined[n+side])
	}
	return true
}

func addToEach[W, X cellset.Width](sets []cellset.Dense[W, X], which, members cellset.Dense[W, X]) {
	for !which.Empty() {
		var v int
		v, which = which.Pop()
		sets[v] = sets[v].Or(members)
	}
}

// liberties returns the empty cells next to a stone's group, and marks it seen.
func (g *graph[W, X]) liberties(b *Board, stone board.Move, seen *cellset.Set) (cells cellset.Dense[W, X]) {
	seen.Add(stone)
	stack := append(g.stack[:0], stone)
	for i := 0; i < len(stack); i++ {
		for _, cell := range &b.around[stack[i]] {
			if b.stones[cell] == board.None {
				cells = cells.With(int(b.vertex[cell]))
			} else if b.stones[cell] == b.stones[stone] && !seen.Has(cell) {
				seen.Add(cell)
				stack = append(stack, cell)
			}
		}
	}
	g.stack = stack
	return cells
}

// findKillers looks at the gaps, the pairs of a cell's neighbours that are not
// adjacent. The graph's colour kills the cell with a stone that closes them all,
// and its opponent with one that lies at an end of each. It returns the cells
// that have no gap.
func (g *graph[W, X]) findKillers(n int, c board.Colour) (dead cellset.Dense[W, X]) {
	var none, all cellset.Dense[W, X]
	all = all.Below(n)
	for v := range n {
		self := none.With(v)
		around := g.near[v].Minus(self)
		closers, ends, gaps := all.Minus(self), all, false
		for rest := around; !rest.Empty() && !closers.Or(ends).Empty(); {
			var u int
			u, rest = rest.Pop()
			apart := around.Minus(g.joined[u])
			if apart.Empty() {
				continue
			}
			if _, others := apart.Pop(); !others.Empty() {
				apart = none
			}
			closers, ends, gaps = closers.And(g.joined[u]), ends.And(apart.With(u)), true
		}
		if !gaps {
			dead = dead.With(v)
			continue
		}
		g.killers[c][v] = g.killers[c][v].Or(closers)
		g.killers[c.Opponent()][v] = g.killers[c.Opponent()][v].Or(ends)
	}
	return dead
}
