package selfplay

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSlopeFindsHowTimidTheForecastsWere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, want := range []float64{0.5, 1, 3} {
		forecasts := make([]forecast, 20000)
		for i := range forecasts {
			logit := random.NormFloat64()
			forecasts[i] = forecast{logit, random.Float64() < 1/(1+math.Exp(-want*logit))}
		}
		if got, found := slope(forecasts); !found || math.Abs(got/want-1) > 0.07 {
			t.Errorf("got %v, want %g", got, want)
		}
	}
	for _, tooFew := range [][]forecast{nil, {{1, true}}} {
		if got, found := slope(tooFew); found {
			t.Errorf("a slope of %g was fitted to %v", got, tooFew)
		}
	}
}
