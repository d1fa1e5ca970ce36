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
func (g *Game) Rhombus() (*Game, error) {
	from, to := g.Shape, g.Shape.Rhombus()
	switch to {
	case nil:
		return nil, fmt.Errorf("%s cannot be played on a Hex board", from.Game())
	case from:
		return g, nil
	}
	padded := &Game{Shape: to}
	padded.Root = padded.embed(g, g.Root)
	var padding []Stone
	for cell := range board.Move(to.Cells()) {
		if !from.Cell(to.Point(cell)).IsCell() {
			padding = append(padding, Stone{cell, board.Black})
		}
	}
	padded.Root.Setup = append(padding, padded.Root.Setup...)
	return padded, nil
}

// embed copies a tree of another game onto this one's rhombus, with the cursor.
func (g *Game) embed(original *Game, n *Node) *Node {
	from, to := original.Shape, g.Shape
	image := func(m board.Move) board.Move {
		if !m.IsCell() {
			return m
		}
		return to.Cell(from.Point(m))
	}
	copied := &Node{Forfeit: n.Forfeit, ToPlay: n.ToPlay}
	if n == original.Cursor {
		g.Cursor = copied
	}
	for _, stone := range n.Setup {
		copied.Setup = append(copied.Setup, Stone{image(stone.Cell), stone.Colour})
	}
	for _, p := range n.Properties {
		if slices.Contains(markProperties, p.Name) {
			p.Values = embedMarks(p, from, image)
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
		copied.Children = append(copied.Children, g.embed(original, child))
	}
	return copied
}

// embedMarks renames the cells of a property. What is no cell stays as it is.
func embedMarks(p Property, from *board.Shape, image func(board.Move) board.Move) []string {
	var values []string
	for _, value := range p.Values {
		points := value
		if p.Name == "LB" {
			points, _, _ = strings.Cut(value, ":")
		}
		cells, err := parseCells(from, token(points))
		if err != nil {
			values = append(values, value)
		}
		for _, cell := range cells {
			values = append(values, from.Rhombus().Name(image(cell))+value[len(points):])
		}
	}
	return values
}
