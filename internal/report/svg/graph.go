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

// Graph draws Black's win rate over a game, starting at move 1. Black's share
// is the dark area.
func Graph(samples []Sample) string {
	const left, top, width, height = 48.0, 14.0, 760.0, 200.0
	p := &picture{}
	p.open("Black's win rate after each move", vector{}, vector{left + width + 18, top + height + 28})
	step := width / float64(max(len(samples)-1, 1))
	at := func(i int, winrate float64) vector { return vector{left + float64(i)*step, top + (1-winrate)*height} }
	line := ""
	for i, s := range samples {
		line += fmt.Sprintf(" %v", at(i, s.Winrate))
	}
	p.add(`<rect x="%g" y="%g" width="%g" height="%g" fill="%s" stroke="%s"/>`, left, top, width, height, chalk, grain)
	p.add(`<polygon points="%v%s %v" fill="#45454a"/>`, at(0, 0), line, at(max(len(samples)-1, 0), 0))
	p.add(`<path d="M%vh%g" stroke="%s" stroke-dasharray="4"/>`, at(0, 0.5), width, grain)
	for _, percent := range []int{0, 50, 100} {
		p.text(vector{left / 2, at(0, float64(percent)/100).y}, 12, ink, fmt.Sprintf("%d%%", percent))
	}
	labelEvery := 5 * (len(samples)/80 + 1)
	for i, s := range samples {
		point := at(i, s.Winrate)
		if i == 0 || (i+1)%labelEvery == 0 {
			p.text(vector{point.x, top + height + 15}, 12, ink, strconv.Itoa(i+1))
		}
		if s.Dot != "" {
			p.add(`<circle cx="%.1f" cy="%.1f" r="5" fill="%s" stroke="%s"/>`, point.x, point.y, Escape(s.Dot), chalk)
		}
		p.add(`<rect x="%.1f" y="%g" width="%.1f" height="%g" opacity="0"><title>%s</title></rect>`,
			point.x-step/2, top, step, height, Escape(s.Note))
	}
	p.add(`</svg>`)
	return p.String()
}
