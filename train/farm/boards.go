//go:build unix

package main

import (
	"fmt"

	"hexane/board"
	"hexane/internal/nn"
)

// view is a kind of board as the network sees it with one colour to play.
type view struct {
	Cells []board.Point
	// Edges has the points beyond the top, bottom, left and right.
	Edges       [4][]board.Point
	EmptyPlanes []uint8
}

func newView(shape *board.Shape, toPlay board.Colour) view {
	sampler := nn.NewSampler(shape, toPlay, nil)
	v := view{Cells: sampler.Points(), EmptyPlanes: make([]uint8, shape.Cells()*nn.Planes)}
	sampler.Encode(make([]board.Colour, shape.Cells()), v.EmptyPlanes)
	for i, border := range shape.Rules().Borders {
		for _, p := range border.Outside {
			edge := i
			if toPlay == board.White {
				edge, p.X, p.Y = i^2, p.Y, p.X
			}
			v.Edges[edge] = append(v.Edges[edge], p)
		}
	}
	return v
}

// parseBoards reads arguments such as "hex 11 600". It returns each game's shape,
// and for each argument the view of either colour.
func parseBoards(boards []string) (shapes []*board.Shape, views [][2]view, err error) {
	for _, text := range boards {
		var game, size string
		var count int
		if _, err := fmt.Sscan(text, &game, &size, &count); err != nil {
			return nil, nil, fmt.Errorf("board %q: want a game, a size and a count", text)
		}
		shape, err := board.ParseShape(game, size)
		if err != nil {
			return nil, nil, err
		}
		if columns, rows := shape.Grid(); !nn.Supports(shape) || min(columns, rows) < 3 {
			return nil, nil, fmt.Errorf("the network cannot learn on %s", shape)
		}
		for range count {
			shapes = append(shapes, shape)
		}
		views = append(views, [2]view{newView(shape, board.Black), newView(shape, board.White)})
	}
	return shapes, views, nil
}
