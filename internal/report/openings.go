package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report/svg"
	"hexane/internal/terminal"
)

// Openings is a swap map.
type Openings struct {
	// Empty is the board before the first move.
	Empty  board.Position
	Values []analysis.Opening
	// Complete is false if some first moves have no value.
	Complete bool
}

// evenMargin is how far from a half a value may be and still be called even.
const evenMargin = 0.03

// JSON returns the object to encode.
func (o Openings) JSON() any {
	type openingJSON struct {
		Move    string  `json:"move"`
		Winrate float64 `json:"winrate"`
		Proven  *string `json:"proven"`
		Swap    bool    `json:"swap"`
	}
	shape, list := o.Empty.Shape(), []openingJSON{}
	for _, v := range o.Values {
		list = append(list, openingJSON{shape.Name(v.Cell), rounded(v.Winrate), orNull(v.Proven), v.Winrate > 0.5})
	}
	return struct {
		Game     string        `json:"game"`
		Size     string        `json:"size"`
		ToPlay   string        `json:"to_play"`
		Complete bool          `json:"complete"`
		Openings []openingJSON `json:"openings"`
	}{shape.Game(), shape.Size(), o.Empty.ToPlay().String(), o.Complete, list}
}

func (o Openings) heading() string {
	return fmt.Sprintf("%s: %s's win rate after each first stone", o.Empty.Shape(), capital(o.Empty.ToPlay()))
}

// Text returns the map in percent, and the most even moves.
func (o Openings) Text(screen terminal.Screen) string {
	marks := map[board.Move]terminal.Mark{}
	for _, v := range o.Values {
		style := terminal.StyleOf(o.Empty.ToPlay())
		if math.Abs(v.Winrate-0.5) <= evenMargin {
			style = terminal.Good
		} else if v.Winrate < 0.5 {
			style = terminal.StyleOf(o.Empty.ToPlay().Opponent())
		}
		marks[v.Cell] = terminal.Mark{Symbol: cellValue(v.Winrate, v.Proven, o.Empty.ToPlay()), Style: style}
	}
	advice := "Swap"
	if o.Empty.InContract() {
		advice = "Pass, and so take Black, after"
	}
	text := fmt.Sprintf("%s\n\n%s\n\n%s a stone above 50. W is a proven win and L a proven loss.\n",
		o.heading(), screen.DrawWide(o.Empty, marks), advice)
	if even := o.mostEven(); even != "" {
		text += "Most even: " + even + "\n"
	}
	if !o.Complete {
		text += "Stopped early: some cells have no value.\n"
	}
	return text
}

func (o Openings) mostEven() string {
	const most = 6
	open := slices.DeleteFunc(slices.Clone(o.Values), func(v analysis.Opening) bool { return v.Proven != board.None })
	slices.SortStableFunc(open, func(a, b analysis.Opening) int {
		return cmp.Compare(math.Abs(a.Winrate-0.5), math.Abs(b.Winrate-0.5))
	})
	var list []string
	for _, v := range open[:min(len(open), most)] {
		list = append(list, o.Empty.Shape().Name(v.Cell)+" "+percent(v.Winrate))
	}
	return strings.Join(list, ", ")
}

// SVG returns the map as a picture.
func (o Openings) SVG() string {
	marks := map[board.Move]svg.Mark{}
	for _, v := range o.Values {
		marks[v.Cell] = svg.Mark{Label: cellValue(v.Winrate, v.Proven, o.Empty.ToPlay()), Fill: svg.Heat(v.Winrate)}
	}
	return svg.Board(o.Empty, o.heading(), marks)
}
