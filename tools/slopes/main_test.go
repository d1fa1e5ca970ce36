package main

import (
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/selfplay"
)

func TestGamesRepeatAndMostlyEndAsTheirLastForecastSaid(t *testing.T) {
	o := options{game: "hex", size: "9", games: 4, playouts: 8, seed: 1}
	games, err := playAll(t.Context(), o)
	if err != nil || len(games) != o.games {
		t.Fatalf("%d games, %v", len(games), err)
	}
	foretold := 0
	for _, game := range games {
		if last := len(game.Turns) - 1; (game.Turns[last].Logit() > 0) == (selfplay.Mover(last) == game.Winner) {
			foretold++
		}
	}
	if foretold < 3 {
		t.Errorf("%d results were foretold", foretold)
	}
	if again, err := playAll(t.Context(), o); err != nil || !reflect.DeepEqual(games, again) {
		t.Errorf("the same options gave other games, or %v", err)
	}
}

func TestTheIntervalCountsGamesAndNotTurns(t *testing.T) {
	shape, err := board.ParseShape("hex", "11")
	if err != nil {
		t.Fatal(err)
	}
	// Black's 80% comes true in 320 of 400 games. The slope's standard error is then 1 / (8 ln 4).
	forecasts := []selfplay.Turn{{Winrate: selfplay.Fraction(0.8)}, {Winrate: selfplay.Fraction(0.2)}}
	games := slices.Repeat([]selfplay.Game{{Shape: shape, Winner: board.Black, Turns: slices.Repeat(forecasts, 10)}}, 400)
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(400)[:80] {
		games[i].Winner = board.White
	}
	half := 1.96 / (8 * math.Log(4))
	if low, high, found := interval(games); !found || math.Abs(low-1+half) > 0.04 || math.Abs(high-1-half) > 0.04 {
		t.Errorf("got [%.2f, %.2f], want 1 ± %.2f", low, high, half)
	}
	if report(io.Discard, nil) == nil {
		t.Error("no games gave a slope")
	}
}
