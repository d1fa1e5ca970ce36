package report

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/analysis/collection"
	"hexane/internal/analysis/player"
	"hexane/internal/support/plaintext"
	"hexane/internal/terminal"
)

// Player is one player's games taken together.
type Player struct {
	*player.Summary
	// LeftOut is the number of faulty games in the files.
	LeftOut int
}

// chart is a table in text, and has bars too in HTML.
type chart struct {
	Title   string
	Columns []string
	Rows    []chartRow
}

type chartRow struct {
	Label string
	Cells []string
	// Bar runs from 0 to 100.
	Bar    float64
	Unsure bool
}

var phaseNames = [...]string{"opening", "middle", "end"}

var faultNames = map[analysis.ReasonKind]string{
	analysis.DeadCell: "played a dead cell", analysis.CapturedCell: "played a captured cell",
	analysis.OutsideMustPlay: "missed a winning threat", analysis.BreaksConnection: "ignored a probe",
	analysis.DoubleThreat: "allowed a double threat", analysis.LadderFails: "ran a failing ladder",
	analysis.LadderWorks: "missed a ladder's escape", analysis.NeedlessAnswer: "defended what was safe",
	analysis.TemplateHolds: "attacked what was safe", analysis.AllowsConnection: "allowed a connection",
	analysis.MissesConnection: "missed a connection",
	player.WrongCell:          "right area, wrong cell", player.LeftTheFight: "left a fight too soon",
	player.NeedlessReply: "replied, but elsewhere was better", player.WrongArea: "chose the wrong area",
	analysis.Refuted: "other", player.WrongSwap: "chose wrongly at the swap", player.ResignedAhead: "resigned when ahead",
}

func scoreChart[K comparable](title string, groups []player.Group[K], label func(K) string) chart {
	const mostRows = 12
	c := chart{Title: title, Columns: []string{"games", "won", "score "}}
	if len(groups) > mostRows {
		c.Title += fmt.Sprintf(" (%d of %d)", mostRows, len(groups))
	}
	for _, g := range groups[:min(len(groups), mostRows)] {
		share, _ := g.Share()
		c.Rows = append(c.Rows, chartRow{label(g.Key), []string{fmt.Sprint(g.Games), fmt.Sprint(g.Wins), scoreText(g.Score)}, 100 * share, g.Unsure()})
	}
	return c
}

func (p Player) openingName(o player.Opening) string {
	name := map[[2]bool]string{
		{true, false}: "opened %s, kept it", {true, true}: "opened %s, was swapped",
		{false, false}: "faced %s, replied", {false, true}: "faced %s, swapped",
	}[[2]bool{o.Own, o.Swapped}]
	if name = fmt.Sprintf(name, o.Shape.Name(o.Move)); len(p.Boards) > 1 {
		return o.Shape.String() + ": " + name
	}
	return name
}

func (p Player) charts() []chart {
	charts := []chart{
		scoreChart("By size", p.Boards, (*board.Shape).String),
		scoreChart("By colour", p.Colours, capital),
		scoreChart("By opening", p.Openings, p.openingName),
	}
	if p.Reviewed == 0 {
		return charts
	}
	phases := chart{Title: "Win rate lost", Columns: []string{"mistakes", "a move", "a game"}}
	for i, phase := range p.Phases {
		cells := []string{fmt.Sprint(phase.Mistakes), percent(phase.Lost / float64(max(1, phase.Moves))), percent(phase.Lost / float64(p.Reviewed))}
		most := max(p.Phases[0].Lost, p.Phases[1].Lost, p.Phases[2].Lost, 1e-9)
		phases.Rows = append(phases.Rows, chartRow{Label: phaseNames[i], Cells: cells, Bar: 100 * phase.Lost / most})
	}
	faults := chart{Title: "Kinds of mistake", Columns: []string{"games", "mean loss", "times"}}
	for _, f := range p.Faults {
		cells := []string{fmt.Sprint(f.Games), percent(f.Lost / float64(f.Count)), fmt.Sprint(f.Count)}
		faults.Rows = append(faults.Rows, chartRow{Label: cmp.Or(faultNames[f.Kind], string(f.Kind)), Cells: cells, Bar: 100 * float64(f.Count) / float64(p.Faults[0].Count)})
	}
	return append(charts, phases, faults)
}

func (p Player) name() string { return plaintext.Short(p.Name, 40) }

// overview is the score, and how much the figures leave out.
func (p Player) overview() string {
	text := fmt.Sprintf("%s, %d won and %d lost.", counted(p.Score.Games, "game"), p.Score.Wins, p.Score.Losses)
	if p.Reviewed < len(p.Games) {
		text += fmt.Sprintf(" The review was stopped, so mistakes come from only %s.", counted(p.Reviewed, "game"))
	}
	if p.LeftOut > 0 {
		text += fmt.Sprintf(" Left out: %s.", counted(p.LeftOut, "faulty game"))
	}
	return text
}

