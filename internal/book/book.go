// Package book holds the value of each first move on square Hex boards, from
// the engine's own analysis. tools/book regenerates it.
package book

import (
	_ "embed"
	"math"
	"strconv"
	"strings"

	"hexane/board"
)

// Each line of the table is a shape, a colon and then, for each cell in order, Black's
// chance in percent after opening there.
//
//go:embed openings.txt
var table string

// Openings is Black's win rate after each first move, by cell.
type Openings []float64

// For returns the openings of a shape, or nil if the table lacks it.
func For(shape *board.Shape) Openings {
	for line := range strings.Lines(table) {
		values, found := strings.CutPrefix(line, shape.String()+":")
		if !found {
			continue
		}
		var openings Openings
		for field := range strings.FieldsSeq(values) {
			percent, _ := strconv.ParseFloat(field, 64) // a test reads the whole table
			openings = append(openings, percent/100)
		}
		return openings
	}
	return nil
}

// Even returns the cells that are about as near even as any, or nil if none is
// near, as on a board small enough to solve.
func (o Openings) Even() []board.Move {
	const near, alike = 0.15, 0.015
	least := near
	for _, winrate := range o {
		least = min(least, math.Abs(winrate-0.5))
	}
	var cells []board.Move
	for cell, winrate := range o {
		if math.Abs(winrate-0.5) <= least+alike {
			cells = append(cells, board.Move(cell))
		}
	}
	return cells
}
