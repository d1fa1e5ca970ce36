package board

import (
	"fmt"
	"slices"
	"strings"
)

// String draws the board with X for Black and O for White.
func (p Position) String() string {
	return p.shape.Diagram(func(cell Move) string {
		return [...]string{None: ".", Black: "X", White: "O"}[p.at(cell)]
	})
}

// Diagram draws the board as text with coordinates and no blank line. mark
// gives each cell's symbol, which must show as one character but may carry
// colour codes. Conducting borders appear as x for Black and o for White.
func (s *Shape) Diagram(mark func(cell Move) string) string {
	page := canvas{}
	for cell, p := range s.points {
		page[s.onPage(p)] = mark(Move(cell))
	}
	if s.rules.Conduct {
		s.drawIslands(page)
	}
	s.drawLetters(page)
	left, right := page.span(func(p Point) int { return p.X })
	for cell, p := range s.points {
		at, place := s.onPage(p), s.names[cell][1:]
		if !s.upright { // numbers hug the slanted sides
			if !s.neighbours[cell][3].IsCell() {
				page.write(Point{at.X - 2 - len(place), at.Y}, place)
			}
			if !s.neighbours[cell][0].IsCell() {
				page.write(Point{at.X + 3, at.Y}, place)
			}
			continue
		}
		page.write(Point{left - 4, at.Y}, fmt.Sprintf("%2s", place))
		page.write(Point{right + 3, at.Y}, place)
	}
	return page.String()
}

// onPage returns the character position of a point.
func (s *Shape) onPage(p Point) Point {
	if s.upright {
		return Point{3 * p.X, 2*p.Y + p.X}
	}
	return Point{2*p.X + p.Y, p.Y}
}

func (s *Shape) drawIslands(page canvas) {
	for _, border := range s.rules.Borders {
		for _, p := range border.Outside {
			symbol := [...]string{None: "*", Black: "x", White: "o"}[border.Owner]
			if _, shared := page[s.onPage(p)]; shared {
				symbol = "*"
			}
			page[s.onPage(p)] = symbol
		}
	}
}

// drawLetters names each column beyond both of its ends.
func (s *Shape) drawLetters(page canvas) {
	top, bottom := page.span(func(p Point) int { return p.Y })
	for x := range s.columns {
		letter := string(rune('a' + x))
		if s.upright {
			page[Point{3 * x, top - 1}], page[Point{3 * x, bottom + 1}] = letter, letter
			continue
		}
		for y := -1; y <= s.rows; y++ {
			above, below := s.Cell(Point{x, y - 1}), s.Cell(Point{x, y + 1})
			outside := !s.Cell(Point{x, y}).IsCell()
			onEdge := y == -1 || y == s.rows // elsewhere a letter would sit among the numbers
			if outside && onEdge && (above.IsCell() || below.IsCell()) {
				page[s.onPage(Point{x, y})] = letter
			}
		}
	}
}

// canvas is a sparse page of one-character strings.
type canvas map[Point]string

func (c canvas) write(at Point, text string) {
	for i, r := range text {
		c[Point{at.X + i, at.Y}] = string(r)
	}
}

func (c canvas) span(coordinate func(Point) int) (least, most int) {
	values := make([]int, 0, len(c))
	for p := range c {
		values = append(values, coordinate(p))
	}
	return slices.Min(values), slices.Max(values)
}

func (c canvas) String() string {
	left, right := c.span(func(p Point) int { return p.X })
	top, bottom := c.span(func(p Point) int { return p.Y })
	var lines []string
	for y := top; y <= bottom; y++ {
		var line strings.Builder
		for x := left; x <= right; x++ {
			symbol, ok := c[Point{x, y}]
			if !ok {
				symbol = " "
			}
			line.WriteString(symbol)
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return strings.Join(lines, "\n")
}
