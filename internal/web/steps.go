package web

import (
	"cmp"
	"fmt"

	"hexane/board"
	"hexane/record"
)

// boardRequest names a board in a request.
type boardRequest struct {
	Game string `json:"game"`
	Size size   `json:"size"`
}

func (b boardRequest) shape() (*board.Shape, error) {
	return board.ParseShape(cmp.Or(b.Game, board.Games()[0]), string(b.Size))
}

// replay is a line of play so far. It is a value: copy it to branch.
type replay struct {
	pos board.Position
	// length counts moves and set-up stones.
	length int
}

// step plays a step, as [record.ParseStep] reads it, and returns it as a node.
func (r *replay) step(text string) (*record.Node, error) {
	node, err := record.ParseStep(r.pos, text, r.pos.Shape().SwapMove())
	if err != nil {
		return nil, fmt.Errorf("move %d: %w", r.pos.Moves()+1, err)
	}
	if r.length += max(1, len(node.Setup)); r.length > record.MaxMoves {
		return nil, fmt.Errorf("the game is longer than the limit of %d moves and set-up stones", record.MaxMoves)
	}
	return node, node.Apply(&r.pos)
}

// stoneColour returns the colour that a move by c stands for. In a contract
// the stones are black, and so is whoever passes.
func stoneColour(pos board.Position, c board.Colour) colour {
	if pos.InContract() && c != board.None {
		return colour(board.Black)
	}
	return colour(c)
}
