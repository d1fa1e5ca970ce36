package search

import (
	"slices"

	"hexane/board"
)

// shortestPathCells returns the empty cells that bring the mover one stone
// nearer to a goal, those with the fewest alternatives first. It returns nil
// unless the game is Hex on its grid.
func shortestPathCells(pos board.Position) []board.Move {
	shape := pos.Shape()
	if shape.Rhombus() == nil {
		return nil
	}
	var sides [][]int
	for _, border := range shape.Rules().Borders {
		if border.Owner == pos.ToPlay() {
			sides = append(sides, distances(pos, border.Cells))
		}
	}
	var cells []board.Move
	least := unreachable
	for _, cell := range pos.Stones(board.None) {
		if length := sides[0][cell] + sides[1][cell]; length < least {
			least, cells = length, append(cells[:0], cell)
		} else if length == least {
			cells = append(cells, cell)
		}
	}
	alternatives := map[int]int{}
	for _, cell := range cells {
		alternatives[sides[0][cell]]++
	}
	slices.SortStableFunc(cells, func(a, b board.Move) int { return alternatives[sides[0][a]] - alternatives[sides[0][b]] })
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
	for _, cell := range shortestPathCells(pos) {
		if slices.Contains(moves, cell) {
			return cell
		}
	}
	return moves[0]
}