// where names a moment's game and the opponent in it.
func (p Player) where(m player.Moment) string {
	g := p.Games[m.Game]
	if opponent := g.Player(g.Colour.Opponent()); opponent != "" {
		return g.Place() + ", against " + plaintext.Short(opponent, 40)
	}
	return g.Place()
}

func momentText(m player.Moment) string {
	switch {
	case m.Node.Move == board.Resign:
		return fmt.Sprintf("%d. %s resigned, where %s wins %s", m.Number, mover(m.Before), best(m.Move), percent(m.Winrate))
	case m.BestWinrate == 1 && m.Winrate == 0:
		return fmt.Sprintf("%s loses, where %s wins", title(m.Move), best(m.Move))
	}
	return title(m.Move) + " " + comparison(m.Move)
}

// Text returns the tables, and then the moments.
func (p Player) Text(screen terminal.Screen) string {
	var out strings.Builder
	out.WriteString(screen.Paint(terminal.Bold, p.name()+": "+p.overview()) + "\n")
	charts, width, note := p.charts(), 0, ""
	for _, c := range charts {
		width = max(width, utf8.RuneCountInString(c.Title))
		for _, row := range c.Rows {
			if width = max(width, len(row.Label)+2); row.Unsure {
				note = "\n" + screen.Paint(terminal.Faint, unsureNote) + "\n"
			}
		}
	}
	line := func(label string, cells []string) string {
		return strings.TrimRight(fmt.Sprintf("%-*s %9s %9s %9s", width, label, cells[0], cells[1], cells[2]), " ")
	}
	for _, c := range charts {
		if len(c.Rows) > 0 {
			out.WriteString("\n" + screen.Paint(terminal.Bold, line(c.Title, c.Columns)) + "\n")
		}
		for _, row := range c.Rows {
			out.WriteString(line("  "+row.Label, row.Cells) + "\n")
		}
	}
	out.WriteString(note)
	list := func(heading string, moments []player.Moment) {
		out.WriteString("\n" + screen.Paint(terminal.Bold, heading) + "\n")
		for _, m := range moments {
			fmt.Fprintf(&out, "  %s: %s\n", p.where(m), momentText(m))
		}
	}
	if p.Reviewed > 0 {
		list(fmt.Sprintf("Proven wins thrown away: %d", len(p.Thrown)), p.Thrown)
	}
	if len(p.Worst) > 0 {
		list("Worst moments", p.Worst)
	}
	return out.String()
}

type momentJSON struct {
	gameJSON
	Move   int     `json:"move_number"`
	Played string  `json:"played"`
	Best   string  `json:"best"`
	Loss   float64 `json:"loss"`
	Link   string  `json:"link,omitempty"`
}

func (p Player) momentsJSON(moments ...player.Moment) []momentJSON {
	list := []momentJSON{}
	for _, m := range moments {
		g := p.Games[m.Game].Game.Game
		list = append(list, momentJSON{gameOf(g), m.Number, played(m.Move), best(m.Move), rounded(m.Loss), linkAt(g, m.Number-1)})
	}
	return list
}

// JSON returns the object to encode.
func (p Player) JSON() any {
	type object = map[string]any
	scored := func(s collection.Score, o object) object {
		o["games"], o["wins"], o["losses"], o["unsure"] = s.Games, s.Wins, s.Losses, s.Unsure()
		return o
	}
	sizes, colours, openings, phases, faults := []object{}, []object{}, []object{}, []object{}, []object{}
	for _, g := range p.Boards {
		sizes = append(sizes, scored(g.Score, object{"game": g.Key.Game(), "size": g.Key.Size()}))
	}
	for _, g := range p.Colours {
		colours = append(colours, scored(g.Score, object{"colour": g.Key.String()}))
	}
	for _, g := range p.Openings {
		o := g.Key
		openings = append(openings, scored(g.Score, object{
			"game": o.Shape.Game(), "size": o.Shape.Size(), "move": o.Shape.Name(o.Move), "own": o.Own, "swapped": o.Swapped,
		}))
	}
	for i, phase := range p.Phases {
		phases = append(phases, object{"phase": phaseNames[i], "moves": phase.Moves, "mistakes": phase.Mistakes, "loss": rounded(phase.Lost)})
	}
	for _, f := range p.Faults {
		faults = append(faults, object{"kind": f.Kind, "count": f.Count, "games": f.Games, "loss": rounded(f.Lost), "example": p.momentsJSON(f.Example)[0]})
	}
	return scored(p.Score, object{
		"player": plaintext.Line(p.Name), "reviewed": p.Reviewed, "complete": p.Reviewed == len(p.Games), "left_out": p.LeftOut,
		"sizes": sizes, "colours": colours, "openings": openings, "phases": phases, "mistakes": faults,
		"thrown": p.momentsJSON(p.Thrown...), "worst": p.momentsJSON(p.Worst...),
	})
}
