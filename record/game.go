// Package record reads games of Hex and its relatives in the formats that
// players exchange, and writes them as SGF, links and move lists.
//
// It reads SGF, Little Golem's files, links from HexWorld, PlayHex and trmph,
// the address of hexane's page, and plain move lists, and tells them apart by
// content. It fetches nothing. docs/records.md has the formats and the limits.
package record

import (
	"errors"
	"fmt"
	"slices"

	"hexane/board"
)

// Game is one game, as a tree of nodes. The readers return only games whose
// every variation can be played.
type Game struct {
	// Shape is the board at the start.
	Shape *board.Shape
	// Root holds the game's properties and any first set-up, but no move.
	Root *Node
	// SizeAssumed is set for a move list whose size nobody gave.
	SizeAssumed bool
	// Cursor is the node that a link shows, or nil for the end of the main line.
	Cursor *Node

	warnings []string
}

// Node is one step of a game: set-up, then a move, then a change of turn, each
// of them optional.
type Node struct {
	Setup []Stone
	// Colour made Move, or is None if the node has no move. During a contract
	// it names the player, as in [board.Position.ToPlay].
	Colour board.Colour
	Move   board.Move
	// Forfeit marks a Resign that was a loss on time or by default.
	Forfeit bool
	ToPlay  board.Colour
	// Properties are all the other SGF properties, such as C, PB and RE.
	Properties []Property
	// Children are the variations that follow, the main line first.
	Children []*Node
}

// Stone is one cell of set-up. None empties the cell.
type Stone struct {
	Cell   board.Move
	Colour board.Colour
}

// Property is an SGF property with its values unescaped.
type Property struct {
	Name   string
	Values []string
}

// New returns a game with no moves.
func New(shape *board.Shape) *Game { return &Game{Shape: shape, Root: &Node{}} }

// FromPosition returns the game that led to a position, with its set-up. It
// fails for the zero Position, and if the game is too long to be read back.
func FromPosition(pos board.Position) (*Game, error) {
	if pos.Shape() == nil {
		return nil, errors.New("the position has no board: make one with board.New")
	}
	if pos.Moves() > MaxMoves {
		return nil, errTooLong
	}
	history := []board.Position{pos}
	for pos.Undo() == nil {
		history = append(history, pos)
	}
	slices.Reverse(history)
	r := New(pos.Shape())
	node, replay := r.Root, board.New(r.Shape)
	for i, want := range history {
		if i > 0 {
			node = node.Add(want.Last())
			_ = replay.Play(node.Colour, node.Move) // it was legal on these same stones
		}
		if setup := difference(replay, want); len(setup) > 0 || replay.ToPlay() != want.ToPlay() {
			if i > 0 {
				node = node.Add(board.None, board.NoMove)
			}
			node.Setup, node.ToPlay = setup, want.ToPlay()
		}
		replay = want
	}
	return r, nil
}

func difference(from, to board.Position) []Stone {
	if from.Hash() == to.Hash() {
		return nil
	}
	var setup []Stone
	for cell := range board.Move(to.Shape().Cells()) {
		if from.At(cell) != to.At(cell) {
			setup = append(setup, Stone{cell, to.At(cell)})
			_ = from.Set(cell, to.At(cell))
		}
	}
	if from.InContract() && !to.InContract() { // ended by a stone that has since been removed
		setup = append(setup, Stone{0, board.White}, Stone{0, to.At(0)})
	}
	return setup
}

// Add appends a move as the node's last variation and returns its node.
func (n *Node) Add(c board.Colour, m board.Move) *Node {
	child := &Node{Colour: c, Move: m}
	n.Children = append(n.Children, child)
	return child
}

// HasMove reports whether the node holds a move.
func (n *Node) HasMove() bool { return n.Colour != board.None }

// next returns the node's main variation, or nil.
func (n *Node) next() *Node {
	if len(n.Children) == 0 {
		return nil
	}
	return n.Children[0]
}

// Get returns a property's first value, or "".
func (n *Node) Get(name string) string {
	for _, p := range n.Properties {
		if p.Name == name && len(p.Values) > 0 {
			return p.Values[0]
		}
	}
	return ""
}

// Comment returns the node's comment, SGF's C, or "".
func (n *Node) Comment() string { return n.Get("C") }

