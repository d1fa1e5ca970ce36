package terminal

import (
	"fmt"
	"strings"

	"hexane/board"
	"hexane/search"
)

// goalsOf puts a shape's win rule into words.
func goalsOf(rules board.Rules) string {
	switch {
	case rules.OwnGoals:
		return "White (O) joins two opposite sides, and Black (X) three sides that do not meet.\n" +
			"A move that makes only the opponent's shape loses."
	case rules.Conduct:
		return "Black (X) joins two opposite x islands, and White (O) two opposite o islands.\n" +
			"A chain runs on through its own islands."
	}
	return "Black (X) joins top to bottom, and White (O) left to right."
}

func (g *Game) introduce() {
	pos := g.game.Position()
	g.say("%s, level %s. Type a cell to play there, or 'help'.", pos.Shape(), g.game.Settings().Search.Level)
	g.say("%s", goalsOf(pos.Shape().Rules()))
	if pos.InContract() {
		g.say("First both players place black stones off the border, until one passes and so becomes Black.")
	} else {
		g.say("You are %s.", g.colour())
	}
	g.show()
}

// show draws the board, and says what the last move has changed.
func (g *Game) show() {
	pos := g.game.Position()
	g.say("\n%s\n", For(g.out).Draw(pos, nil))
	_, last := pos.Last()
	switch winner := g.game.Winner(); {
	case winner != board.None:
		who, how := "hexane wins", "by resignation"
		if winner == g.colour() {
			who = "You win"
		}
		if chain := pos.Chain(); chain != nil {
			names := make([]string, len(chain))
			for i, cell := range chain {
				names[i] = pos.Shape().Name(cell)
			}
			how = fmt.Sprintf("by the %s chain %s", pos.At(chain[0]), strings.Join(names, " "))
		}
		g.say("%s as %s, %s.", who, winner, how)
		g.suggestLevel(winner == g.colour())
	case last.IsSwap() || last == board.Pass:
		g.say("You are %s.", g.colour())
	}
}

// suggestLevel points a step up the ladder after a win, and a step down after a loss.
func (g *Game) suggestLevel(won bool) {
	ladder := append(search.Ladder(), search.Hard, search.Max)
	switch at := g.game.Settings().Search.Level.Place() - 1; {
	case won && at+1 < len(ladder):
		g.say("For a harder game, type 'level %s' and then 'new'.", ladder[at+1])
	case !won && at > 0:
		g.say("For an easier game, type 'level %s' and then 'new'.", ladder[at-1])
	}
}

func (g *Game) prompt() string {
	switch pos := g.game.Position(); {
	case g.game.Winner() != board.None:
		return "undo, save, new or quit> "
	case pos.InContract():
		return "a black stone, or pass> "
	case pos.Moves() < g.options.Handicap:
		return fmt.Sprintf("handicap stone %d of %d> ", pos.Moves()+1, g.options.Handicap)
	case g.game.CanSwap():
		return fmt.Sprintf("%s, or swap> ", g.colour())
	}
	return fmt.Sprintf("%s> ", g.colour())
}
