package record

import (
	"strconv"

	"hexane/board"
)

// Names returns the name of each move. It is never nil, so JSON shows an empty
// list as [].
func Names(shape *board.Shape, moves []board.Move) []string {
	names := make([]string, len(moves))
	for i, move := range moves {
		names[i] = shape.Name(move)
	}
	return names
}

// rowOf returns the number in a cell's name.
func rowOf(shape *board.Shape, cell board.Move) int {
	row, _ := strconv.Atoi(shape.Name(cell)[1:])
	return row
}
