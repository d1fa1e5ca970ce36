package analysis

import (
	"context"
	"slices"

	"hexane/board"
	"hexane/internal/analysis/template"
	"hexane/solve"
)

const (
	// A ladder runs at most highestLadder rows above the edge row.
	highestLadder = 3
	// ladderNodes bounds each question to the solver.
	ladderNodes = 100
)

// ladder is a stone that runs beside its owner's side, with the opponent to block.
type ladder struct {
	pos   board.Position
	stone board.Move
	side  template.Side
	// ahead has the cells in front of it that are no further from the side.
	ahead []board.Move
}

// lastLadder returns the ladder that the last stone on a Hex board goes on with:
// its owner's stone is behind it, and the opponent's lie between those and the side.
func lastLadder(pos board.Position) (ladder, bool) {
	shape := pos.Shape()
	owner, stone := pos.Last()
	if shape.Game() != "hex" || !stone.IsCell() {
		return ladder{}, false
	}
	columns, rows := shape.Grid()
	holds := func(p board.Point, c board.Colour) bool { return shape.Cell(p).IsCell() && pos.At(shape.Cell(p)) == c }
	at := shape.Point(stone)
	for side, border := range shape.Rules().Borders {
		height := func(p board.Point) int { return [...]int{p.Y, rows - 1 - p.Y, p.X, columns - 1 - p.X}[side] }
		if border.Owner != owner || height(at) < 1 || height(at) > highestLadder {
			continue
		}
		around := at.Neighbours()
		for forward, front := range around {
			down := 1
			if height(around[(forward+1)%6]) > height(at) {
				down = 5
			}
			back := (forward + 3) % 6
			blocker := around[(forward+2*down)%6]
			if height(front) != height(at) || !holds(around[back], owner) || !holds(front, board.None) || !holds(around[(forward+down)%6], board.None) ||
				!holds(blocker, owner.Opponent()) || !holds(blocker.Neighbours()[back], owner.Opponent()) {
				continue
			}
			l := ladder{pos: pos, stone: stone, side: template.Side(side)}
			for cell := range board.Move(shape.Cells()) {
				// The way down to the side may bend back by a cell a row.
				p := shape.Point(cell)
				if below := height(at) - height(p); below >= 0 && cell != stone && (p.X-at.X)*(front.X-at.X)+(p.Y-at.Y)*(front.Y-at.Y) >= -below {
					l.ahead = append(l.ahead, cell)
				}
			}
			return l, true
		}
	}
	return ladder{}, false
}

// study asks the solver whether the ladder reaches its side through the cells ahead.
func (l ladder) study() template.Result {
	empty := slices.DeleteFunc(slices.Clone(l.ahead), func(cell board.Move) bool { return l.pos.At(cell) != board.None })
	t := template.Template{Position: l.pos, Stone: l.stone, Side: l.side, Cells: empty}
	return t.Study(context.Background(), solve.Options{Threads: 1, Memory: 2 << 20}, ladderNodes)
}

// escape returns a stone ahead without which the ladder is proven to fail, or NoMove.
func (l ladder) escape(carrier []board.Move) board.Move {
	for _, cell := range l.ahead {
		around := l.pos.Shape().Neighbours(cell)
		if l.pos.At(cell) != l.pos.At(l.stone) || !slices.ContainsFunc(around[:], func(near board.Move) bool { return slices.Contains(carrier, near) }) {
			continue
		}
		without := l
		_ = without.pos.Set(cell, board.None)
		if result := without.study(); result.Known && !result.Connects {
			return cell
		}
	}
	return board.NoMove
}
