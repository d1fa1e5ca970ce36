package record

import (
	"errors"
	"fmt"
	"strings"

	"hexane/board"
)

// A step is a node as move lists, the JSON API and the page's address spell it:
//
//	f6, pass, swap-sides     a move in turn: see [board.Position.NextMover]
//	w:f6                     a move by a given colour
//	ab:a1+aw:b2+ae:c3+pl:w   set-up: black, white, emptied, and who is to play

var (
	stepLetters = [...]string{board.None: "e", board.Black: "b", board.White: "w"}
	setupKinds  = map[string]board.Colour{"ae": board.None, "ab": board.Black, "aw": board.White}
)

// ParseStep reads a step, in any case, as the node that follows pos. It does
// not play it. A plain "swap" stands for the given form of swap.
func ParseStep(pos board.Position, text string, swap board.Move) (*Node, error) {
	text = strings.ToLower(text)
	if isSetup(text) {
		return parseSetup(pos.Shape(), text)
	}
	node := &Node{Colour: pos.NextMover(), Move: swap}
	var err error
	if colour, name, ok := strings.Cut(text, ":"); ok {
		if node.Colour, err = board.ParseColour(colour); err != nil {
			return nil, err
		}
		text = name
	}
	if node.Forfeit = text == "forfeit"; text != "swap" {
		node.Move, err = ParseMove(pos.Shape(), text)
	}
	return node, err
}

// isSetup reports whether lower-case text starts with a step of set-up.
func isSetup(text string) bool {
	if len(text) < 3 || text[2] != ':' {
		return false
	}
	_, adds := setupKinds[text[:2]]
	return adds || text[:2] == "pl"
}

func parseSetup(shape *board.Shape, text string) (*Node, error) {
	node := &Node{Move: board.NoMove}
	for part := range strings.SplitSeq(text, "+") {
		var err error
		kind, value, _ := strings.Cut(part, ":")
		if c, adds := setupKinds[kind]; adds {
			stone := Stone{Colour: c}
			if stone.Cell, err = shape.ParseMove(value); err == nil && !stone.Cell.IsCell() {
				err = errors.New("set-up takes only cells")
			}
			node.Setup = append(node.Setup, stone)
		} else if kind == "pl" {
			node.ToPlay, err = board.ParseColour(value)
		} else {
			err = fmt.Errorf("unknown set-up %s: want ab, aw, ae or pl", quote(part))
		}
		if err != nil {
			return nil, err
		}
	}
	return node, nil
}

// Steps returns the steps, from none to three, that the node stands for when
// it follows pos.
func (n *Node) Steps(pos board.Position) []string {
	var steps, setup []string
	endSetup := func() {
		if len(setup) > 0 {
			steps, setup = append(steps, strings.Join(setup, "+")), nil
		}
	}
	for _, stone := range n.Setup {
		setup = append(setup, "a"+stepLetters[stone.Colour]+":"+pos.Shape().Name(stone.Cell))
	}
	if n.HasMove() {
		endSetup()
		move := pos.Shape().Name(n.Move)
		if n.Colour != pos.NextMover() {
			move = stepLetters[n.Colour] + ":" + move
		}
		steps = append(steps, move)
	}
	if n.ToPlay != board.None {
		setup = append(setup, "pl:"+stepLetters[n.ToPlay])
	}
	endSetup()
	return steps
}

// ParseMove reads a lower-case move, with the words that only records use.
func ParseMove(shape *board.Shape, text string) (board.Move, error) {
	switch text {
	case "forfeit":
		return board.Resign, nil
	case "swap":
		return plainSwap(shape), nil
	}
	return shape.ParseMove(text)
}

// plainSwap is what "swap" means in a record: swap-pieces on any Hex board, as
// the web sites have it, even where that transposes an uneven one.
func plainSwap(shape *board.Shape) board.Move {
	if shape.Rhombus() == shape {
		return board.SwapPieces
	}
	return board.SwapSides
}
