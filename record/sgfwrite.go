package record

import (
	"fmt"
	"strconv"
	"strings"

	"hexane/board"
	"hexane/internal/support/plaintext"
	"hexane/internal/support/version"
)

// SGF returns the game with its variations and properties, ending in a
// newline. It has no blank line outside of comments.
func (g *Game) SGF() string {
	w := sgfWriter{}
	w.text.WriteString("(;")
	w.property("FF", "4")
	w.property("GM", "11")
	w.property("CA", "UTF-8")
	w.property("AP", "hexane:"+version.Number)
	w.property("SZ", sgfSize(g.Shape))
	if g.Shape.Rhombus() != g.Shape {
		w.property(versionProperty, sgfVersion)
		w.property(gameProperty, g.Shape.Game()+":"+g.Shape.Size())
	}
	w.line(g.Root, board.New(g.Shape))
	w.text.WriteString(")\n")
	return w.text.String()
}

// sgfSize is the smallest Hex board that has all of a shape's cell names, so
// that any Hex program can at least open the file.
func sgfSize(shape *board.Shape) string {
	columns, _ := shape.Grid()
	rows := 0
	for cell := range board.Move(shape.Cells()) {
		rows = max(rows, rowOf(shape, cell))
	}
	if columns == rows {
		return strconv.Itoa(rows)
	}
	return fmt.Sprintf("%d:%d", columns, rows)
}

type sgfWriter struct {
	text      strings.Builder
	lineStart int
}

// wrap starts a new line if this one is full.
func (w *sgfWriter) wrap() {
	const width = 70
	if w.text.Len()-w.lineStart >= width {
		w.text.WriteByte('\n')
		w.lineStart = w.text.Len()
	}
}

// line writes a node, whose ";" is already there, and all that follows it.
func (w *sgfWriter) line(n *Node, pos board.Position) {
	for {
		w.node(n, pos.Shape())
		if n.Move.IsSwap() || pos.Moves() < 2 { // only an early swap can change the shape
			_ = n.Apply(&pos)
		}
		if len(n.Children) != 1 {
			break
		}
		n = n.Children[0]
		w.wrap()
		w.text.WriteByte(';')
	}
	for _, child := range n.Children {
		w.wrap()
		w.text.WriteString("(;")
		w.line(child, pos)
		w.text.WriteByte(')')
	}
}

var labels = [...]string{board.Black: "B", board.White: "W"}

// node may take several of SGF's nodes: FF[4] keeps set-up and PL apart from a
// move, and lets a node name a cell only once.
func (w *sgfWriter) node(n *Node, shape *board.Shape) {
	setups := splitAtRepeats(n.Setup)
	if n.HasMove() {
		for _, stones := range setups {
			w.stones(stones, shape)
			w.text.WriteByte(';')
		}
		w.property(labels[n.Colour], n.moveName(shape))
		setups = nil
	}
	toPlay := n.statedTurn()
	if len(setups) > 0 {
		w.stones(setups[0], shape)
		setups = setups[1:]
	}
	alone := !n.HasMove() && len(setups) == 0
	if alone && toPlay != board.None {
		w.property("PL", labels[toPlay])
	}
	for _, p := range n.Properties {
		w.property(p.Name, p.Values...)
	}
	for _, stones := range setups {
		w.text.WriteByte(';')
		w.stones(stones, shape)
	}
	if !alone && toPlay != board.None {
		w.text.WriteByte(';')
		w.property("PL", labels[toPlay])
	}
}

// splitAtRepeats cuts set-up into parts that each name a cell only once.
func splitAtRepeats(setup []Stone) [][]Stone {
	var parts [][]Stone
	named := map[board.Move]bool{}
	for _, stone := range setup {
		if parts == nil || named[stone.Cell] {
			parts = append(parts, nil)
			clear(named)
		}
		named[stone.Cell], parts[len(parts)-1] = true, append(parts[len(parts)-1], stone)
	}
	return parts
}

// stones writes each of AB, AW and AE at most once, in the order of their first stones.
func (w *sgfWriter) stones(setup []Stone, shape *board.Shape) {
	var written [len(labels)]bool
	for i, first := range setup {
		if written[first.Colour] {
			continue
		}
		written[first.Colour] = true
		w.wrap()
		w.text.WriteString([...]string{board.None: "AE", board.Black: "AB", board.White: "AW"}[first.Colour])
		for j, stone := range setup[i:] {
			if stone.Colour != first.Colour {
				continue
			}
			if j > 0 {
				w.wrap()
			}
			w.property("", shape.Name(stone.Cell))
		}
	}
}

func (n *Node) moveName(shape *board.Shape) string {
	if n.Forfeit {
		return "forfeit"
	}
	return shape.Name(n.Move)
}

// statedTurn returns the colour for PL. A swap needs one if the next move is
// out of turn, or it would be read back as the other form of swap.
func (n *Node) statedTurn() board.Colour {
	if n.ToPlay != board.None || !n.HasMove() || !n.Move.IsSwap() {
		return n.ToPlay
	}
	due := n.Colour
	if n.Move == board.SwapPieces {
		due = due.Opponent()
	}
	for next := n.next(); next != nil; next = next.next() {
		if next.HasMove() && next.Colour != due {
			if next.Move == board.Resign {
				return due
			}
			return next.Colour
		}
		if next.HasMove() || next.ToPlay != board.None {
			break
		}
	}
	return board.None
}

func (w *sgfWriter) property(name string, values ...string) {
	w.text.WriteString(name)
	for _, value := range values {
		value = strings.ReplaceAll(plaintext.Lines(value), `\`, `\\`)
		value = strings.ReplaceAll(value, "]", `\]`) + "]"
		if strings.Contains(value, "[") && swallowed().MatchString(value) { // say that it is meant as text
			value = strings.ReplaceAll(value, "[", `\[`)
		}
		w.text.WriteString("[" + value)
	}
}
