package record

import "hexane/board"

// Names returns the name of each move. It is never nil, so JSON shows an empty
// list as [].
func Names(shape *board.Shape, moves []board.Move) []string {
	names := make([]string, len(moves))
	for i, move := range moves {
		names[i] = shape.Name(move)
	}
	return names
}