// Set replaces a property, or removes it if there are no values.
func (n *Node) Set(name string, values ...string) {
	n.Properties = slices.DeleteFunc(n.Properties, func(p Property) bool { return p.Name == name })
	if len(values) > 0 {
		n.Properties = append(n.Properties, Property{name, values})
	}
}

// Apply plays the node on a position.
func (n *Node) Apply(pos *board.Position) error {
	if err := n.setUp(pos); err != nil {
		return err
	}
	if n.HasMove() {
		if err := pos.Play(n.Colour, n.Move); err != nil {
			return moveError(pos, err)
		}
	}
	pos.SetToPlay(n.ToPlay)
	return nil
}

func (n *Node) setUp(pos *board.Position) error {
	for _, stone := range n.Setup {
		if err := pos.Set(stone.Cell, stone.Colour); err != nil {
			return setupError(pos, err)
		}
	}
	return nil
}

func moveError(before *board.Position, err error) error {
	return fmt.Errorf("move %d: %w", before.Moves()+1, err)
}

func setupError(before *board.Position, err error) error {
	return fmt.Errorf("set-up before move %d: %w", before.Moves()+1, err)
}

// MainLine returns the root and then each first variation.
func (g *Game) MainLine() []*Node { return g.Root.mainLine() }

func (n *Node) mainLine() []*Node {
	var line []*Node
	for ; n != nil; n = n.next() {
		line = append(line, n)
	}
	return line
}

// pathTo returns the nodes from n down to a target, or nil if it is not there.
func (n *Node) pathTo(target *Node) []*Node {
	var path []*Node
	var find func(*Node) bool
	find = func(n *Node) bool {
		found := n == target || slices.ContainsFunc(n.Children, find)
		if found {
			path = append(path, n)
		}
		return found
	}
	find(n)
	slices.Reverse(path)
	return path
}

// shownLine returns the nodes from the root to the cursor.
func (g *Game) shownLine() []*Node {
	if path := g.Root.pathTo(g.Cursor); path != nil {
		return path
	}
	return g.MainLine()
}

// Step is one move of the main line.
type Step struct {
	Node *Node
	// Before has the mover to play. After is the position just after the move.
	Before, After board.Position
}

// Replay plays the main line and returns its moves and its last position. It
// fails only for a record that was built by hand with an illegal move.
func (g *Game) Replay() ([]Step, board.Position, error) { return replay(g.Shape, g.MainLine()) }

func replay(shape *board.Shape, line []*Node) ([]Step, board.Position, error) {
	var steps []Step
	pos := board.New(shape)
	for i, n := range line {
		pos.SetToPlay(impliedTurn(line, i)) // for Undo to find
		if err := n.Apply(&pos); err != nil {
			return nil, pos, err
		}
		if n.HasMove() {
			before := pos
			_ = before.Undo()
			before.SetToPlay(n.Colour)
			steps = append(steps, Step{n, before, pos})
		}
	}
	return steps, pos, nil
}

// impliedTurn returns whose turn a node's move shows it to have been. It is None
// for a resignation, which needs no turn, and where the record states the turn.
func impliedTurn(line []*Node, i int) board.Colour {
	if !line[i].HasMove() || line[i].Move == board.Resign {
		return board.None
	}
	for _, earlier := range slices.Backward(line[:i]) {
		if earlier.ToPlay != board.None {
			return board.None
		}
		if earlier.HasMove() {
			break
		}
	}
	return line[i].Colour
}

// Position returns the position at the cursor, or else at the end of the main
// line. Its Undo walks back through the game. In a game built by hand it stops
// at an illegal move, which [Game.Replay] reports.
func (g *Game) Position() board.Position {
	_, pos, _ := replay(g.Shape, g.shownLine())
	return pos
}

// Cut ends the main line after some moves and the set-up that follows them. The
// turn stays with the player who moved next, and the cursor goes.
func (g *Game) Cut(moves int) error {
	line := g.MainLine()
	end, count := 0, 0
	for ; end < len(line) && (count < moves || !line[end].HasMove()); end++ {
		if line[end].HasMove() {
			count++
		}
	}
	if count != moves {
		return fmt.Errorf("cannot stop after move %d: the game has %d", moves, count)
	}
	last := line[end-1]
	last.Children, g.Cursor = nil, nil
	if end < len(line) {
		g.Root.Set("RE") // the result belongs to the whole game
		if turn := impliedTurn(line, end); turn != board.None && turn != g.Position().ToPlay() {
			last.ToPlay = turn
		}
	}
	return nil
}
