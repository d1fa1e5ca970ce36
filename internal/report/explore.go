package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hexane/board"
	"hexane/internal/analysis/collection"
	"hexane/internal/support/plaintext"
	"hexane/internal/terminal"
)

// Explore is what was played from one position.
type Explore struct {
	Subject
	collection.Answer
	// LeftOut is the number of faulty games in the files.
	LeftOut int
}

type scoreJSON struct {
	Games  int  `json:"games"`
	Wins   int  `json:"wins"`
	Losses int  `json:"losses"`
	Unsure bool `json:"unsure"`
}

func scoreOf(s collection.Score) scoreJSON { return scoreJSON{s.Games, s.Wins, s.Losses, s.Unsure()} }

// scoreText ends in a question mark if the score is unsure, and else in a space.
func scoreText(s collection.Score) string {
	share, ok := s.Share()
	switch {
	case !ok:
		return "- "
	case s.Unsure():
		return fmt.Sprintf("%.0f%%?", 100*share)
	}
	return fmt.Sprintf("%.0f%% ", 100*share)
}

const unsureNote = "? marks a score from fewer than 10 decided games."

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// gameJSON says where to find a game.
type gameJSON struct {
	File   string  `json:"file"`
	Number int     `json:"number"`
	Size   string  `json:"size"`
	Black  string  `json:"black"`
	White  string  `json:"white"`
	Name   string  `json:"name"`
	Event  string  `json:"event"`
	Date   string  `json:"date"`
	Winner *string `json:"winner"`
}

func gameOf(g *collection.Game) gameJSON {
	short := func(text string) string { return plaintext.Short(text, 80) }
	return gameJSON{g.Source, g.Number, g.Shape.Size(), short(g.Black), short(g.White), short(g.Name), short(g.Event), short(g.Date), orNull(g.Winner)}
}

// linkAt returns a link that shows a game after some moves, or "" if no link can hold it.
func linkAt(g *collection.Game, moves int) string {
	r := g.Record()
	for _, node := range r.MainLine() {
		if node.HasMove() {
			moves--
		}
		if moves >= 0 {
			r.Cursor = node
		}
	}
	link, _ := r.Link()
	return link
}

func (e Explore) moveName(move board.Move) string {
	switch {
	case move == collection.Elsewhere:
		return "elsewhere"
	case move.IsSwap():
		return "swap"
	}
	return e.Position.Shape().Name(move)
}

// JSON returns the object to encode.
func (e Explore) JSON() any {
	type exampleJSON struct {
		gameJSON
		At    int    `json:"at"`
		Mover string `json:"mover"`
		Link  string `json:"link,omitempty"`
	}
	type playedJSON struct {
		Move  string   `json:"move"`
		Alike []string `json:"alike"`
		scoreJSON
		Player   *scoreJSON    `json:"player,omitempty"`
		Winrate  *float64      `json:"winrate"`
		Proven   *string       `json:"proven"`
		Examples []exampleJSON `json:"examples"`
	}
	type cornerJSON struct {
		Cell  string   `json:"cell"`
		Kind  string   `json:"kind"`
		Reach int      `json:"reach"`
		Cells []string `json:"cells"`
	}
	shape := e.Position.Shape()
	out := struct {
		subjectJSON
		ToPlay   string       `json:"to_play"`
		Corner   *cornerJSON  `json:"corner"`
		Searched int          `json:"searched"`
		LeftOut  int          `json:"left_out"`
		Games    int          `json:"games"`
		Ended    int          `json:"ended"`
		Moves    []playedJSON `json:"moves"`
	}{e.json(shape), e.Position.ToPlay().String(), nil, e.Searched, e.LeftOut, e.Games, e.Ended, []playedJSON{}}
	if c := e.Corner; c != nil {
		out.Corner = &cornerJSON{shape.Name(c.Cell), c.Kind(), c.Reach, shape.Names(c.Cells())}
	}
	for _, p := range e.Moves {
		move := playedJSON{Move: e.moveName(p.Move), Alike: shape.Names(p.Alike), scoreJSON: scoreOf(p.Score)}
		if p.Move.IsSwap() {
			move.Move = shape.Name(p.Move) // as in every other object
		}
		if e.Player != "" {
			move.Player = new(scoreOf(p.Own))
		}
		if p.Engine != nil {
			move.Winrate, move.Proven = new(rounded(p.Engine.Winrate)), orNull(p.Engine.Proven)
		}
		for _, x := range p.Examples {
			move.Examples = append(move.Examples, exampleJSON{gameOf(x.Game), x.At, x.Mover.String(), linkAt(x.Game, x.At)})
		}
		out.Moves = append(out.Moves, move)
	}
	return out
}

