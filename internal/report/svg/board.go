package svg

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"hexane/board"
	"hexane/internal/support/plaintext"
)

// pitch is the distance between neighbouring cells, in pixels.
const pitch = 40

// The colours are those of the page, with black and white stones.
const ink, chalk, faint = "#1d1f24", "#fbfaf7", "#63666e"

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

// picture is what the "board" template shows, from the bottom up.
type picture struct {
	Frame    frame
	Bands    []band
	Islands  []figure
	Cells    []hexagon
	Contents []figure
	Margins  []text

	shape *board.Shape
	// namedCells is for boards whose names cannot be read off their edges.
	namedCells bool
}

type band struct {
	Path, Colour string
	Width        int
}

type hexagon struct {
	Corners [6]vector
	Fill    string
}

// figure is what stands on one point.
type figure struct {
	Circles []circle
	Texts   []text
}

type circle struct {
	At        vector
	Fill, Rim string
	RimWidth  int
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
	p := &picture{shape: pos.Shape(), namedCells: true}
	least, most := p.bounds()
	const captionSize, letterWidth, captionHeight, leastWidth = 14, 8, 26, 440
	width := max(most.X-least.X, min(leastWidth, float64(letterWidth*len(caption))))
	middle := (least.X + most.X) / 2
	p.Frame = frame{caption, vector{middle - width/2, least.Y}, vector{width, most.Y - least.Y + captionHeight}}
	p.Margins = []text{{vector{middle, most.Y + 6}, captionSize, ink, plaintext.Short(caption, max(int(width/(letterWidth-1)), 1))}}
	return p.draw(pos, marks)
}

// Diagram draws a position to be read at a small size. Its title does not show,
// and a Hex board has its coordinates only on the edges.
func Diagram(pos board.Position, title string, marks map[board.Move]Mark) string {
	p := &picture{shape: pos.Shape(), namedCells: pos.Shape().Game() != "hex"}
	least, most := p.bounds()
	p.Frame = frame{title, least, vector{most.X - least.X, most.Y - least.Y}}
	return p.draw(pos, marks)
}

func (p *picture) draw(pos board.Position, marks map[board.Move]Mark) string {
	p.coordinates()
	p.borders()
	chain := pos.Chain()
	for cell := range board.Move(p.shape.Cells()) {
		mark := marks[cell]
		if mark.Ring == "" && slices.Contains(chain, cell) {
			mark.Ring = "#e0a800"
		}
		if _, last := pos.Last(); cell == last && mark.Label == "" {
			mark.Label = "●"
		}
		p.Cells = append(p.Cells, p.hexagon(cell, mark.Fill))
		p.Contents = append(p.Contents, p.contents(cell, pos.At(cell), mark))
	}
	return render("board", p)
}

func (p *picture) bounds() (least, most vector) {
	margin := 1.0 * pitch
	if p.shape.Rules().Conduct || p.shape.Game() == "hex" {
		margin = 1.7 * pitch // room for the islands or the coordinates
	}
	least, most = vector{math.Inf(1), math.Inf(1)}, vector{math.Inf(-1), math.Inf(-1)}
	for cell := range board.Move(p.shape.Cells()) {
		at := p.centre(p.shape.Point(cell))
		least = vector{min(least.X, at.X-margin), min(least.Y, at.Y-margin)}
		most = vector{max(most.X, at.X+margin), max(most.Y, at.Y+margin)}
	}
	return least, most
}

// coordinates writes a Hex board's letters and numbers on all four edges.
func (p *picture) coordinates() {
	if p.shape.Game() != "hex" {
		return
	}
	const size, away = 21, 1.25
	write := func(words string, edge, outside board.Point) {
		p.Margins = append(p.Margins, text{p.centre(edge).toward(p.centre(outside), away), size, faint, words})
	}
	columns, rows := p.shape.Grid()
	for x := range columns {
		write(string(rune('a'+x)), board.Point{X: x}, board.Point{X: x, Y: -1})
		write(string(rune('a'+x)), board.Point{X: x, Y: rows - 1}, board.Point{X: x, Y: rows})
	}
	for y := range rows {
		write(strconv.Itoa(y+1), board.Point{Y: y}, board.Point{X: -1, Y: y})
		write(strconv.Itoa(y+1), board.Point{X: columns - 1, Y: y}, board.Point{X: columns, Y: y})
	}
}

func (p *picture) hexagon(cell board.Move, fill string) hexagon {
	h := hexagon{Fill: fill}
	for i := range h.Corners {
		h.Corners[i] = p.corner(p.shape.Point(cell), i)
	}
	return h
}

var stoneColours = [...]string{board.Black: ink, board.White: chalk}

func (p *picture) contents(cell board.Move, stone board.Colour, mark Mark) (f figure) {
	at, name := p.centre(p.shape.Point(cell)), p.shape.Name(cell)
	if stone != board.None {
		f.Circles = append(f.Circles, circle{at, stoneColours[stone], ink, 1})
	}
	if mark.Ring != "" {
		f.Circles = append(f.Circles, circle{at, "none", mark.Ring, 5})
	}
	switch {
	case stone != board.None && mark.Label != "":
		sizes := [...]int{25, 20, 15} // as large as fits
		f.Texts = []text{{at, sizes[min(len(mark.Label), len(sizes))-1], stoneColours[stone.Opponent()], mark.Label}}
	case mark.Label != "":
		f.Texts = []text{{vector{at.X, at.Y - 4}, 14, ink, mark.Label}, {vector{at.X, at.Y + 8}, 8, ink, name}}
	case stone == board.None && p.namedCells:
		f.Texts = []text{{at, 10, faint, name}}
	}
	return f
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
	p.Bands = []band{{strings.Join(paths, ""), ink, 14}}
	for i, border := range rules.Borders {
		colour := stoneColours[border.Owner]
		if border.Owner == board.None { // sides that do not meet share a colour
			colour = [...]string{"#5b8fc7", "#d9a441"}[i%2]
		}
		p.Bands = append(p.Bands, band{paths[i], colour, 12})
	}
	for i, border := range rules.Borders {
		for _, outside := range border.Outside {
			if rules.Conduct && len(p.bordersAt(outside)) == 1 {
				at, letter := p.centre(outside), string(rune('A'+i/2)) // opposite islands share a letter
				p.Islands = append(p.Islands, figure{[]circle{{at, stoneColours[border.Owner], ink, 1}}, []text{{at, 12, "#888888", letter}}})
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
