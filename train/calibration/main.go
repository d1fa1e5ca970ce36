// Command calibration says, as JSON, how well the win rates in files of
// self-play games foretold their results.
//
// For each board, early and late in the game, it fits the result to the logit of
// the searched moves' win rates. A slope of 1 is right; above it the network is
// too timid, and below it too sure.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"

	"hexane/internal/selfplay"
)

// earlyPart divides the cells to give the number of early moves.
const earlyPart = 8

type forecast struct {
	logit float64
	won   bool
}

type report struct {
	Games int `json:"games"`
	// The slopes are null where too few games went against the forecast to fit one.
	Early *float64 `json:"early"`
	Late  *float64 `json:"late"`

	early, late []forecast
}

func main() {
	games, err := selfplay.Load(os.Args[1:]...)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(measure(games))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "calibration:", err)
		os.Exit(1)
	}
}

func measure(games []selfplay.Game) map[string]*report {
	reports := map[string]*report{}
	for _, game := range games {
		name := game.Shape.String()
		if reports[name] == nil {
			reports[name] = &report{}
		}
		r := reports[name]
		r.Games++
		for t, turn := range game.Turns {
			if len(turn.Policy) == 0 {
				continue
			}
			winrate := min(max(float64(turn.Winrate)/selfplay.One, 0.001), 0.999)
			f := forecast{math.Log(winrate / (1 - winrate)), selfplay.Mover(t) == game.Winner}
			if t < game.Shape.Cells()/earlyPart {
				r.early = append(r.early, f)
			} else {
				r.late = append(r.late, f)
			}
		}
	}
	for _, r := range reports {
		r.Early, r.Late = slope(r.early), slope(r.late)
	}
	return reports
}

// slope is logistic regression through the origin, by Newton's method.
func slope(forecasts []forecast) *float64 {
	const rounds, settled = 20, 1e-6
	fit := 0.0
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
			fit = math.Round(100*fit) / 100
			return &fit
		}
	}
	return nil
}
