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
		if got, found := Slope(games, func(m Moment) bool { return m == Moment{Early: true} }); !found || math.Abs(got/want-1) > 0.07 {
			t.Errorf("got %v, want %g", got, want)
		}
		if got, found := Slope(games, func(m Moment) bool { return m != Moment{Early: true} }); found {
			t.Errorf("moments with no turns were fitted to %v", got)
		}
	}
	for _, tooFew := range [][]Game{nil, {game(0.7, true)}} {
		if got, found := Slope(tooFew, func(Moment) bool { return true }); found {
			t.Errorf("%v was fitted to %v", got, tooFew)
		}
	}
}
