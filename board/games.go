package board

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// game is one entry in the table of games. A size is one number or two; a
// game that takes two reads "11" as "11x11".
type game struct {
	name, defaultSize string
	twoNumbers        bool
	// sizes says in words what allows accepts.
	sizes   string
	allows  func(a, b int) bool
	outline func(a, b int) outline
}

var games = []game{
	{
		name: "hex", defaultSize: "11", twoNumbers: true,
		sizes:   "N or COLUMNSxROWS, each from 1 to 26",
		allows:  func(columns, rows int) bool { return min(columns, rows) >= 1 && max(columns, rows) <= MaxSize },
		outline: hexOutline,
	},
	{
		name: "rectangle", defaultSize: "13x15", twoNumbers: true,
		sizes: "ROWSxCOLUMNS with at least 2 rows, an odd number of columns from 3 to 25, " +
			"and rows + (columns-1)/2 at most 26",
		allows: func(rows, columns int) bool {
			return rows >= 2 && columns >= 3 && columns%2 == 1 && columns <= MaxSize && rows+columns/2 <= MaxSize
		},
		outline: rectangleOutline,
	},
	{
		name: "atoll", defaultSize: "11", sizes: "11, 15 or 19 columns",
		allows:  func(n, _ int) bool { return n == 11 || n == 15 || n == 19 },
		outline: atollOutline,
	},
	{
		name: "unlur", defaultSize: "6", sizes: "a side from 4 to 8",
		allows:  func(n, _ int) bool { return n >= 4 && n <= 8 },
		outline: unlurOutline,
	},
}

// Games returns the names that [ParseShape] knows.
func Games() []string {
	names := make([]string, len(games))
	for i, g := range games {
		names[i] = g.name
	}
	return names
}

// ParseShape returns the shape of a game at a size, or at its usual size if
// size is empty.
//
//	hex        "11", or "7x6" as columns x rows
//	rectangle  "13x15" as rows x columns
//	atoll      "11", "15" or "19" columns
//	unlur      "4" to "8", the hexagon's side
func ParseShape(game, size string) (*Shape, error) {
	for _, g := range games {
		if strings.EqualFold(g.name, game) {
			return g.parse(size)
		}
	}
	return nil, fmt.Errorf("unknown game %s: want %s", quote(game), strings.Join(Games(), ", "))
}

func (g game) parse(size string) (*Shape, error) {
	if size == "" {
		size = g.defaultSize
	}
	first, second, two := strings.Cut(strings.ToLower(size), "x")
	if !two {
		second = first
	}
	a, errA := strconv.ParseUint(first, 10, 8)
	b, errB := strconv.ParseUint(second, 10, 8)
	if errA != nil || errB != nil || two && !g.twoNumbers || !g.allows(int(a), int(b)) {
		return nil, fmt.Errorf("unacceptable size %s for %s: want %s", quote(size), g.name, g.sizes)
	}
	return g.shape(int(a), int(b)), nil
}

// shapes holds each shape made so far, by game and size.
var shapes sync.Map

func (g game) shape(a, b int) *Shape {
	size := strconv.Itoa(a)
	if a != b {
		size += "x" + strconv.Itoa(b)
	}
	key := g.name + " " + size
	s, ok := shapes.Load(key)
	if !ok {
		s, _ = shapes.LoadOrStore(key, newShape(g.name, size, g.outline(a, b)))
	}
	return s.(*Shape)
}

func hexShape(columns, rows int) *Shape { return games[0].shape(columns, rows) }
