package report

import (
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report/svg"
	"hexane/internal/support/version"
)

const pageStart = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="generator" content="hexane %s">
<title>%s</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
svg { display: block; max-width: 100%%; height: auto }
figure { margin: 0 }
section + section { margin-top: 4rem; border-top: 1px solid #8886 }
.diagrams { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%%), 1fr)); gap: 1.5rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; display: block; overflow-x: auto }
th, td { padding: .1rem .7rem; text-align: right; border-bottom: 1px solid #8883 }
th:last-child, td:last-child { text-align: left }
.inaccuracy, .unsure { background: #f5c51830 } .mistake { background: #f0801840 } .blunder { background: #d6332a40 }
</style>
`

// page escapes every argument that it is given.
type page struct{ strings.Builder }

func (p *page) add(format string, args ...any) {
	for i, arg := range args {
		args[i] = svg.Escape(fmt.Sprint(arg))
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// HTML returns a page, with no script and no outside file, around the sections
// that [Review.HTMLSection] made.
func HTML(title string, sections []string) string {
	var p page
	p.add(pageStart, version.Number, "Review: "+title)
	return p.String() + strings.Join(sections, "") + "</html>\n"
}

// HTMLSection returns one game's part of a page.
func (r Review) HTMLSection() string {
	var p page
	title := r.Subject.players()
	if title == "" {
		title = "Game review"
	}
	p.add("<section>\n<h1>%s</h1>\n<p>%s</p>\n<ul>", title, sentence(r.Subject.Source, r.Subject.Board(r.Record.Shape)))
	for _, finding := range r.findings() {
		p.add("<li>%s</li>", finding)
	}
	p.add("</ul>")
	moments := r.keyMoments()
	if len(r.Moves) > 0 {
		p.add("<h2>Black's win rate</h2>")
		p.WriteString(svg.Graph(r.samples(moments)))
	}
	if len(moments) > 0 {
		p.add("<h2>Worst moves</h2>\n<p>The move played has a red ring, and the best move a green one.</p>\n" + `<div class="diagrams">`)
		for _, m := range moments {
			p.diagram(m)
		}
		p.add("</div>")
	}
	p.add("<h2>Last position</h2>")
	p.WriteString(r.Subject.Picture(r.Final))
	if len(r.Moves) > 0 {
		p.table(r.Moves)
	}
	p.add("</section>")
	return p.String()
}

// keyMoments are the losing move and then the other worst mistakes.
func (r Review) keyMoments() []analysis.Move {
	moments := r.worstMistakes()
	if r.Losing != nil {
		moments = slices.DeleteFunc(moments, func(m analysis.Move) bool { return m.Number == r.Losing.Number })
		moments = slices.Insert(moments, 0, *r.Losing)
	}
	return moments[:min(len(moments), mostMistakes)]
}

func (r Review) samples(moments []analysis.Move) []svg.Sample {
	samples := make([]svg.Sample, len(r.Moves))
	for i, m := range r.Moves {
		samples[i] = svg.Sample{Winrate: m.BlackWinrate, Note: fmt.Sprintf("%s, %s. Black: %s", title(m), m.Verdict, blackValue(m))}
	}
	for _, m := range moments {
		samples[m.Number-1].Dot = mistakeColour
	}
	return samples
}

func (p *page) diagram(m analysis.Move) {
	const longestLine = 8
	marks := map[board.Move]svg.Mark{
		m.Node.Move: {Label: "?", Ring: mistakeColour, Fill: "#f6c3bd"},
		m.Line[0]:   {Label: "!", Ring: bestColour, Fill: "#b5e3c9"},
	}
	p.add("<figure>")
	p.WriteString(svg.Board(m.Before, title(m), marks))
	p.add("<figcaption><b>%s</b> (%s) %s. Best line: %s. %s</figcaption>\n</figure>",
		title(m), m.Verdict, comparison(m), lineText(m.Before.Shape(), m.Line, longestLine), reason(m))
}

func (p *page) table(moves []analysis.Move) {
	p.add("<h2>Every move</h2>\n<table>\n<tr><th>Move<th>By<th>Played<th>Best<th>Black<th>Loss<th>Verdict<th>Reason")
	for _, m := range moves {
		p.add(`<tr class="%s"><td>%s<td>%s<td>%s<td>%s<td>%s<td>%s<td>%s<td>%s`,
			m.Verdict, m.Number, mover(m.Before), played(m), best(m), blackValue(m), lossText(m), m.Verdict, reason(m))
	}
	p.add("</table>")
}
