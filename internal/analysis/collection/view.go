package collection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hexane/board"
)

// view is one way to lay a game's board on the board asked about.
type view struct {
	// cells has the asked cell for each of the game's, or NoMove if it is not looked at.
	cells     []board.Move
	exchanged bool
}

func (v view) colour(c board.Colour) board.Colour {
	if v.exchanged {
		return c.Opponent()
	}
	return c
}

// wholeViews returns the ways in which one board is the other to the player to move.
func wholeViews(game, asked *board.Shape) []view {
	var views []view
	for _, symmetry := range asked.Symmetries() {
		if game == asked {
			views = append(views, view{cells: symmetry})
		}
		if isHex(game) && mirrorShape(game) == asked {
			cells := make([]board.Move, game.Cells())
			for cell := range cells {
				cells[cell] = symmetry[mirrorCell(board.Move(cell), game, asked)]
			}
			views = append(views, view{cells, true})
		}
	}
	return views
}

// Corner is the cells of a Hex board within Reach lines of both sides that meet at Cell.
type Corner struct {
	Shape *board.Shape
	Cell  board.Move
	Reach int
}

// usualReach holds the common corner sequences, and little of the middle game.
const usualReach = 6

// mostReach is as far as the middle of the board.
func mostReach(shape *board.Shape) int {
	columns, rows := shape.Grid()
	return (min(columns, rows) + 1) / 2
}

// corners returns the two acute corners and then the two obtuse ones.
func corners(shape *board.Shape, reach int) (all []Corner) {
	columns, rows := shape.Grid()
	for _, p := range []board.Point{{}, {X: columns - 1, Y: rows - 1}, {Y: rows - 1}, {X: columns - 1}} {
		all = append(all, Corner{shape, shape.Cell(p), reach})
	}
	return all
}

// FindCorner reads a corner's cell, or "acute" or "obtuse" for the one of those two that
// has the latest move, or else more stones. A reach of 0 is the usual one.
func FindCorner(pos board.Position, name string, reach int) (*Corner, error) {
	shape := pos.Shape()
	if !isHex(shape) || mostReach(shape) < 2 {
		return nil, errors.New("corners are for Hex boards of size 3 or more")
	}
	if reach == 0 {
		reach = min(usualReach, mostReach(shape))
	}
	if reach < 1 || reach > mostReach(shape) {
		return nil, fmt.Errorf("a corner of %s reaches 1 to %d lines, not %d", shape, mostReach(shape), reach)
	}
	all := corners(shape, reach)
	named := slices.DeleteFunc(slices.Clone(all), func(c Corner) bool {
		return !strings.EqualFold(name, c.Kind()) && !strings.EqualFold(name, shape.Name(c.Cell))
	})
	if len(named) == 0 {
		cells := shape.Names([]board.Move{all[0].Cell, all[1].Cell, all[2].Cell, all[3].Cell})
		return nil, fmt.Errorf("%+.24q is no corner of %s: want acute, obtuse, %s", name, shape, strings.Join(cells, ", "))
	}
	weight := func(c Corner) (stones int) {
		if _, last := pos.Last(); c.Has(last) {
			stones = shape.Cells()
		}
		for cell := range board.Move(shape.Cells()) {
			if c.Has(cell) && pos.At(cell) != board.None {
				stones++
			}
		}
		return stones
	}
	return new(slices.MaxFunc(named, func(a, b Corner) int { return weight(a) - weight(b) })), nil
}

// Kind returns "acute" or "obtuse".
func (c Corner) Kind() string {
	if p := c.Shape.Point(c.Cell); (p.X == 0) == (p.Y == 0) {
		return "acute"
	}
	return "obtuse"
}

// offset counts columns and rows from the corner.
func (c Corner) offset(cell board.Move) board.Point {
	p, from := c.Shape.Point(cell), c.Shape.Point(c.Cell)
	return board.Point{X: max(p.X-from.X, from.X-p.X), Y: max(p.Y-from.Y, from.Y-p.Y)}
}

// Has reports whether a move is a cell of the corner.
func (c Corner) Has(move board.Move) bool {
	return move.IsCell() && max(c.offset(move).X, c.offset(move).Y) < c.Reach
}

func (c Corner) byOffset() map[board.Point]board.Move {
	cells := map[board.Point]board.Move{}
	for _, cell := range c.Cells() {
		cells[c.offset(cell)] = cell
	}
	return cells
}

// Cells returns the corner's cells in order.
func (c Corner) Cells() []board.Move {
	return slices.DeleteFunc(board.New(c.Shape).Legal(), func(cell board.Move) bool { return !c.Has(cell) })
}

// views lays on the corner each like corner of a game's board, as it is and mirrored.
func (c Corner) views(game *board.Shape) (views []view) {
	if !isHex(game) || mostReach(game) < c.Reach {
		return nil
	}
	asked := c.byOffset()
	for _, other := range corners(game, c.Reach) {
		if other.Kind() != c.Kind() {
			continue
		}
		outside := slices.Repeat([]board.Move{board.NoMove}, game.Cells())
		plain, mirrored := view{cells: outside}, view{slices.Clone(outside), true}
		for p, cell := range other.byOffset() {
			plain.cells[cell], mirrored.cells[cell] = asked[p], asked[board.Point{X: p.Y, Y: p.X}]
		}
		views = append(views, plain, mirrored)
	}
	return views
}
