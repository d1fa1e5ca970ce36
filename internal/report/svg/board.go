// Package svg draws boards and graphs. Its pictures stand alone as files and
// can also be put straight into HTML.
package svg

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/support/plaintext"
)

// pitch is the distance between neighbouring cells, in pixels.
const pitch = 40

const (
	paper, wood, grain = "#fbf8f1", "#ecd9b0", "#a08a5c"
	ink, chalk         = "#1d1d1f", "#ffffff"
)

// Mark is what to show on a cell.
type Mark struct {
	Label string
	// Fill and Ring are colours for the cell and for a circle on it.
	Fill, Ring string
}

// Heat returns the colour of a win rate: orange for a loss, pale for even, and
// teal for a win, a scale that survives colour blindness.
func Heat(winrate float64) string {
	from, to := [3]float64{247, 244, 230}, [3]float64{60, 175, 165}
	if winrate < 0.5 {
		to = [3]float64{235, 125, 60}
	}
	// The root spreads out the values near even, where most of them lie.
	part := math.Sqrt(min(1, 2*math.Abs(winrate-0.5)))
	colour := "#"
	for i := range from {
		colour += fmt.Sprintf("%02x", int(from[i]+part*(to[i]-from[i])))
	}
	return colour
}

// Escape makes any text safe inside an element or a quoted attribute.
func Escape(text string) string { return html.EscapeString(plaintext.Line(text)) }

type vector struct{ x, y float64 }

func (v vector) toward(w vector, part float64) vector {
	return vector{v.x + part*(w.x-v.x), v.y + part*(w.y-v.y)}
}
func (v vector) distance(w vector) float64 { return math.Hypot(v.x-w.x, v.y-w.y) }
func (v vector) String() string            { return fmt.Sprintf("%.1f,%.1f", v.x, v.y) }

type picture struct {
	strings.Builder
	shape *board.Shape
}

func (p *picture) add(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *picture) open(title string, corner, size vector) {
	p.add(`<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="%.0f %.0f %.0f %.0f" width="%.0[3]f" height="%.0[4]f"`+
		` font-family="system-ui,sans-serif" text-anchor="middle">`, corner.x, corner.y, size.x, size.y)
	p.add(`<title>%s</title>`, Escape(title))
	p.add(`<rect x="%.0f" y="%.0f" width="100%%" height="100%%" rx="8" fill="%s"/>`, corner.x, corner.y, paper)
}

func (p *picture) text(at vector, size int, colour, text string) {
	p.add(`<text x="%.1f" y="%.1f" font-size="%d" fill="%s">%s</text>`, at.x, at.y+0.35*float64(size), size, colour, Escape(text))
}

func (p *picture) centre(point board.Point) vector {
	x, y := p.shape.Centre(point)
	return vector{x * pitch, y * pitch}
}

// corner returns the corner of a cell between its neighbours i and i+1.
func (p *picture) corner(point board.Point, i int) vector {
	around := point.Neighbours()
	return p.centre(point).toward(p.centre(around[i%6]).toward(p.centre(around[(i+1)%6]), 0.5), 2.0/3)
}

// Board draws a position with a caption. Empty cells show their names. The
// last move has a dot and the winning chain a gold rim, unless they are marked.
func Board(pos board.Position, caption string, marks map[board.Move]Mark) string {
	p := &picture{shape: pos.Shape()}
	least, most := p.bounds()
	const captionSize, letterWidth, captionHeight, leastWidth = 14, 8, 26, 440
	width := max(most.x-least.x, min(leastWidth, float64(letterWidth*len(caption))))
	middle := (least.x + most.x) / 2
	p.open(caption, vector{middle - width/2, least.y}, vector{width, most.y - least.y + captionHeight})
	p.borders()
	p.add(`<g fill="%s" stroke="%s">`, wood, grain)
	for cell := range board.Move(p.shape.Cells()) {
		p.hexagon(cell, marks[cell].Fill)
	}
	p.add(`</g>`)
	chain := pos.Chain()
	for cell := range board.Move(p.shape.Cells()) {
		mark := marks[cell]
		if mark.Ring == "" && slices.Contains(chain, cell) {
			mark.Ring = "#e0a800"
		}
		if _, last := pos.Last(); cell == last && mark.Label == "" {
			mark.Label = "●"
		}
		p.contents(cell, pos.At(cell), mark)
	}
	p.text(vector{middle, most.y + 6}, captionSize, ink, plaintext.Short(caption, max(int(width/(letterWidth-1)), 1)))
	p.add(`</svg>`)
	return p.String()
}

