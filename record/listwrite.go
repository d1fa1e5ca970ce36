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
	moves, err := g.alternate(false)
	if err != nil {
		return g.stepList()
	}
	names := make([]string, len(moves))
	for i, m := range moves {
		names[i] = m.name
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

// Link returns a link to the main line on hexworld.org. It fails for games
// other than Hex, and for set-up that no moves and passes can stand for.
func (g *Game) Link() (string, error) {
	if g.Shape.Rhombus() != g.Shape {
		return "", fmt.Errorf("HexWorld shows only Hex, and this game is %s", g.Shape.Game())
	}
	moves, err := g.alternate(true)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "https://hexworld.org/board/#%sc1,", g.Shape.Size())
	for _, m := range moves {
		text.WriteString(m.linkCode())
	}
	if len(g.Ahead) > 0 {
		text.WriteByte(',')
		pos := g.Position()
		for _, n := range g.Ahead {
			if len(n.Setup) > 0 || n.HasMove() && n.Move != board.Resign && n.Colour != pos.ToPlay() || n.ToPlay != board.None {
				break // the page's address can go on in ways that a link cannot
			}
			if n.HasMove() {
				text.WriteString(namedMove{n.Colour, n.moveName(pos.Shape())}.linkCode())
			}
			_ = n.Apply(&pos) // the reader has played it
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

// alternate turns the main line into moves by each side in turn that reach the
// same position: set-up stones become moves, and passes fill the gaps.
func (g *Game) alternate(resignAnyTime bool) ([]namedMove, error) {
	_, want, err := g.Replay()
	if err != nil {
		return nil, err
	}
	var moves []namedMove
	b := newBuilder(g.Shape)
	play := func(c board.Colour, name string) {
		if err == nil {
			moves, err = append(moves, namedMove{c, name}), b.play(c, name)
		}
	}
	turnTo := func(c board.Colour) {
		if b.pos.ToPlay() != c {
			play(c.Opponent(), "pass")
		}
		if b.pos.ToPlay() != c { // a pass that ends a contract leaves White to play
			err = errNeedsSetup
		}
	}
	pos := board.New(g.Shape)
	for _, n := range g.MainLine() {
		for _, stone := range interleave(n.Setup, b.pos.ToPlay()) {
			turnTo(stone.Colour)
			play(stone.Colour, b.pos.Shape().Name(stone.Cell))
		}
		if n.HasMove() {
			switch {
			case n.Move != board.Resign || n.Colour == pos.ToPlay():
				turnTo(n.Colour)
			case resignAnyTime:
				turnTo(pos.ToPlay())
			default: // a pass before it would change whose turn it leaves
				return nil, errNeedsSetup
			}
			play(n.Colour, n.moveName(b.pos.Shape()))
		}
		if err != nil {
			return nil, errNeedsSetup
		}
		_ = n.Apply(&pos) // Replay has played it
	}
	if turnTo(want.ToPlay()); err != nil || b.pos.Hash() != want.Hash() {
		return nil, errNeedsSetup
	}
	return moves, nil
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
