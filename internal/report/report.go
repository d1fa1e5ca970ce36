// Package report presents analysis: as text for a terminal, JSON, SVG, HTML and
// annotated SGF.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"hexane/board"
	"hexane/internal/report/svg"
	"hexane/internal/support/plaintext"
	"hexane/record"
)

// Subject says what a report is about.
type Subject struct {
	// Source is the file or the text that the game came from.
	Source string
	Record *record.Game
}

// subjectJSON opens every JSON object.
type subjectJSON struct {
	Source      string `json:"source,omitempty"`
	Game        string `json:"game"`
	Size        string `json:"size"`
	SizeAssumed bool   `json:"size_assumed"`
}

func (s Subject) json(shape *board.Shape) subjectJSON {
	return subjectJSON{s.Source, shape.Game(), shape.Size(), s.Record.SizeAssumed}
}

// Board names a game's board, and says if its size was assumed.
func (s Subject) Board(shape *board.Shape) string {
	if s.Record.SizeAssumed {
		return shape.String() + " (size assumed; --size sets it)"
	}
	return shape.String()
}

// players returns "A vs B" with the first player first, or "".
func (s Subject) players() string {
	const longest = 40
	first, second := s.Record.Root.Get("PB"), s.Record.Root.Get("PW")
	if first+second == "" {
		return ""
	}
	name := func(text string) string {
		if text == "" {
			return "?"
		}
		return plaintext.Short(text, longest)
	}
	return name(first) + " vs " + name(second)
}

// Picture draws the position at the end of a game, with the moves numbered.
func (s Subject) Picture(pos board.Position) string {
	marks := map[board.Move]svg.Mark{}
	for back := pos; back.Moves() > 0; _ = back.Undo() {
		_, move := back.Last()
		cell := move
		if move == board.SwapPieces {
			opening := back
			_ = opening.Undo()
			_, stone := opening.Last()
			p := opening.Shape().Point(stone)
			cell = pos.Shape().Cell(board.Point{X: p.Y, Y: p.X})
		}
		if _, later := marks[cell]; cell.IsCell() && !later && pos.At(cell) != board.None {
			marks[cell] = svg.Mark{Label: strconv.Itoa(back.Moves())}
		}
		if move == board.SwapPieces {
			break // the first stone has left its cell
		}
	}
	return svg.Board(pos, sentence(s.players(), pos.Shape().String(), state(pos)), marks)
}

// sentence joins the parts that are not empty.
func sentence(parts ...string) string {
	text := ""
	for _, part := range parts {
		if text != "" && part != "" {
			text += ", "
		}
		text += part
	}
	return text
}

func capital(c board.Colour) string { return strings.ToUpper(c.String()[:1]) + c.String()[1:] }

// mover names the player to move, who has no colour yet during a contract.
func mover(pos board.Position) string {
	if pos.InContract() {
		return [...]string{board.Black: "First player", board.White: "Second player"}[pos.ToPlay()]
	}
	return capital(pos.ToPlay())
}

func state(pos board.Position) string {
	if pos.Winner() != board.None {
		return capital(pos.Winner()) + " has won"
	}
	return mover(pos) + " to play"
}

func percent(winrate float64) string { return fmt.Sprintf("%.1f%%", 100*winrate) }

// cellValue fits a value into a cell: W and L are proven, and nothing else is 0 or 100.
func cellValue(winrate float64, proven, owner board.Colour) string {
	switch proven {
	case owner:
		return "W"
	case owner.Opponent():
		return "L"
	}
	return strconv.Itoa(min(max(int(math.Round(100*winrate)), 1), 99))
}

// rounded keeps JSON short.
func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

// orNull turns None into JSON's null.
func orNull(c board.Colour) *string {
	if c == board.None {
		return nil
	}
	return new(c.String())
}

// lineText returns the start of a line of play.
func lineText(shape *board.Shape, line []board.Move, most int) string {
	return strings.Join(shape.Names(line[:min(len(line), most)]), " ")
}