func (p *picture) bounds() (least, most vector) {
	margin := 1.0 * pitch
	if p.shape.Rules().Conduct {
		margin = 1.6 * pitch // room for the islands
	}
	least, most = vector{math.Inf(1), math.Inf(1)}, vector{math.Inf(-1), math.Inf(-1)}
	for cell := range board.Move(p.shape.Cells()) {
		at := p.centre(p.shape.Point(cell))
		least = vector{min(least.x, at.x-margin), min(least.y, at.y-margin)}
		most = vector{max(most.x, at.x+margin), max(most.y, at.y+margin)}
	}
	return least, most
}

func (p *picture) hexagon(cell board.Move, fill string) {
	corners := make([]string, 6)
	for i := range corners {
		corners[i] = p.corner(p.shape.Point(cell), i).String()
	}
	if fill != "" {
		fill = ` fill="` + Escape(fill) + `"`
	}
	p.add(`<polygon points="%s"%s/>`, strings.Join(corners, " "), fill)
}

var stoneColours = [...]string{board.Black: ink, board.White: chalk}

func (p *picture) circle(at vector, fill, rim string, rimWidth float64) {
	p.add(`<circle cx="%.1f" cy="%.1f" r="%.0f" fill="%s" stroke="%s" stroke-width="%g"/>`,
		at.x, at.y, 0.4*pitch, fill, Escape(rim), rimWidth)
}

func (p *picture) contents(cell board.Move, stone board.Colour, mark Mark) {
	at, name, labelColour := p.centre(p.shape.Point(cell)), p.shape.Name(cell), ink
	if stone != board.None {
		p.circle(at, stoneColours[stone], ink, 1)
		labelColour = stoneColours[stone.Opponent()]
	}
	if mark.Ring != "" {
		p.circle(at, "none", mark.Ring, 3)
	}
	switch {
	case stone != board.None && mark.Label != "":
		p.text(at, 13, labelColour, mark.Label)
	case mark.Label != "":
		p.text(vector{at.x, at.y - 4}, 14, ink, mark.Label)
		p.text(vector{at.x, at.y + 8}, 8, ink, name)
	case stone == board.None:
		p.text(at, 10, "#85724a", name)
	}
}

// borders draws a band along each border, which the cells then half cover, and
// a stone on each point of an island.
func (p *picture) borders() {
	rules := p.shape.Rules()
	paths := make([]string, len(rules.Borders))
	for i, border := range rules.Borders {
		for _, outside := range border.Outside {
			for side, neighbour := range outside.Neighbours() {
				if !p.shape.Cell(neighbour).IsCell() {
					continue
				}
				ends := [2]vector{p.corner(outside, side+5), p.corner(outside, side)}
				middle := ends[0].toward(ends[1], 0.5)
				for _, end := range ends {
					if p.nearestBorder(outside, middle.toward(end, 0.5)) == i {
						paths[i] += fmt.Sprintf("M%vL%v", middle, end)
					}
				}
			}
		}
	}
	const band = `<path d="%s" stroke="%s" stroke-width="%d" stroke-linecap="round"/>`
	p.add(band, strings.Join(paths, ""), ink, 14)
	for i, border := range rules.Borders {
		colour := stoneColours[border.Owner]
		if border.Owner == board.None { // sides that do not meet share a colour
			colour = [...]string{"#5b8fc7", "#d9a441"}[i%2]
		}
		p.add(band, paths[i], colour, 12)
	}
	for i, border := range rules.Borders {
		for _, outside := range border.Outside {
			if rules.Conduct && len(p.bordersAt(outside)) == 1 {
				p.circle(p.centre(outside), stoneColours[border.Owner], ink, 1)
				p.text(p.centre(outside), 12, "#888888", string(rune('A'+i/2))) // opposite islands share a letter
			}
		}
	}
}

func (p *picture) bordersAt(outside board.Point) []int {
	var found []int
	for i, border := range p.shape.Rules().Borders {
		if slices.Contains(border.Outside, outside) {
			found = append(found, i)
		}
	}
	return found
}

// nearestBorder divides a point where two borders meet between them.
func (p *picture) nearestBorder(outside board.Point, at vector) int {
	borders := p.bordersAt(outside)
	nearest, least := borders[0], math.Inf(1)
	for _, i := range borders {
		for _, other := range p.shape.Rules().Borders[i].Outside {
			if d := at.distance(p.centre(other)); other != outside && d < least {
				nearest, least = i, d
			}
		}
	}
	return nearest
}
