// Package route finds the fewest stones that would join a player's borders.
package route

import (
	"math/bits"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

const unreachable = 1 << 20

// Finder finds routes on one shape, for one goroutine. Positions are given as
// stones by cell.
type Finder struct {
	shape *board.Shape
	// The latest flood reached each cell in seen from this neighbour, and
	// needed so many stones to get there, the cell's own included.
	seen     cellset.Set
	from     []board.Move
	distance []int

	level, next, route []board.Move
}

// New returns a Finder for a shape.
func New(shape *board.Shape) *Finder {
	return &Finder{shape: shape, from: make([]board.Move, shape.Cells()), distance: make([]int, shape.Cells())}
}

// Shortest returns the empty cells of one shortest route in a game where each
// colour has two borders to join. It uses only the empty cells in usable, unless
// that is nil, and returns none if there is no route. The result is valid until
// the next call, and is found without allocating.
func (f *Finder) Shortest(stones []board.Colour, c board.Colour, usable *cellset.Set) []board.Move {
	goals := f.shape.Rules().Goals
	first, second := ends(goals[slices.IndexFunc(goals, func(g board.Goal) bool { return g.Colour == c })])
	f.route = f.route[:0]
	for cell := f.flood(stones, c, usable, first, 1<<second); cell.IsCell(); cell = f.from[cell] {
		if stones[cell] == board.None {
			f.route = append(f.route, cell)
		}
	}
	return f.route
}

// Advancing returns those of some moves that lie on the shortest routes through
// any of them, to any goal of two borders. The ones with the fewest
// alternatives come first.
func (f *Finder) Advancing(stones []board.Colour, c board.Colour, moves []board.Move) []board.Move {
	var cells []board.Move
	var along []int
	least := unreachable
	for _, goal := range f.shape.Rules().Goals {
		if goal.Colour != c || bits.OnesCount8(goal.Borders) != 2 {
			continue
		}
		first, second := ends(goal)
		from, to := f.distances(stones, c, first), f.distances(stones, c, second)
		length := func(cell board.Move) int { return from[cell] + to[cell] }
		nearest := slices.MinFunc(moves, func(a, b board.Move) int { return length(a) - length(b) })
		if length(nearest) < least {
			least, along = length(nearest), from
			cells = slices.DeleteFunc(slices.Clone(moves), func(cell board.Move) bool { return length(cell) > least })
		}
	}
	alternatives := map[int]int{}
	for _, cell := range cells {
		alternatives[along[cell]]++
	}
	slices.SortStableFunc(cells, func(a, b board.Move) int { return alternatives[along[a]] - alternatives[along[b]] })
	return cells
}

// ends returns the two borders of a goal.
func ends(goal board.Goal) (first, second int) {
	return bits.TrailingZeros8(goal.Borders), bits.Len8(goal.Borders) - 1
}

// distances returns how many stones a colour needs to join each cell to a border.
func (f *Finder) distances(stones []board.Colour, c board.Colour, border int) []int {
	for cell := range f.distance {
		f.distance[cell] = unreachable
	}
	f.flood(stones, c, nil, border, 0)
	return slices.Clone(f.distance)
}

// flood spreads from a border, a stone's worth at a time. It returns the first
// cell that touches one of the borders in goal, or NoMove.
func (f *Finder) flood(stones []board.Colour, c board.Colour, usable *cellset.Set, border int, goal uint8) board.Move {
	f.seen, f.level, f.next = cellset.Set{}, f.level[:0], f.next[:0]
	visit := func(cell, from board.Move) {
		if !cell.IsCell() || f.seen.Has(cell) {
			return
		}
		f.seen.Add(cell)
		f.from[cell] = from
		if stones[cell] == c {
			f.level = append(f.level, cell)
		} else if stones[cell] == board.None && (usable == nil || usable.Has(cell)) {
			f.next = append(f.next, cell)
		}
	}
	for _, cell := range f.shape.Rules().Borders[border].Cells {
		visit(cell, board.NoMove)
	}
	for distance := 0; len(f.level)+len(f.next) > 0; distance++ {
		for i := 0; i < len(f.level); i++ {
			cell := f.level[i]
			if f.distance[cell] = distance; f.shape.Touches(cell)&goal != 0 {
				return cell
			}
			for _, near := range f.shape.Neighbours(cell) {
				visit(near, cell)
			}
		}
		f.level, f.next = f.next, f.level[:0]
	}
	return board.NoMove
}
