package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"hexane/board"
)

// stepCell matches a cell's name in a step.
var stepCell = lazyRegexp(`[a-z]\d+`)

// readList reads the lines of one game.
func readList(lines []string, options Options) (*Game, error) {
	steps, err := splitSteps(lines, allNumberings())
	if err != nil {
		return nil, err
	}
	shape, err := board.ParseShape(cmp.Or(options.Game, "hex"), options.Size)
	if err != nil {
		return nil, err
	}
	if options.Size == "" && shape.Rhombus() == shape {
		shape = boardFor(shape, steps)
	}
	if options.RowsFromBottom {
		if err := countFromTop(shape, steps); err != nil {
			return nil, err
		}
	}
	game, err := playSteps(shape, steps)
	if err != nil {
		return nil, err
	}
	if shape.Game() == "atoll" && !options.RowsFromBottom && !options.RowsFromTop &&
		game.Position().Winner() == board.None && winsFromBottom(shape, steps) {
		return nil, errWhichRows
	}
	game.SizeAssumed = options.Size == ""
	return game, nil
}

var errWhichRows = errors.New("the last move wins only if rows count from the bottom, as on Abstract Play: " +
	"convert it with --rows-from-bottom if they do, or with --rows-from-top if not")

// winsFromBottom reports whether a list's last move decides the game when its
// cells are numbered up their columns.
func winsFromBottom(shape *board.Shape, steps []string) bool {
	steps = slices.Clone(steps)
	if countFromTop(shape, steps) != nil {
		return false
	}
	game, err := playSteps(shape, steps)
	if err != nil {
		return false
	}
	pos := game.Position()
	return pos.Winner() != board.None && pos.Undo() == nil && pos.Winner() == board.None
}

func playSteps(shape *board.Shape, steps []string) (*Game, error) {
	b := newBuilder(shape)
	for _, step := range steps {
		if err := b.step(step); err != nil {
			return nil, err
		}
	}
	return b.record, nil
}

// boardFor grows a square board until it holds every cell that any board can.
func boardFor(usual *board.Shape, steps []string) *board.Shape {
	size, _ := usual.Grid()
	for _, step := range steps {
		for _, name := range stepCell().FindAllString(step, -1) {
			row, _ := strconv.Atoi(name[1:])
			size = max(size, min(row, board.MaxSize), int(name[0]-'a')+1)
		}
	}
	shape, _ := board.ParseShape(usual.Game(), strconv.Itoa(size))
	return shape
}

// countFromTop renames, in place, cells that are numbered up their columns. What
// is no cell stays, to be refused under the name that the user gave it.
func countFromTop(shape *board.Shape, steps []string) error {
	if shape.Game() != "atoll" {
		return fmt.Errorf("rows are counted from the bottom only in atoll, and this game is %s", shape.Game())
	}
	heights := map[int]int{}
	for cell := range board.Move(shape.Cells()) {
		heights[shape.Point(cell).X]++
	}
	for i, step := range steps {
		steps[i] = stepCell().ReplaceAllStringFunc(step, func(name string) string {
			cell, err := shape.ParseMove(name)
			if err != nil {
				return name
			}
			return name[:1] + strconv.Itoa(heights[shape.Point(cell).X]+1-rowOf(shape, cell))
		})
	}
	return nil
}

// builder grows a record's main line.
type builder struct {
	record *Game
	last   *Node
	pos    board.Position
	stones int
}

func newBuilder(shape *board.Shape) *builder {
	r := New(shape)
	return &builder{record: r, last: r.Root, pos: board.New(shape)}
}

// play adds a move by a given colour.
func (b *builder) play(c board.Colour, move string) error { return b.step(stepLetters[c] + ":" + move) }

func (b *builder) step(text string) error {
	node, err := playStep(&b.pos, text, plainSwap(b.pos.Shape()))
	if err != nil {
		return err
	}
	if b.stones += len(node.Setup); b.stones > MaxItems {
		return errTooManyStones
	}
	if root := b.record.Root; b.last == root && !node.HasMove() { // where other programs look for set-up
		root.Setup, root.ToPlay = append(root.Setup, node.Setup...), cmp.Or(node.ToPlay, root.ToPlay)
		return nil
	}
	b.last.Children, b.last = append(b.last.Children, node), node
	return nil
}

// playStep reads a step and plays it.
func playStep(pos *board.Position, text string, swap board.Move) (*Node, error) {
	node, err := ParseStep(*pos, text, swap)
	switch {
	case err != nil && isSetup(text):
		return nil, setupError(pos, err)
	case err != nil:
		return nil, moveError(pos, err)
	case node.HasMove() && pos.Moves() >= MaxMoves:
		return nil, errTooLong
	}
	return node, node.Apply(pos)
}

// rowOf returns the number in a cell's name.
func rowOf(shape *board.Shape, cell board.Move) int {
	row, _ := strconv.Atoi(shape.Name(cell)[1:])
	return row
}
