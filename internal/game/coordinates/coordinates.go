// Package coordinates names cells in the two ways that GTP programs do.
package coordinates

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hexane/board"
)

// System is a way to name cells.
type System int

const (
	// Plain is a column's letter and a row's number, as everywhere else in hexane.
	Plain System = iota
	// Doubled draws the hexagons on a Go board of twice the size, on which each
	// row starts one point further right, and names that board's points.
	Doubled
)

// String returns the name that [Parse] reads.
func (s System) String() string {
	if s == Doubled {
		return "doubled"
	}
	return "plain"
}

// Parse reads "plain" or "doubled".
func Parse(name string) (System, error) {
	for _, s := range []System{Plain, Doubled} {
		if strings.EqualFold(name, s.String()) {
			return s, nil
		}
	}
	return Plain, fmt.Errorf("unknown coordinates %+.24q: want plain or doubled", name)
}

// MarshalText implements [encoding.TextMarshaler].
func (s System) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *System) UnmarshalText(name []byte) (err error) {
	*s, err = Parse(string(name))
	return err
}

// goLetters name a Go board's columns. AA follows Z.
const goLetters = "ABCDEFGHJKLMNOPQRSTUVWXYZ"

// Name returns a move's name.
func (s System) Name(shape *board.Shape, m board.Move) string {
	if s == Plain || !m.IsCell() {
		return shape.Name(m)
	}
	at := shape.Point(m)
	_, rows := shape.Grid()
	letters := ""
	for x := 2*at.X + at.Y + 1; x >= 0; x = x/len(goLetters) - 1 {
		letters = string(goLetters[x%len(goLetters)]) + letters
	}
	return letters + strconv.Itoa(2*(rows-at.Y))
}

// Names returns the names of some moves, with spaces between.
func (s System) Names(shape *board.Shape, moves []board.Move) string {
	names := make([]string, len(moves))
	for i, m := range moves {
		names[i] = s.Name(shape, m)
	}
	return strings.Join(names, " ")
}

var (
	pairForm = regexp.MustCompile(`^\((\d{1,4}),(\d{1,4})\)$`)
	nameForm = regexp.MustCompile(`^([A-HJ-Z]{1,2})(\d{1,4})$`)
)

// ParseMove reads a name in any case. Doubled also reads "(x,y)", counted from
// 0 at the top left of the Go board.
func (s System) ParseMove(shape *board.Shape, text string) (board.Move, error) {
	if strings.EqualFold(text, "pss") { // KataHex's other spelling
		return board.Pass, nil
	}
	m, err := shape.ParseMove(text)
	switch {
	case s == Doubled && (err != nil || m.IsCell()):
		return parseDoubled(shape, text)
	case err != nil && pairForm.MatchString(text):
		return m, fmt.Errorf("%s is in doubled coordinates, and plain ones are in use", text)
	}
	return m, err
}

func parseDoubled(shape *board.Shape, text string) (board.Move, error) {
	var x, y int
	if pair := pairForm.FindStringSubmatch(text); pair != nil {
		x, y = number(pair[1]), number(pair[2])
	} else if name := nameForm.FindStringSubmatch(strings.ToUpper(text)); name != nil {
		for _, letter := range name[1] {
			x = x*len(goLetters) + strings.IndexRune(goLetters, letter) + 1
		}
		_, rows := shape.Grid()
		x, y = x-1, 2*rows+1-number(name[2])
	} else {
		return board.NoMove, fmt.Errorf("unknown move %+.24q: want a cell in doubled coordinates, such as (1,1)", text)
	}
	at := board.Point{X: (x - y/2) / 2, Y: y / 2}
	if cell := shape.Cell(at); cell.IsCell() && x == 2*at.X+at.Y+1 && y == 2*at.Y+1 {
		return cell, nil
	}
	return board.NoMove, fmt.Errorf("%s is not a cell of %s in doubled coordinates", text, shape)
}

// number reads digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
