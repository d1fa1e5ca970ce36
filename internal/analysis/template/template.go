// Package template studies edge templates: whether a stone reaches a side of the
// board through given cells, although the opponent moves first.
package template

import (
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

// Template is a stone, a side and the empty cells between them.
type Template struct {
	// Position has the stone on it. Its other stones count too.
	Position board.Position
	Stone    board.Move
	Side     Side
	// Cells are those that the side's owner may use. The opponent has all others.
	Cells []board.Move
}

// New puts a stone of the side's owner on a position, unless it is there. With no
// cells it takes the empty ones that are no further from the side than the stone.
func New(pos board.Position, stone board.Move, side Side, cells []board.Move) (Template, error) {
	shape := pos.Shape()
	if shape.Rhombus() == nil {
		return Template{}, fmt.Errorf("%s has no top, bottom, left and right to connect to: templates are for hex and rectangle", shape.Game())
	}
	t := Template{Stone: stone, Side: side, Cells: slices.Compact(slices.Sorted(slices.Values(cells))), Position: pos}
	switch {
	case !stone.IsCell() || len(cells) > 0 && !t.Cells[0].IsCell():
		return t, errors.New("a template is made of cells, such as a1")
	case pos.At(stone) == t.Owner().Opponent():
		return t, fmt.Errorf("%s holds a %s stone, but the %s side is %s's", shape.Name(stone), pos.At(stone), side, t.Owner())
	}
	if err := t.Position.Set(stone, t.Owner()); err != nil {
		return t, err
	}
	t.Cells = slices.DeleteFunc(t.Cells, func(cell board.Move) bool { return cell == stone })
	for _, cell := range t.Cells {
		if pos.At(cell) != board.None {
			return t, fmt.Errorf("cell %s is occupied", shape.Name(cell))
		}
	}
	if len(cells) == 0 {
		t.Cells = t.withinReach(t.Position.Legal())
	}
	return t, nil
}

// Owner returns the colour of the stone and the side.
func (t Template) Owner() board.Colour { return t.Position.Shape().Rules().Borders[t.Side].Owner }

// withinReach returns those of some cells that are no further from the side than
// the stone, as the board is drawn.
func (t Template) withinReach(cells []board.Move) []board.Move {
	shape := t.Position.Shape()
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
	Weak []board.Move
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
			r.Weak = append(r.Weak, cell)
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
