// Package svg draws boards and graphs. Its pictures stand alone as files and
// can also be put straight into HTML.
package svg

import (
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"strings"

	"hexane/internal/support/plaintext"
)

//go:embed svg.tmpl
var source string

// render parses at each call, so that the static site, which never calls it, carries no parser.
func render(name string, data any) string {
	// Text goes through "line", because XML has no escape for a control character.
	templates := template.Must(template.New("").Funcs(template.FuncMap{"line": plaintext.Line}).Parse(source))
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // only a fault in the template gets here
	}
	return out.String()
}

type vector struct{ X, Y float64 }

func (v vector) toward(w vector, part float64) vector {
	return vector{v.X + part*(w.X-v.X), v.Y + part*(w.Y-v.Y)}
}
func (v vector) distance(w vector) float64 { return math.Hypot(v.X-w.X, v.Y-w.Y) }
func (v vector) String() string            { return fmt.Sprintf("%.1f,%.1f", v.X, v.Y) }

type frame struct {
	Title        string
	Corner, Size vector
}

// text is centred on At.
type text struct {
	At            vector
	Size          int
	Colour, Words string
}

func (t text) Baseline() float64 { return t.At.Y + 0.35*float64(t.Size) }
