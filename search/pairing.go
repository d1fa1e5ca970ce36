package search

import (
	"slices"

	"hexane/board"
)

// On a Hex board one cell longer than it is wide, the two triangles on either
// side of the short diagonal mirror each other. A player who answers every move
// on its mirror cell stops the opponent from crossing the long way. A longer
// board holds several such boards, and blocking any one is enough.

// pairing returns the colour that has such a win, or None, and the move that it
// must make now, or NoMove if it is free or not to move.
func pairing(pos board.Position) (holder board.Colour, reply board.Move) {
	shape := pos.Shape()
	long, short := shape.Grid()
	if shape.Rhombus() != shape || long == short {
		return board.None, board.NoMove
	}
	holder = board.Black
	cell := func(along, across int) board.Move { return shape.Cell(board.Point{X: along, Y: across}) }
	if long < short {
		long, short, holder = short, long, board.White
		cell = func(along, across int) board.Move { return shape.Cell(board.Point{X: across, Y: along}) }
	}
	reply = board.NoMove
	for offset := range long - short {
		unanswered := 0
		var answer board.Move
		for across := range short {
			for along := range short - across {
				a, b := cell(offset+along, across), cell(offset+short-across, short-1-along)
				if pos.At(b) == holder.Opponent() {
					a, b = b, a
				}
				switch {
				case pos.At(a) != holder.Opponent() || pos.At(b) == holder:
				case pos.At(b) == board.None:
					unanswered, answer = unanswered+1, b
				default:
					unanswered += 2 // the pair is lost for good
				}
			}
		}
		if unanswered == 0 {
			return holder, board.NoMove
		}
		if unanswered == 1 && pos.ToPlay() == holder {
			reply = answer
		}
	}
	if reply == board.NoMove {
		return board.None, board.NoMove
	}
	return holder, reply
}

// pairingAmong is pairing for a choice among some moves. If it names the mover,
// it gives the move to play.
func pairingAmong(pos board.Position, moves []board.Move) (holder board.Colour, move board.Move) {
	switch holder, move = pairing(pos); {
	case holder != pos.ToPlay():
	case !move.IsCell(): // no move can spoil the win, so one may as well advance
		move = append(advancing(pos, moves), moves[0])[0]
	case !slices.Contains(moves, move):
		return board.None, board.NoMove
	}
	return holder, move
}
