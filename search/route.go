package search

import (
	"math/bits"
	"slices"

	"hexane/board"
)

// shortestPathCells returns those of some moves that bring the mover one stone
// nearer to joining two borders that win, those with the fewest alternatives first.
func shortestPathCells(pos board.Position, moves []board.Move) []board.Move {
	rules := pos.Shape().Rules()
	var cells []board.Move
	var along []int
	least := unreachable
	for _, goal := range rules.Goals {
		if goal.Colour != pos.ToPlay() || bits.OnesCount8(goal.Borders) != 2 {
			continue
		}
		from := distances(pos, rules.Borders[bits.TrailingZeros8(goal.Borders)].Cells)
		to := distances(pos, rules.Borders[bits.Len8(goal.Borders)-1].Cells)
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

const unreachable = 1 << 20

// distances returns how many stones the mover needs to join each cell to a
// border, the cell's own included.
func distances(pos board.Position, border []board.Move) []int {
	distance := slices.Repeat([]int{unreachable}, pos.Shape().Cells())
	var queue []board.Move
	reach := func(cell board.Move, d int) {
		if !cell.IsCell() {
			return
		}
		stone := pos.At(cell)
		if stone == board.None {
			d++
		}
		if stone != pos.ToPlay().Opponent() && d < distance[cell] {
			distance[cell], queue = d, append(queue, cell)
		}
	}
	for _, cell := range border {
		reach(cell, 0)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, next := range pos.Shape().Neighbours(queue[0]) {
			reach(next, distance[queue[0]])
		}
	}
	return distance
}

// quickest returns a move that hastens a win which no move can spoil.
func quickest(pos board.Position, moves []board.Move) board.Move {
	return append(shortestPathCells(pos, moves), moves[0])[0]
}

const (
	// From sureWinrate on, almost any move seems to win.
	sureWinrate = 0.98
	// hasteCost is the win rate that a more direct move may give up.
	hasteCost = 0.005
)

// hasten stops a player who is sure to win from wandering: it searches again
// among the moves on a shortest path, and takes one that is as safe.
func (j *job) hasten(q question, r Result) Result {
	q.moves, q.show = shortestPathCells(q.pos, q.moves), nil
	if len(q.moves) == 0 || slices.Contains(q.moves, r.Move) || !j.inTime(q.budget) {
		return r
	}
	q.budget, q.thorough = q.budget.split(2), len(q.moves) == 1
	if direct := j.grow(q, false); direct.Winrate >= r.Winrate-hasteCost {
		return promote(r, direct.Candidates[0])
	}
	return r
}
