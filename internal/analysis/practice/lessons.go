package practice

import (
	"fmt"
	"strconv"
	"strings"

	"hexane/board"
)

// Lesson teaches one idea in a few exercises.
type Lesson struct {
	Title     string     `json:"title"`
	Exercises []Exercise `json:"exercises"`
}

// Exercise is a whole Hex position that the learner is to win, so the solver
// can judge any move in it. Its texts call Black Red, and White Blue.
type Exercise struct {
	// ID is what addresses and saved progress call it.
	ID string `json:"id"`
	Diagram
	// Task is shown at the start, and Moral once the learner has won.
	Task  string `json:"task"`
	Moral string `json:"moral"`
	// Answers are all the winning moves, with spaces between.
	Answers string `json:"answers"`
	// Line is the play that the texts describe, the learner's move first. The
	// opponent keeps to it for as long as the learner does.
	Line string `json:"line,omitempty"`
	// Swap offers the learner the swap.
	Swap bool `json:"swap,omitempty"`
	// ToTheEnd goes on until the chain is solid, not just joined by bridges.
	ToTheEnd bool `json:"to_the_end,omitempty"`
}

// Diagram is a position: set-up stones, and then perhaps the opponent's move.
type Diagram struct {
	Size  string   `json:"size"`
	Black []string `json:"black,omitempty"`
	White []string `json:"white,omitempty"`
	// Last is the opponent's move, and LastColour its colour. With none, Black is to play.
	Last       string `json:"last,omitempty"`
	LastColour string `json:"last_colour,omitempty"`
	// Shaded cells are all that the learner needed to win before Last was played.
	Shaded []string `json:"shaded,omitempty"`
}

// draw reads a square board: X is Black, O White, x or o the move just played,
// + a shaded cell and . any other.
func draw(picture string) Diagram {
	rows := strings.Split(strings.TrimSpace(picture), "\n")
	d := Diagram{Size: strconv.Itoa(len(rows))}
	for y, row := range rows {
		for x, mark := range strings.Fields(row) {
			switch cell := fmt.Sprintf("%c%d", 'a'+x, y+1); mark {
			case "X":
				d.Black = append(d.Black, cell)
			case "O":
				d.White = append(d.White, cell)
			case "x":
				d.Last, d.LastColour = cell, board.Black.String()
			case "o":
				d.Last, d.LastColour = cell, board.White.String()
			case "+":
				d.Shaded = append(d.Shaded, cell)
			}
		}
	}
	return d
}
