package record

import (
	"fmt"
	"slices"
	"strings"

	"hexane/board"
)

// markProperties are the SGF properties whose values start with a cell.
var markProperties = []string{"LB", "CR", "SQ", "TR", "MA"}

// Rhombus returns a Rectangle game as a game of Hex on a board padded with
// black stones, which any Hex program shows rightly. A Hex game is returned
// as it is.
func (r *Record) Rhombus() (*Record, error) {
	from, to := r.Shape, r.Shape.Rhombus()
	switch to {
	case nil:
		return nil, fmt.Errorf("%s cannot be played on a Hex board", from.Game())
	case from:
		return r, nil
	}
	padded := &Record{Shape: to, Root: embed(r.Root, from)}
	var padding []Stone
	for cell := range board.Move(to.Cells()) {
		if !from.Cell(to.Point(cell)).IsCell() {
			padding = append(padding, Stone{cell, board.Black})
		}
	}
	padded.Root.Setup = append(padding, padded.Root.Setup...)
	return padded, nil
}

// embed copies a tree onto the shape's rhombus.
func embed(n *Node, from *board.Shape) *Node {
	to := from.Rhombus()
	image := func(m board.Move) board.Move {
		if !m.IsCell() {
			return m
		}
		return to.Cell(from.Point(m))
	}
	copied := &Node{Forfeit: n.Forfeit, ToPlay: n.ToPlay}
	for _, stone := range n.Setup {
		copied.Setup = append(copied.Setup, Stone{image(stone.Cell), stone.Colour})
	}
	for _, p := range n.Properties {
		p.Values = slices.Clone(p.Values)
		for i, value := range p.Values {
			name, _, _ := strings.Cut(value, ":")
			if cell, err := from.ParseMove(name); err == nil && slices.Contains(markProperties, p.Name) {
				p.Values[i] = to.Name(image(cell)) + value[len(name):]
			}
		}
		copied.Properties = append(copied.Properties, p)
	}
	switch {
	case !n.HasMove():
	case n.Move.IsSwap(): // not legal on a board with other stones, and it moves none
		copied.Set("C", strings.TrimSpace("The players swap sides.\n"+n.Get("C")))
	default:
		copied.Colour, copied.Move = n.Colour, image(n.Move)
	}
	for _, child := range n.Children {
		copied.Children = append(copied.Children, embed(child, from))
	}
	return copied
}
