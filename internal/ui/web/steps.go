package web

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"hexane/board"
	"hexane/internal/game"
	"hexane/internal/record"
)

// A step is a record's node as the API and the page's address spell it:
//
//	f6, pass, swap-sides     a move by the side to move
//	w:f6                     a move by a given colour
//	ab:a1+aw:b2+ae:c3+pl:w   set-up: black, white, emptied, and who is to play

var (
	letters    = [...]string{board.None: "e", board.Black: "b", board.White: "w"}
	setupKinds = map[string]board.Colour{"ae": board.None, "ab": board.Black, "aw": board.White}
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

// step plays a step and returns it as a node.
func (r *replay) step(text string) (*record.Node, error) {
	node, err := parseStep(r.pos, strings.ToLower(text))
	if err != nil {
		return nil, fmt.Errorf("move %d: %w", r.pos.Moves()+1, err)
	}
	if r.length += max(1, len(node.Setup)); r.length > record.MaxMoves {
		return nil, fmt.Errorf("the game is longer than the limit of %d moves and set-up stones", record.MaxMoves)
	}
	return node, node.Apply(&r.pos)
}

func parseStep(pos board.Position, text string) (*record.Node, error) {
	kind, name, qualified := strings.Cut(text, ":")
	if _, adds := setupKinds[kind]; qualified && (adds || kind == "pl") {
		return parseSetup(pos.Shape(), text)
	}
	node := &record.Node{Colour: pos.ToPlay()}
	var err error
	if !qualified {
		name = text
	} else if node.Colour, err = board.ParseColour(kind); err != nil {
		return nil, err
	}
	if name == "swap" {
		name = pos.Shape().Name(game.SwapFor(pos.Shape()))
	}
	node.Move, err = pos.Shape().ParseMove(name)
	return node, err
}

func parseSetup(shape *board.Shape, text string) (*record.Node, error) {
	node := &record.Node{Move: board.NoMove}
	for part := range strings.SplitSeq(text, "+") {
		var err error
		kind, value, _ := strings.Cut(part, ":")
		if c, adds := setupKinds[kind]; adds {
			stone := record.Stone{Colour: c}
			if stone.Cell, err = shape.ParseMove(value); err == nil && !stone.Cell.IsCell() {
				err = errors.New("set-up takes only cells")
			}
			node.Setup = append(node.Setup, stone)
		} else if kind == "pl" {
			node.ToPlay, err = board.ParseColour(value)
		} else {
			err = fmt.Errorf("unknown set-up %+.24q: want ab, aw, ae or pl", part)
		}
		if err != nil {
			return nil, err
		}
	}
	return node, nil
}

// spell returns the steps that a node stands for, from none to three.
func spell(pos board.Position, node *record.Node) []string {
	var steps, setup []string
	endSetup := func() {
		if len(setup) > 0 {
			steps, setup = append(steps, strings.Join(setup, "+")), nil
		}
	}
	for _, stone := range node.Setup {
		setup = append(setup, "a"+letters[stone.Colour]+":"+pos.Shape().Name(stone.Cell))
	}
	if node.HasMove() {
		endSetup()
		move := pos.Shape().Name(node.Move)
		if node.Colour != pos.ToPlay() {
			move = letters[node.Colour] + ":" + move
		}
		steps = append(steps, move)
	}
	if node.ToPlay != board.None {
		setup = append(setup, "pl:"+letters[node.ToPlay])
	}
	endSetup()
	return steps
}

// stoneColour returns the colour that a move by c stands for. In a contract
// the stones are black, and so is whoever passes.
func stoneColour(pos board.Position, c board.Colour) colour {
	if pos.InContract() && c != board.None {
		return colour(board.Black)
	}
	return colour(c)
}
