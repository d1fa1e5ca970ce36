package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"hexane/board"
	"hexane/internal/report/svg"
	"hexane/internal/terminal"
	"hexane/search"
)

// Position is the analysis of one position.
type Position struct {
	Subject
	Position board.Position
	Result   search.Result
	// Top is the most candidates to list.
	Top int
}

func (p Position) top() []search.Candidate {
	return p.Result.Candidates[:min(p.Top, len(p.Result.Candidates))]
}

type candidateJSON struct {
	Move    string   `json:"move"`
	Winrate float64  `json:"winrate"`
	Visits  int64    `json:"visits"`
	Prior   float64  `json:"prior"`
	Proven  *string  `json:"proven"`
	PV      []string `json:"pv"`
}

// JSON returns the object to encode.
func (p Position) JSON() any {
	pos, shape := p.Position, p.Position.Shape()
	candidates := []candidateJSON{}
	for _, c := range p.top() {
		candidates = append(candidates,
			candidateJSON{shape.Name(c.Move), rounded(c.Winrate), c.Visits, rounded(c.Prior), orNull(c.Proven), shape.Names(c.PV)})
	}
	return struct {
		subjectJSON
		ToPlay     string          `json:"to_play"`
		Black      []string        `json:"black"`
		White      []string        `json:"white"`
		Winner     *string         `json:"winner"`
		Proven     *string         `json:"proven"`
		Winrate    float64         `json:"winrate"`
		Playouts   int64           `json:"playouts"`
		Candidates []candidateJSON `json:"candidates"`
	}{
		p.json(shape), pos.ToPlay().String(), shape.Names(pos.Stones(board.Black)), shape.Names(pos.Stones(board.White)),
		orNull(pos.Winner()), orNull(p.Result.Proven), rounded(p.Result.Winrate), p.Result.Playouts, candidates,
	}
}

// summary says who stands how well.
func (p Position) summary() string {
	switch pos := p.Position; {
	case pos.Winner() != board.None:
		return state(pos)
	case p.Result.Proven == pos.ToPlay():
		return state(pos) + ", a proven win"
	case p.Result.Proven != board.None:
		return state(pos) + ", a proven loss"
	}
	return state(p.Position) + ", win rate " + percent(p.Result.Winrate)
}

// Text returns the board with the best moves numbered, and a table of them.
func (p Position) Text(screen terminal.Screen) string {
	const longestLine = 10
	pos, shape := p.Position, p.Position.Shape()
	marks, moveWidth := map[board.Move]terminal.Mark{}, len("move")
	for _, c := range p.top() {
		moveWidth = max(moveWidth, len(shape.Name(c.Move)))
	}
	var table strings.Builder
	for i, c := range p.top() {
		style := terminal.Uncertain
		if i == 0 {
			style = terminal.Good
			table.WriteString(screen.Paint(terminal.Faint, fmt.Sprintf("    %-*s  win rate      visits  line", moveWidth, "move")) + "\n")
		}
		if i < 9 {
			marks[c.Move] = terminal.Mark{Symbol: fmt.Sprint(i + 1), Style: style}
		}
		value := percent(c.Winrate)
		if c.Proven != board.None {
			value = map[bool]string{true: "wins", false: "loses"}[c.Proven == pos.ToPlay()]
		}
		fmt.Fprintf(&table, "%s  %8s  %10s  %s\n", screen.Paint(style, fmt.Sprintf("%2d  %-*s", i+1, moveWidth, shape.Name(c.Move))),
			value, humanize.Comma(c.Visits), lineText(shape, c.PV, longestLine))
	}
	summary := screen.Paint(terminal.StyleOf(pos.ToPlay()), p.summary())
	if pos.Winner() != board.None {
		summary = screen.Paint(terminal.StyleOf(pos.Winner()), p.summary())
	} else {
		summary += fmt.Sprintf("  (%s playouts in %.1f s)", humanize.Comma(p.Result.Playouts), p.Result.Elapsed.Seconds())
	}
	heading := sentence(p.Source, p.players(), p.Board(shape))
	return fmt.Sprintf("%s\n\n%s\n\n%s\n%s", heading, screen.Draw(pos, marks), summary, table.String())
}

// SVG returns a heat map of the moves that the search has a real value for.
func (p Position) SVG() string {
	// A move needs so many visits, or that part of the best one's, to be more than noise.
	const enough = 100
	marks := map[board.Move]svg.Mark{}
	for i, c := range p.Result.Candidates {
		if i >= p.Top && c.Proven == board.None && c.Visits <= min(enough, p.Result.Candidates[0].Visits/enough) {
			continue
		}
		mark := svg.Mark{Fill: svg.Heat(c.Winrate), Label: cellValue(c.Winrate, c.Proven, p.Position.ToPlay())}
		if i == 0 {
			mark.Ring = bestColour
		}
		marks[c.Move] = mark
	}
	return svg.Board(p.Position, sentence(p.players(), p.summary()), marks)
}

// The colours of the best move and of a mistake.
const bestColour, mistakeColour = "#0b7a4b", "#d6332a"
