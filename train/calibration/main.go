// Command calibration says, as JSON, how well the searched win rates in files of
// self-play games foretold their results: for each board, the
// [selfplay.Slope] early and late in the game.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"

	"hexane/internal/selfplay"
)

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

func measure(games []selfplay.Game) map[string]map[string]float64 {
	reports := map[string]map[string]float64{}
	for shape, played := range selfplay.ByBoard(games) {
		name := shape.String()
		reports[name] = map[string]float64{"games": float64(len(played))}
		for phase, early := range map[string]bool{"early": true, "late": false} {
			inPhase := func(m selfplay.Moment) bool { return m.Searched && m.Early == early }
			if slope, found := selfplay.Slope(played, inPhase); found {
				reports[name][phase] = math.Round(100*slope) / 100
			}
		}
	}
	return reports
}
