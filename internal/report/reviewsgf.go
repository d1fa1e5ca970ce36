package report

import (
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/record"
)

// SGF annotates the record, in place, and returns it: the findings at the root,
// a comment on each move, and the better line as a variation at each mistake.
func (r Review) SGF() string {
	comment(r.Record.Root, strings.Join(r.findings(), "\n"))
	parents := map[*record.Node]*record.Node{}
	line := r.Record.MainLine()
	for i, node := range line[1:] {
		parents[node] = line[i]
	}
	for _, m := range r.Moves {
		text := string(m.Verdict) + ". Black: " + blackValue(m) + "."
		if remark := remark(m); remark != "" {
			text += "\n" + remark
		}
		if r.Losing != nil && r.Losing.Number == m.Number {
			text += map[bool]string{true: "\nThis move lost the game.", false: "\nThis move may have lost the game."}[r.LosingProven]
		}
		comment(m.Node, text)
	}
	for _, m := range r.Mistakes() {
		addBetterLine(parents[m.Node], m)
	}
	return r.Record.SGF()
}

func addBetterLine(parent *record.Node, m analysis.Move) {
	const longest = 10
	isThere := func(n *record.Node) bool { return n.Colour == m.Node.Colour && n.Move == m.Line[0] }
	text := "better, with a win rate of " + percent(m.BestWinrate) + "."
	if i := slices.IndexFunc(parent.Children, isThere); i >= 0 {
		if there := parent.Children[i]; strings.Contains(there.Comment(), commentMark) {
			comment(there, text)
		}
		return
	}
	pos, node := m.Before, parent
	for i, move := range m.Line[:min(len(m.Line), longest)] {
		colour := pos.ToPlay()
		if pos.Winner() != board.None || pos.Moves() == record.MaxMoves || pos.Play(colour, move) != nil {
			return
		}
		if node = node.Add(colour, move); i == 0 {
			node.Setup = m.Node.Setup
			comment(node, text)
		}
	}
}
