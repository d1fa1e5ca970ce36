package selfplay

import (
	"math"

	"hexane/board"
)

// ByBoard groups games by their board.
func ByBoard(games []Game) map[*board.Shape][]Game {
	groups := map[*board.Shape][]Game{}
	for _, game := range games {
		groups[game.Shape] = append(groups[game.Shape], game)
	}
	return groups
}

// Moment is a kind of turn whose win rates err alike.
type Moment struct{ Searched, Early bool }

// Moment says of which kind a turn is. A game is early until an eighth of its cells are taken.
func (g *Game) Moment(turn int) Moment {
	return Moment{Searched: len(g.Turns[turn].Policy) > 0, Early: turn < g.Shape.Cells()/8}
}

// Logit returns the log odds of the turn's win rate.
func (t Turn) Logit() float64 {
	winrate := min(max(float64(t.Winrate)/One, 0.001), 0.999)
	return math.Log(winrate / (1 - winrate))
}

// outcomes counts the turns that had one win rate, and those whose mover won.
type outcomes struct{ turns, won int32 }

// Slope fits the results of games to the logits of their win rates at some moments. A
// slope of 1 is right; above it the win rates are too timid, and below it too sure.
// There is none if too few games went against the forecast.
func Slope(games []Game, counts func(Moment) bool) (fit float64, found bool) {
	forecasts := make([]outcomes, One+1) // by win rate, so a fit costs the same for any number of games
	for _, game := range games {
		for t, turn := range game.Turns {
			if !turn.Judged() || !counts(game.Moment(t)) {
				continue
			}
			seen := &forecasts[turn.Winrate]
			if seen.turns++; Mover(t) == game.Winner {
				seen.won++
			}
		}
	}
	return regress(forecasts)
}

// regress is logistic regression through the origin, by Newton's method.
func regress(byWinrate []outcomes) (fit float64, found bool) {
	const rounds, settled = 20, 1e-3
	for range rounds {
		var gradient, curvature float64
		for winrate, seen := range byWinrate {
			if seen.turns == 0 {
				continue
			}
			logit, turns := Turn{Winrate: uint16(winrate)}.Logit(), float64(seen.turns)
			p := 1 / (1 + math.Exp(-fit*logit))
			curvature += turns * p * (1 - p) * logit * logit
			gradient += (float64(seen.won) - turns*p) * logit
		}
		step := gradient / curvature
		if fit += step; math.Abs(step) < settled {
			return fit, true
		}
	}
	return 0, false
}
