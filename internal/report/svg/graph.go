package svg

import (
	"fmt"
	"strconv"
)

// Sample is Black's win rate after one move.
type Sample struct {
	Winrate float64
	// Note shows when the pointer is over the move.
	Note string
	// Dot, if not empty, is the colour of a dot on the line.
	Dot string
}

// graph is what the "graph" template shows.
type graph struct {
	Frame frame
	// Corner and Size are those of the plot, and Step is the width of a column.
	Corner, Size vector
	Step         float64
	// Start and End are the feet of Black's area, and Even is where the 50% line begins.
	Start, End, Even vector
	Percents         []text
	Columns          []column
}

type column struct {
	Sample
	At     vector
	Left   float64
	Number *text
}

// Graph draws Black's win rate over a game, starting at move 1. Black's share
// is the dark area.
func Graph(samples []Sample) string {
	const left, top, width, height = 48.0, 14.0, 760.0, 200.0
	step := width / float64(max(len(samples)-1, 1))
	at := func(i int, winrate float64) vector { return vector{left + float64(i)*step, top + (1-winrate)*height} }
	g := graph{
		Frame:  frame{Title: "Black's win rate after each move", Size: vector{left + width + 18, top + height + 28}},
		Corner: vector{left, top}, Size: vector{width, height}, Step: step,
		Start: at(0, 0), End: at(max(len(samples)-1, 0), 0), Even: at(0, 0.5),
	}
	for _, percent := range []int{0, 50, 100} {
		g.Percents = append(g.Percents, text{vector{left / 2, at(0, float64(percent)/100).Y}, 12, ink, fmt.Sprintf("%d%%", percent)})
	}
	labelEvery := 5 * (len(samples)/80 + 1)
	for i, s := range samples {
		point := at(i, s.Winrate)
		c := column{Sample: s, At: point, Left: point.X - step/2}
		if i == 0 || (i+1)%labelEvery == 0 {
			c.Number = &text{vector{point.X, top + height + 15}, 12, ink, strconv.Itoa(i + 1)}
		}
		g.Columns = append(g.Columns, c)
	}
	return render("graph", g)
}
