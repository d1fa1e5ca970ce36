package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report/svg"
	"hexane/internal/support/plaintext"
	"hexane/internal/support/version"
	"hexane/record"
)

//go:embed *.tmpl
var sources embed.FS

// render parses at each call, so that the static site, which never calls it, carries no parser.
func render(name string, data map[string]any) template.HTML {
	// Users' text goes through "line", since escaping leaves control characters as they are.
	templates := template.Must(template.New("").Option("missingkey=error").Funcs(template.FuncMap{"line": plaintext.Line}).ParseFS(sources, "*.tmpl"))
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // only a fault in the template gets here
	}
	return template.HTML(out.String())
}

// page has no script and needs no outside file.
func page(title string, body template.HTML) string {
	return string(render("page", map[string]any{"Version": version.Number, "Title": title, "Body": body}))
}

// htmlSection returns one game's part of a page.
func (r Review) htmlSection(mostDiagrams int) template.HTML {
	var diagrams, rows []map[string]any
	moments := r.keyMoments()
	for _, m := range moments[:min(len(moments), mostDiagrams)] {
		diagrams = append(diagrams, diagram(m))
	}
	for _, m := range r.Moves {
		rows = append(rows, map[string]any{
			"Number": m.Number, "By": mover(m.Before), "Played": played(m), "Best": best(m),
			"Black": blackValue(m), "Loss": lossText(m), "Verdict": m.Verdict, "Remark": remark(m),
		})
	}
	return render("section", map[string]any{
		"Title": cmp.Or(r.Subject.players(), r.Subject.Source, "Game review"), "Subtitle": sentence(r.Subject.Source, r.Subject.Board(r.Record.Shape)),
		"Findings": r.findings(), "Diagrams": diagrams, "Moves": rows,
		"Graph": template.HTML(svg.Graph(r.samples(moments))), "Final": template.HTML(r.Subject.Picture(r.Final)),
		"Link": link(r.Final), "Span": r.spanDiagram(),
	})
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

// diagram shows a marked move with its refutation, and the better line beside it.
func diagram(m analysis.Move) map[string]any {
	refutation := []board.Move{m.Node.Move}
	if m.Reason != nil {
		refutation = append(refutation, m.Reason.Line...)
	}
	bad, better := drawLine(m.Before, refutation, mistakeColour), drawLine(m.Before, m.Line, bestColour)
	if m.Reason != nil && bad.end.Shape() == m.Before.Shape() {
		for _, cell := range m.Reason.Cells {
			mark := bad.marks[cell]
			mark.Fill = regionColour
			bad.marks[cell] = mark
		}
	}
	if mark := bad.marks[m.Line[0]]; m.Line[0].IsCell() && bad.end.Shape() == m.Before.Shape() {
		mark.Ring = bestColour
		bad.marks[m.Line[0]] = mark
	}
	return map[string]any{
		"Title": title(m), "Verdict": m.Verdict, "Remark": remark(m),
		"Picture": bad.picture(), "Line": bad.text, "Link": link(bad.end),
		"Better": map[string]any{"Picture": better.picture(), "Line": better.text, "Link": link(better.end)},
	}
}

const regionColour = "#ffe07a"

// drawnLine is a position with the moves that led to it numbered.
type drawnLine struct {
	end   board.Position
	marks map[board.Move]svg.Mark
	text  string
}

// drawLine plays the start of a line, and rings its first move.
func drawLine(pos board.Position, line []board.Move, ring string) drawnLine {
	const longest = 9
	d := drawnLine{end: pos, marks: map[board.Move]svg.Mark{}}
	var names []string
	for i, move := range line[:min(len(line), longest)] {
		// A swap moves the stones, so it ends a line that has begun.
		if i > 0 && move.IsSwap() || d.end.Shape() != pos.Shape() || d.end.Play(d.end.ToPlay(), move) != nil {
			break
		}
		names = append(names, fmt.Sprintf("%d.\u00a0%s", i+1, pos.Shape().Name(move)))
		d.marks[move], ring = svg.Mark{Label: strconv.Itoa(i + 1), Ring: ring}, ""
	}
	d.text = strings.Join(names, " ")
	return d
}

func (d drawnLine) picture() template.HTML { return template.HTML(svg.Diagram(d.end, d.text, d.marks)) }

// spanDiagram shows the moves among which the game turned, or is nil.
func (r Review) spanDiagram() map[string]any {
	span := r.Span()
	if span == nil {
		return nil
	}
	marks, end := map[board.Move]svg.Mark{}, r.Moves[span.To-1].After
	for _, m := range r.Moves[span.From:span.To] {
		marks[m.Node.Move] = svg.Mark{Label: strconv.Itoa(m.Number)}
	}
	caption := fmt.Sprintf("Moves %d to %d", span.From+1, span.To)
	return map[string]any{"Picture": template.HTML(svg.Diagram(end, caption, marks)), "Line": caption, "Link": link(end)}
}

// link opens a position on HexWorld, or is "" if that cannot show it.
func link(pos board.Position) string {
	game, err := record.FromPosition(pos)
	if err != nil {
		return ""
	}
	address, _ := game.Link()
	return address
}
