package selfplay

import "math"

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

type forecast struct {
	logit float64
	won   bool
}

// Slopes fits the results of games to the logits of their win rates. A slope of 1
// is right; above it the win rates are too timid, and below it too sure. A moment
// has none if too few games went against the forecast.
func Slopes(games []Game) map[Moment]float64 {
	forecasts := map[Moment][]forecast{}
	for _, game := range games {
		for t, turn := range game.Turns {
			if moment := game.Moment(t); turn.Judged() {
				forecasts[moment] = append(forecasts[moment], forecast{turn.Logit(), Mover(t) == game.Winner})
			}
		}
	}
	slopes := map[Moment]float64{}
	for moment, made := range forecasts {
		if fit, found := slope(made); found {
			slopes[moment] = fit
		}
	}
	return slopes
}

// slope is logistic regression through the origin, by Newton's method.
func slope(forecasts []forecast) (fit float64, found bool) {
	const rounds, settled = 20, 1e-3
	for range rounds {
		var gradient, curvature float64
		for _, f := range forecasts {
			p := 1 / (1 + math.Exp(-fit*f.logit))
			curvature += p * (1 - p) * f.logit * f.logit
			if f.won {
				p--
			}
			gradient -= p * f.logit
		}
		step := gradient / curvature
		if fit += step; math.Abs(step) < settled {
			return fit, true
		}
	}
	return 0, false
}
