// Package template studies templates: whether a stone reaches a side of the board,
// or another stone, through given cells, although the opponent moves first.
package template

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge/cellset"
	"hexane/solve"
)

// Side is a side of a Hex or Rectangle Hex board, as its place in Rules.Borders.
type Side int

// The sides. Black owns the first two, and White the others.
const (
	Top Side = iota
	Bottom
	Left
	Right
	// NoSide is that of a template between two stones.
	NoSide Side = -1
)

// Sides are the names that [ParseSide] reads.
var Sides = []string{Top: "top", Bottom: "bottom", Left: "left", Right: "right"}

func (s Side) String() string { return Sides[s] }

// ParseSide reads a side's name, in any case.
func ParseSide(name string) (Side, error) {
	if i := slices.Index(Sides, strings.ToLower(name)); i >= 0 {
		return Side(i), nil
	}
	return 0, fmt.Errorf("unknown side %.24q: want %s", name, strings.Join(Sides, ", "))
}

// Template is a stone, a side or a second stone, and the empty cells between them.
type Template struct {
	// Position has the stone on it. Its other stones count too.
	Position board.Position
	Stone    board.Move
	Side     Side
	// To is the second stone, and counts only if Side is NoSide.
	To board.Move
	// Cells are those that the stone's owner may use. The opponent has all others.
	Cells []board.Move
}

// New puts a stone of the side's owner on a position, unless it is there. With no
// cells it takes the empty ones that are no further from the side than the stone.
func New(pos board.Position, stone board.Move, side Side, cells []board.Move) (Template, error) {
	t := Template{Position: pos, Stone: stone, Side: side, To: board.NoMove}
	if err := t.check(cells, stone); err != nil {
		return t, err
	}
	if pos.At(stone) == t.Owner().Opponent() {
		return t, fmt.Errorf("%s holds a %s stone, but the %s side is %s's", pos.Shape().Name(stone), pos.At(stone), side, t.Owner())
	}
	return t.place(t.Owner(), cells, stone)
}

// Between puts two stones on a position, unless they are there. They have the colour
// of one that is, or else are black. With no cells it takes the empty ones that are
// no further from either stone than the other is.
func Between(pos board.Position, stone, to board.Move, cells []board.Move) (Template, error) {
	t := Template{Position: pos, Stone: stone, Side: NoSide, To: to}
	if err := t.check(cells, stone, to); err != nil {
		return t, err
	}
	switch name := pos.Shape().Name; {
	case stone == to:
		return t, fmt.Errorf("both stones are on %s", name(stone))
	case pos.At(stone) != board.None && pos.At(to) == pos.At(stone).Opponent():
		return t, fmt.Errorf("%s holds a %s stone, but %s a %s one", name(stone), pos.At(stone), name(to), pos.At(to))
	}
	return t.place(cmp.Or(pos.At(stone), pos.At(to), board.Black), cells, stone, to)
}

func (t Template) check(cells []board.Move, stones ...board.Move) error {
	if shape := t.Position.Shape(); shape.Rhombus() == nil {
		return fmt.Errorf("%s has no top, bottom, left and right to connect to: templates are for hex and rectangle", shape.Game())
	}
	if slices.ContainsFunc(slices.Concat(cells, stones), func(m board.Move) bool { return !m.IsCell() }) {
		return errors.New("a template is made of cells, such as a1")
	}
	return nil
}

// place gives a template its stones and its cells.
func (t Template) place(owner board.Colour, cells []board.Move, stones ...board.Move) (Template, error) {
	for _, stone := range stones {
		if err := t.Position.Set(stone, owner); err != nil {
			return t, err
		}
	}
	t.Cells = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(cells))), func(cell board.Move) bool { return slices.Contains(stones, cell) })
	for _, cell := range t.Cells {
		if t.Position.At(cell) != board.None {
			return t, fmt.Errorf("cell %s is occupied", t.Position.Shape().Name(cell))
		}
	}
	if len(cells) == 0 {
		t.Cells = t.withinReach(t.Position.Stones(board.None))
	}
	return t, nil
}

// Owner returns the colour of the stone, and of what it is to reach.
func (t Template) Owner() board.Colour {
	if t.Side == NoSide {
		return t.Position.At(t.Stone)
	}
	return t.Position.Shape().Rules().Borders[t.Side].Owner
}

// withinReach returns those of some cells that are no further from the side than
// the stone, as the board is drawn, or no further from either stone than the other.
func (t Template) withinReach(cells []board.Move) []board.Move {
	shape := t.Position.Shape()
	if t.Side == NoSide {
		steps := func(from, to board.Move) int {
			x, y := shape.Point(to).X-shape.Point(from).X, shape.Point(to).Y-shape.Point(from).Y
			return max(x, -x, y, -y, x+y, -x-y)
		}
		return slices.DeleteFunc(slices.Clone(cells), func(cell board.Move) bool {
			return max(steps(cell, t.Stone), steps(cell, t.To)) > steps(t.Stone, t.To)
		})
	}
	distance := func(cell board.Move) float64 {
		p := shape.Point(cell)
		_, y := shape.Centre(p)
		return [...]float64{Top: y, Bottom: -y, Left: float64(p.X), Right: -float64(p.X)}[t.Side]
	}
	return slices.DeleteFunc(slices.Clone(cells), func(cell board.Move) bool { return distance(cell) > distance(t.Stone) })
}

// Result is what has been proved of a template.
type Result struct {
	// Known is false if the study was stopped before it could say whether the
	// stone Connects. Complete is false if it was stopped at all.
	Known, Connects, Complete bool
	// Carrier is cells that are enough. In a complete study none can be spared.
	Carrier []board.Move
	// Weak is the cells where a stone of the opponent, who then moves, stops it.
	// Cuts has that move for each, or NoMove if none is needed.
	Weak, Cuts []board.Move
	// Cut is a first move that stops a stone which does not connect, or NoMove if
	// none is needed.
	Cut   board.Move
	Nodes int64
}

// Study proves whether the stone connects, and then finds the weak cells and a
// least carrier. It stops when ctx is done, or after so many nodes unless that is 0.
func (t Template) Study(ctx context.Context, options solve.Options, nodes int64) Result {
	p := newProver(ctx, t, dfpn.Options{Threads: options.Threads, Memory: options.Memory}, nodes)
	first := p.prove(t.Cells)
	r := Result{Known: first.known, Connects: first.connects, Cut: first.cut, Carrier: first.carrier}
	without := func(cells []board.Move, cell board.Move) outcome {
		return p.prove(slices.DeleteFunc(slices.Clone(cells), func(m board.Move) bool { return m == cell }))
	}
	// A weak cell lies in every carrier, so each carrier found clears other cells.
	var spared cellset.Set
	for _, cell := range first.carrier {
		if spared.Has(cell) {
			continue
		}
		switch o := without(t.Cells, cell); {
		case o.connects:
			for _, other := range first.carrier {
				if !slices.Contains(o.carrier, other) {
					spared.Add(other)
				}
			}
			if len(o.carrier) < len(r.Carrier) {
				r.Carrier = o.carrier
			}
		case o.known:
			r.Weak, r.Cuts = append(r.Weak, cell), append(r.Cuts, o.cut)
		}
	}
	for _, cell := range r.Carrier {
		if slices.Contains(r.Carrier, cell) && !slices.Contains(r.Weak, cell) {
			if o := without(r.Carrier, cell); o.connects {
				r.Carrier = o.carrier
			}
		}
	}
	r.Complete, r.Nodes = !p.stopped, p.nodes
	return r
}
