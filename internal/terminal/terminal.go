// Package terminal draws boards for a terminal, in colour where there is any,
// and plays a game there.
package terminal

import (
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"hexane/board"
)

// Style is an SGR parameter list. The zero value is plain text.
type Style string

// The styles. Black is red and White is blue, as on the web sites, since
// neither black nor white shows on every background.
const (
	Bold      Style = "1"
	Faint     Style = "2"
	Good      Style = "1;32"
	Uncertain Style = "33"
	Bad       Style = "1;35"
	red       Style = "1;31"
	blue      Style = "1;94"
	invert    Style = ";7"
	under     Style = ";4"
)

// StyleOf returns a colour's style.
func StyleOf(c board.Colour) Style {
	return [...]Style{board.None: Faint, board.Black: red, board.White: blue}[c]
}

// Screen is what an output can show. The zero value is a plain file.
type Screen struct {
	// Live means that it is a terminal on which text can be redrawn.
	Live   bool
	Colour bool
	// Columns and Rows are the size of a Live screen.
	Columns, Rows int
}

// For examines an output. It honours NO_COLOR and TERM=dumb.
func For(out io.Writer) Screen {
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" || !enableEscapes(file) {
		return Screen{}
	}
	s := Screen{Live: true, Colour: os.Getenv("NO_COLOR") == ""}
	if s.Columns, s.Rows, _ = term.GetSize(int(file.Fd())); s.Columns <= 0 || s.Rows <= 0 {
		s.Columns, s.Rows = 80, 24
	}
	return s
}

// Paint returns text in a style, if the screen has colour.
func (s Screen) Paint(style Style, text string) string {
	if !s.Colour || style == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Mark replaces a cell's symbol by one character, or by two in [Screen.DrawWide].
type Mark struct {
	Symbol string
	Style  Style
}

// Draw returns a position with X for Black and O for White, and no final
// newline. The last move is underlined and the winning chain inverted; without
// colour the chain's stones are # for Black and @ for White.
func (s Screen) Draw(pos board.Position, marks map[board.Move]Mark) string {
	return s.draw(pos, marks, 1)
}

// DrawWide is Draw at twice the width, which has room for two digits in a cell.
func (s Screen) DrawWide(pos board.Position, marks map[board.Move]Mark) string {
	return s.draw(pos, marks, 2)
}

func (s Screen) draw(pos board.Position, marks map[board.Move]Mark, width int) string {
	// Cells stand in the diagram as private-use characters, so that whatever
	// else is in it must be a coordinate or an island.
	const firstCell = '\ue000'
	shape, chain := pos.Shape(), pos.Chain()
	lines := strings.Split(shape.Diagram(func(cell board.Move) string { return string(firstCell + rune(cell)) }), "\n")
	for i, line := range lines {
		var out strings.Builder
		for line != "" {
			r, size := utf8.DecodeRuneInString(line)
			digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
			size = max(size, digits)
			mark := Mark{line[:size], frameStyle(shape.Rules(), r, i == 0 || i == len(lines)-1)}
			if r >= firstCell {
				cell, marked := board.Move(r-firstCell), false
				if mark, marked = marks[cell]; !marked {
					mark = s.stone(pos, cell, slices.Contains(chain, cell))
				}
			}
			padding := width*max(digits, 1) - utf8.RuneCountInString(mark.Symbol)
			out.WriteString(strings.Repeat(" ", max(padding, 0)) + s.Paint(mark.Style, mark.Symbol))
			line = line[size:]
		}
		lines[i] = out.String()
	}
	return strings.Join(lines, "\n")
}

func (s Screen) stone(pos board.Position, cell board.Move, inChain bool) Mark {
	colour := pos.At(cell)
	mark := Mark{string(".XO"[colour]), StyleOf(colour)}
	switch _, last := pos.Last(); {
	case inChain && !s.Colour:
		mark.Symbol = string(".#@"[colour])
	case inChain:
		mark.Style += invert
	case cell == last:
		mark.Style += under
	}
	return mark
}

// frameStyle colours islands, or else the coordinates along a player's sides.
func frameStyle(rules board.Rules, r rune, outerLine bool) Style {
	const thinRed, thinBlue = "31", "94"
	switch {
	case r == ' ':
		return ""
	case rules.Conduct && !outerLine && r == 'x':
		return thinRed
	case rules.Conduct && !outerLine && r == 'o':
		return thinBlue
	case rules.Conduct || rules.Borders[0].Owner == board.None:
		return Faint
	case unicode.IsDigit(r):
		return thinBlue
	}
	return thinRed
}
