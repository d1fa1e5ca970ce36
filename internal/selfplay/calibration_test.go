package selfplay

import (
	"math"
	"math/rand/v2"
	"testing"

	"hexane/board"
)

func TestSlopeFindsHowTimidTheForecastsWere(t *testing.T) {
	shape, err := board.ParseShape("hex", "11")
	if err != nil {
		t.Fatal(err)
	}
	game := func(winrate float64, won bool) Game {
		winners := map[bool]board.Colour{true: board.Black, false: board.White}
		return Game{Shape: shape, Winner: winners[won], Turns: []Turn{{Winrate: Fraction(winrate)}}}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, want := range []float64{0.5, 1, 3} {
		games := make([]Game, 20000)
		for i := range games {
			logit := random.NormFloat64()
			games[i] = game(1/(1+math.Exp(-logit)), random.Float64() < 1/(1+math.Exp(-want*logit)))
		}
		if got := Slopes(games); len(got) != 1 || math.Abs(got[Moment{Early: true}]/want-1) > 0.07 {
			t.Errorf("got %v, want %g", got, want)
		}
	}
	for _, tooFew := range [][]Game{nil, {game(0.7, true)}} {
		if got := Slopes(tooFew); len(got) > 0 {
			t.Errorf("%v was fitted to %v", got, tooFew)
		}
	}
}
