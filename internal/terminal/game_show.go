package main

import (
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/terminal"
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

func (t *table) introduce() {
	pos := t.game.Position()
	t.say("%s, level %s. Type a cell to play there, or 'help'.", pos.Shape(), t.game.Settings().Search.Level)
	t.say("%s", goalsOf(pos.Shape().Rules()))
	if pos.InContract() {
		t.say("First both players place black stones off the border, until one passes and so becomes Black.")
	} else {
		t.say("You are %s.", t.colour())
	}
	t.show()
}

// show draws the board, and says what the last move has changed.
func (t *table) show() {
	pos := t.game.Position()
	t.say("\n%s\n", terminal.For(t.out).Draw(pos, nil))
	_, last := pos.Last()
	switch winner := t.game.Winner(); {
	case winner != board.None:
		who, how := "hexane wins", "by resignation"
		if winner == t.colour() {
			who = "You win"
		}
		if chain := pos.Chain(); chain != nil {
			names := make([]string, len(chain))
			for i, cell := range chain {
				names[i] = pos.Shape().Name(cell)
			}
			how = fmt.Sprintf("by the %s chain %s", pos.At(chain[0]), strings.Join(names, " "))
		}
		t.say("%s as %s, %s.", who, winner, how)
		t.suggestLevel(winner == t.colour())
	case last.IsSwap() || last == board.Pass:
		t.say("You are %s.", t.colour())
	}
}

// suggestLevel points a step up the ladder after a win, and a step down after a loss.
func (t *table) suggestLevel(won bool) {
	ladder := search.Ladder()
	switch at := slices.Index(ladder, t.game.Settings().Search.Level); {
	case won && at >= 0:
		t.say("For a harder game, type 'level %s' and then 'new'.", append(ladder, search.Max)[at+1])
	case !won && at > 0:
		t.say("For an easier game, type 'level %s' and then 'new'.", ladder[at-1])
	}
}

func (t *table) prompt() string {
	switch pos := t.game.Position(); {
	case t.game.Winner() != board.None:
		return "undo, save, new or quit> "
	case pos.InContract():
		return "a black stone, or pass> "
	case pos.Moves() < t.handicap:
		return fmt.Sprintf("handicap stone %d of %d> ", pos.Moves()+1, t.handicap)
	case t.game.CanSwap():
		return fmt.Sprintf("%s, or swap> ", t.colour())
	}
	return fmt.Sprintf("%s> ", t.colour())
}
