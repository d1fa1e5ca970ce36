package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hexane/board"
)

// MoveList returns the main line as "a3 swap-pieces f6". The list does not
// say which board it is for. It has plain moves, which other programs can read,
// unless only steps of set-up reach the position.
func (g *Game) MoveList() string {
	parts, err := alternate(g.Shape, false, g.MainLine())
	if err != nil {
		return g.stepList()
	}
	var names []string
	for _, m := range parts[0] {
		names = append(names, m.name)
	}
	return strings.Join(names, " ")
}

func (g *Game) stepList() string {
	var steps []string
	pos := board.New(g.Shape)
	for _, n := range g.MainLine() {
		steps = append(steps, n.Steps(pos)...)
		_ = n.Apply(&pos) // a move that cannot be played is still listed
	}
	return strings.Join(steps, " ")
}

// Link returns a link on hexworld.org to the main line, or to the line through
// the cursor. It fails for games other than Hex, and for set-up that no moves
// and passes can stand for.
func (g *Game) Link() (string, error) {
	if g.Shape.Rhombus() != g.Shape {
		return "", fmt.Errorf("HexWorld shows only Hex, and this game is %s", g.Shape.Game())
	}
	shown := g.shownLine()
	parts, err := alternate(g.Shape, true, shown, shown[len(shown)-1].next().mainLine())
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "https://hexworld.org/board/#%sc1", g.Shape.Size())
	for i, moves := range parts {
		if i == 0 || len(moves) > 0 {
			text.WriteByte(',')
		}
		for _, m := range moves {
			text.WriteString(m.linkCode())
		}
	}
	return text.String(), nil
}

type namedMove struct {
	colour board.Colour
	name   string
}

func (m namedMove) linkCode() string {
	for _, special := range linkCodes {
		if special.move == m.name && special.colour != m.colour.Opponent() {
			return special.code
		}
	}
	return m.name
}

var errNeedsSetup = errors.New("a link cannot hold this game's set-up and order of moves, but SGF or a move list can")

// alternate turns the parts of a line into moves by each side in turn that reach
// the same positions: set-up stones become moves, and passes fill the gaps.
func alternate(shape *board.Shape, resignAnyTime bool, parts ...[]*Node) ([][]namedMove, error) {
	a := alternator{builder: newBuilder(shape), resignAnyTime: resignAnyTime}
	want := board.New(shape)
	var moves [][]namedMove
	for _, part := range parts {
		for _, n := range part {
			a.add(n, want.ToPlay())
			if err := n.Apply(&want); err != nil {
				return nil, err
			}
		}
		if a.leaveTurnTo(want.ToPlay()); a.failed || a.pos.Hash() != want.Hash() {
			return nil, errNeedsSetup
		}
		moves, a.moves = append(moves, a.moves), nil
	}
	return moves, nil
}

type alternator struct {
	*builder
	moves                 []namedMove
	resignAnyTime, failed bool
}

// add spells a node that comes at a colour's turn.
func (a *alternator) add(n *Node, turn board.Colour) {
	for _, stone := range interleave(n.Setup, a.pos.NextMover()) {
		a.passTo(stone.Colour)
		a.move(stone.Colour, a.pos.Shape().Name(stone.Cell))
	}
	if !n.HasMove() {
		return
	}
	if n.Move == board.Resign { // a pass before it would change whose turn it leaves
		a.leaveTurnTo(turn)
		a.failed = a.failed || !a.resignAnyTime && n.Colour != a.pos.NextMover()
	} else {
		a.passTo(n.Colour)
	}
	a.move(n.Colour, n.moveName(a.pos.Shape()))
}

func (a *alternator) move(c board.Colour, name string) {
	a.moves, a.failed = append(a.moves, namedMove{c, name}), a.failed || a.play(c, name) != nil
}

// passTo makes the next move a colour's.
func (a *alternator) passTo(c board.Colour) {
	if a.pos.NextMover() != c {
		a.move(c.Opponent(), "pass")
	}
	a.failed = a.failed || a.pos.NextMover() != c // a pass that ends a contract leaves White to play
}

func (a *alternator) leaveTurnTo(c board.Colour) {
	if a.pos.ToPlay() != c {
		a.passTo(c)
	}
}

// interleave orders the stones that set-up adds so that they need few passes.
func interleave(setup []Stone, first board.Colour) []Stone {
	of := func(c board.Colour) []Stone {
		return slices.DeleteFunc(slices.Clone(setup), func(s Stone) bool { return s.Colour != c })
	}
	var mixed []Stone
	for a, b := of(first), of(first.Opponent()); len(a)+len(b) > 0; a, b = b, a {
		if len(a) > 0 {
			mixed, a = append(mixed, a[0]), a[1:]
		}
	}
	return mixed
}
