package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report/svg"
	"hexane/internal/support/plaintext"
	"hexane/internal/support/version"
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
			"Black": blackValue(m), "Loss": lossText(m), "Verdict": m.Verdict, "Reason": reason(m),
		})
	}
	return render("section", map[string]any{
		"Title": cmp.Or(r.Subject.players(), r.Subject.Source, "Game review"), "Subtitle": sentence(r.Subject.Source, r.Subject.Board(r.Record.Shape)),
		"Findings": r.findings(), "Diagrams": diagrams, "Moves": rows,
		"Graph": template.HTML(svg.Graph(r.samples(moments))), "Final": template.HTML(r.Subject.Picture(r.Final)),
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

func diagram(m analysis.Move) map[string]any {
	const longestLine = 8
	marks := map[board.Move]svg.Mark{
		m.Node.Move: {Label: "?", Ring: mistakeColour, Fill: "#f6c3bd"},
		m.Line[0]:   {Label: "!", Ring: bestColour, Fill: "#b5e3c9"},
	}
	return map[string]any{
		"Picture": template.HTML(svg.Board(m.Before, title(m), marks)), "Title": title(m), "Verdict": m.Verdict,
		"Comparison": comparison(m), "Line": lineText(m.Before.Shape(), m.Line, longestLine), "Reason": reason(m),
	}
}
