package gtp

import (
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/search"
)

func (s *session) gfxAnalyze(req request) (string, error) {
	a, err := s.parseAnalysis(req.args)
	if err != nil {
		return "", err
	}
	var result search.Result
	if a.pos.Winner() == board.None {
		result, err = s.analyse(req, a, func(r search.Result) { s.drawSearch(a.pos, r) })
	}
	if a.brief || s.runAnalysisGoesOn() {
		return s.caption(a.pos, result), err
	}
	return s.influence(a.pos.Shape(), result) + "\nTEXT " + s.caption(a.pos, result), err
}

// drawSearch shows the best line, and the best moves' win rates and visits. HexGui
// needs all four parts, in this order, and a stone in the line.
func (s *session) drawSearch(pos board.Position, r search.Result) {
	shape, cells := pos.Shape(), bestCells(r)
	if len(cells) == 0 {
		return
	}
	var text strings.Builder
	text.WriteString("VAR")
	const mostStones = 24 // more would hide the board
	line := pos
	for _, m := range cells[0].PV[:min(len(cells[0].PV), mostStones)] {
		if !m.IsCell() || line.Play(line.ToPlay(), m) != nil {
			break
		}
		fmt.Fprintf(&text, " %s %s", [...]string{board.Black: "B", board.White: "W"}[line.At(m)], s.coordinates().Name(shape, m))
	}
	text.WriteString("\n" + s.influence(shape, r) + "\nLABEL")
	for _, c := range cells {
		fmt.Fprintf(&text, " %s %s", s.coordinates().Name(shape, c.Move), shortCount(c.Visits))
	}
	s.writeGfx("uct", text.String()+"\nTEXT "+s.caption(pos, r))
}

// bestCells returns as many moves as a picture of the board can show legibly.
func bestCells(r search.Result) []search.Candidate {
	const most = 12
	cells := slices.DeleteFunc(slices.Clone(r.Candidates), func(c search.Candidate) bool {
		return !c.Move.IsCell() || c.Visits == 0 && c.Proven == board.None
	})
	return cells[:min(len(cells), most)]
}

func (s *session) influence(shape *board.Shape, r search.Result) string {
	var pairs []string
	for _, c := range bestCells(r) {
		pairs = append(pairs, fmt.Sprintf("%s %.2f", s.coordinates().Name(shape, c.Move), c.Winrate))
	}
	return "INFLUENCE " + strings.Join(pairs, " ")
}

func (s *session) caption(pos board.Position, r search.Result) string {
	if winner := pos.Winner(); winner != board.None {
		return winner.String() + " has won"
	}
	verdict := fmt.Sprintf("%.1f%% for %s", 100*r.Winrate, pos.ToPlay())
	if r.Proven != board.None {
		verdict = fmt.Sprintf("%s wins, proven", r.Proven)
	}
	return fmt.Sprintf("best %s: %s, %s playouts", s.coordinates().Name(pos.Shape(), r.Move), verdict, shortCount(r.Playouts))
}

// shortCount fits a number into a cell.
func shortCount(n int64) string {
	switch {
	case n >= 1_000_000:
		return fmt.Sprintf("%dM", n/1_000_000)
	case n >= 1000:
		return fmt.Sprintf("%dk", n/1000)
	}
	return fmt.Sprint(n)
}
