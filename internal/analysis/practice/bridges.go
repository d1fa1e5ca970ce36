package practice

import (
	"slices"

	"hexane/board"
)

// group is a chain of stones, or a side of the board with the chains that touch it.
type group struct {
	// liberties are the empty cells beside it.
	liberties []board.Move
}

// groupsOf returns a colour's two sides, and then its chains that touch neither.
func groupsOf(pos board.Position, c board.Colour) []group {
	shape := pos.Shape()
	seen := make([]bool, shape.Cells())
	spread := func(from ...board.Move) (g group) {
		for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
			switch cell := queue[0]; {
			case !cell.IsCell():
			case pos.At(cell) == board.None && !slices.Contains(g.liberties, cell):
				g.liberties = append(g.liberties, cell)
			case pos.At(cell) == c && !seen[cell]:
				seen[cell] = true
				around := shape.Neighbours(cell)
				queue = append(queue, around[:]...)
			}
		}
		return g
	}
	var groups []group
	for _, side := range shape.Rules().Borders {
		if side.Owner == c {
			groups = append(groups, spread(side.Cells...))
		}
	}
	for _, stone := range pos.Stones(c) {
		if !seen[stone] {
			groups = append(groups, spread(stone))
		}
	}
	return groups
}

// bridged reports whether a colour has a win that a beginner can see: its sides
// are joined but for gaps that each have two cells of their own. It returns
// those cells. It tries one route to each chain, so it can miss such a win.
func bridged(pos board.Position, c board.Colour) (gaps []board.Move, joined bool) {
	if winner := pos.Winner(); winner != board.None {
		return nil, winner == c
	}
	const start, goal = 0, 1
	groups := groupsOf(pos, c)
	routes := map[int][]board.Move{start: nil}
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		route := routes[queue[0]]
		for next, g := range groups {
			if _, reached := routes[next]; reached {
				continue
			}
			shared := slices.DeleteFunc(slices.Clone(g.liberties), func(cell board.Move) bool {
				return !slices.Contains(groups[queue[0]].liberties, cell) || slices.Contains(route, cell)
			})
			if len(shared) >= 2 {
				routes[next], queue = slices.Concat(route, shared[:2]), append(queue, next)
			}
		}
	}
	gaps, joined = routes[goal]
	return gaps, joined
}

// CutsBridge reports whether an empty cell is one of the two in a bridge of a
// colour, between two stones or between a stone and its side.
func CutsBridge(pos board.Position, cell board.Move, c board.Colour) bool {
	shape := pos.Shape()
	holds := func(p board.Point) bool {
		if cell := shape.Cell(p); cell.IsCell() {
			return pos.At(cell) == c
		}
		return slices.ContainsFunc(shape.Rules().Borders, func(side board.Border) bool {
			return side.Owner == c && slices.Contains(side.Outside, p)
		})
	}
	around := shape.Point(cell).Neighbours()
	for i, p := range around {
		if twin := shape.Cell(p); twin.IsCell() && pos.At(twin) == board.None && holds(around[(i+1)%6]) && holds(around[(i+5)%6]) {
			return true
		}
	}
	return false
}
