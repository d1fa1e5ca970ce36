package main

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
		if got := slope(forecasts); got == nil || math.Abs(*got/want-1) > 0.07 {
			t.Errorf("got %v, want %g", got, want)
		}
	}
	if slope(nil) != nil || slope([]forecast{{1, true}}) != nil {
		t.Error("a slope was fitted where there is none")
	}
}
