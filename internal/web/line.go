package web

import (
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/record"
)

// mostSteps bounds a game with all its variations, which must fit in an address.
const mostSteps = 10_000

var errTooManySteps = fmt.Errorf("the game and its variations are longer than the limit of %d moves", mostSteps)

// line is some steps, then the ways to go on from there, the main one first.
type line struct {
	Moves []string `json:"moves"`
	// Nodes share out Moves among a record's nodes, starting in the outermost
	// line with the root. A step that they leave over is a node by itself.
	Nodes      []node `json:"nodes,omitempty"`
	Variations []line `json:"variations,omitempty"`
}

// node is what a record's node holds besides its steps, and how many those are.
type node struct {
	Steps      int        `json:"steps"`
	Forfeit    bool       `json:"forfeit,omitempty"`
	Properties []property `json:"properties,omitempty"`
}

func (n node) isPlain() bool { return n.Steps == 1 && !n.Forfeit && n.Properties == nil }

type property struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// stepBudget counts the steps and empty nodes that a tree may still take.
type stepBudget int

func (r *stepBudget) use(n int) error {
	if *r -= stepBudget(n); *r < 0 {
		return errTooManySteps
	}
	return nil
}

func (r *stepBudget) step(so *replay, step string) (*record.Node, error) {
	before := so.length
	n, err := so.step(step)
	if err != nil {
		return nil, err
	}
	return n, r.use(so.length - before)
}

// writeLine returns a node and all that follows it as a line. Playing the steps
// holds them to the same limits as the requests that will carry them. Plain nodes
// at the line's end go without saying, unless they are among the first keep.
func (r *stepBudget) writeLine(so replay, n *record.Node, keep int) (line, error) {
	out := line{Moves: []string{}}
	for {
		steps := n.Steps(so.pos)
		for _, step := range steps {
			if _, err := r.step(&so, step); err != nil {
				return out, err
			}
		}
		if err := r.use(max(0, 1-len(steps))); err != nil {
			return out, err
		}
		described := node{Steps: len(steps), Forfeit: n.Forfeit}
		for _, p := range n.Properties {
			described.Properties = append(described.Properties, property(p))
		}
		out.Moves, out.Nodes = append(out.Moves, steps...), append(out.Nodes, described)
		if len(n.Children) != 1 {
			break
		}
		n = n.Children[0]
	}
	for last := len(out.Nodes) - 1; last >= keep && out.Nodes[last].isPlain(); last-- {
		out.Nodes = out.Nodes[:last]
	}
	for _, child := range n.Children {
		variation, err := r.writeLine(so, child, 0)
		if err != nil {
			return out, err
		}
		out.Variations = append(out.Variations, variation)
	}
	return out, nil
}

// grow is the reverse of writeLine: it adds a line below a node.
func (r *stepBudget) grow(so replay, parent *record.Node, l line) error {
	for moves, nodes := l.Moves, l.Nodes; len(moves) > 0 || len(nodes) > 0; {
		described := node{Steps: 1}
		if len(nodes) > 0 {
			described, nodes = nodes[0], nodes[1:]
		}
		count := described.Steps
		if count < 0 || count > len(moves) {
			return fmt.Errorf(`"steps" is %d: want 0 to %d, the moves that are left`, count, len(moves))
		}
		var err error
		if parent, err = r.addNode(&so, parent, described, moves[:count]); err != nil {
			return err
		}
		moves = moves[count:]
	}
	for _, variation := range l.Variations {
		if err := r.grow(so, parent, variation); err != nil {
			return err
		}
	}
	return nil
}

// addNode adds a node with its steps, or several if the steps do not fit in one,
// and returns the last.
func (r *stepBudget) addNode(so *replay, parent *record.Node, described node, steps []string) (*record.Node, error) {
	n := parent.Add(board.None, board.NoMove)
	for _, p := range described.Properties {
		if err := p.check(); err != nil {
			return nil, err
		}
		n.Properties = append(n.Properties, record.Property(p))
	}
	for _, step := range steps {
		part, err := r.step(so, step)
		if err != nil {
			return nil, err
		}
		if n.ToPlay != board.None || n.HasMove() && (part.HasMove() || len(part.Setup) > 0) {
			n = n.Add(board.None, board.NoMove)
		}
		n.Setup, n.ToPlay = append(n.Setup, part.Setup...), part.ToPlay
		if part.HasMove() {
			n.Colour, n.Move, n.Forfeit = part.Colour, part.Move, part.Move == board.Resign && (part.Forfeit || described.Forfeit)
		}
	}
	return n, r.use(max(0, 1-len(steps)))
}

// ownProperties are those that the board and the steps stand for.
var ownProperties = []string{"B", "W", "AB", "AW", "AE", "PL", "SZ", "GM"}

// check refuses what would be written as something other than a property.
func (p property) check() error {
	switch {
	case p.Name == "" || strings.Trim(p.Name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "":
		return fmt.Errorf("property %+.24q: want a name in capital letters", p.Name)
	case slices.Contains(ownProperties, p.Name):
		return fmt.Errorf(`property %s cannot be given: it is written from "game", "size" and "moves"`, p.Name)
	case len(p.Values) == 0:
		return fmt.Errorf("property %.24s has no values", p.Name)
	}
	return nil
}