// Text returns the board with the commonest moves numbered, a table of all, and some games.
func (e Explore) Text(screen terminal.Screen) string {
	const numbered, withGames = 9, 5
	marks := map[board.Move]terminal.Mark{}
	for _, cell := range e.Position.Stones(board.None) {
		if e.Corner != nil && !e.Corner.Has(cell) {
			marks[cell] = terminal.Mark{Symbol: " "}
		}
	}
	for i, p := range e.Moves[:min(len(e.Moves), numbered)] {
		marks[p.Move] = terminal.Mark{Symbol: strconv.Itoa(i + 1), Style: terminal.Good}
	}
	text := fmt.Sprintf("%s\n\n%s\n\n%s\n", sentence(e.Source, e.Position.Shape().String()), screen.Draw(e.Position, marks), e.summary())
	if len(e.Moves) == 0 {
		return text
	}
	text += "\n" + e.table(screen) + "\nGames to open:\n"
	for _, p := range e.Moves[:min(len(e.Moves), withGames)] {
		x := p.Examples[0]
		players := Subject{Record: x.Record()}.players()
		text += fmt.Sprintf("  %-9s  %s\n", e.moveName(p.Move), sentence(x.Place(), fmt.Sprintf("move %d", x.At+1), players, outcomeFor(x.Game, x.Mover)))
		if link := linkAt(x.Game, x.At); link != "" {
			text += "  " + screen.Paint(terminal.Faint, link) + "\n"
		}
	}
	return text
}

// outcomeFor is a game's result for the player who ended it in a colour.
func outcomeFor(g *collection.Game, player board.Colour) string {
	return cmp.Or(map[board.Colour]string{player: "won", player.Opponent(): "lost"}[g.Winner], "no result")
}

func (e Explore) summary() string {
	what, whose := "this position", ""
	if c := e.Corner; c != nil {
		what = fmt.Sprintf("this shape within %s of an %s corner", counted(c.Reach, "line"), c.Kind())
	}
	if e.Player != "" {
		whose = " of " + plaintext.Short(e.Player, 40)
	}
	if e.Searched == 0 {
		return fmt.Sprintf("No game%s is on a board for %s.", whose, what)
	}
	text := fmt.Sprintf("%s. %s of %s%s reached %s", state(e.Position), humanize.Comma(int64(e.Games)), counted(e.Searched, "game"), whose, what)
	if e.Ended > 0 {
		text += fmt.Sprintf(", and %s ended there", humanize.Comma(int64(e.Ended)))
	}
	return text + "."
}

func (e Explore) table(screen terminal.Screen) string {
	const row, own = "%3v  %-9s  %7s  %6s  %6s", "  %9s  %6s"
	text := fmt.Sprintf(row, "", "move", "games", "score ", "engine")
	if e.Player != "" {
		text += fmt.Sprintf(own, "by player", "score ")
	}
	text = screen.Paint(terminal.Faint, strings.TrimRight(text, " ")) + "\n"
	note := ""
	for i, p := range e.Moves {
		value := ""
		switch {
		case p.Engine == nil:
		case p.Engine.Proven == board.None:
			value = percent(p.Engine.Winrate)
		default:
			value = map[bool]string{true: "wins", false: "loses"}[p.Engine.Proven == e.Position.ToPlay()]
		}
		line := fmt.Sprintf(row, i+1, e.moveName(p.Move), humanize.Comma(int64(p.Games)), scoreText(p.Score), value)
		if p.Own.Games > 0 {
			line += fmt.Sprintf(own, humanize.Comma(int64(p.Own.Games)), scoreText(p.Own))
		}
		if text += strings.TrimRight(line, " ") + "\n"; strings.Contains(line, "?") {
			note = " " + unsureNote
		}
	}
	return text + screen.Paint(terminal.Faint, "Scores and values are the mover's."+note) + "\n"
}
