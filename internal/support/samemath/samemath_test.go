package samemath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCloseToPackageMathAndTheSameEverywhere(t *testing.T) {
	random, hash := rand.New(rand.NewPCG(1, 1)), uint64(0)
	check := func(name string, x, got, want float64) {
		if math.Abs(got-want) > 3e-15*math.Abs(want) || math.IsNaN(got) {
			t.Fatalf("%s(%v) = %v, want %v", name, x, got, want)
		}
		hash = hash*1099511628211 ^ math.Float64bits(got)
	}
	for range 20000 {
		x := math.Ldexp(float64(random.Int32()-1<<30), -21-random.IntN(20))
		y := Exp(x)
		check("Exp", x, y, math.Exp(x))
		check("Log", y, Log(y), math.Log(y))
	}
	if want := uint64(0x93d68f60f3be0f4c); hash != want {
		t.Errorf("the results hash to %#x, and on other machines to %#x", hash, want)
	}
}

func TestLimits(t *testing.T) {
	inf := math.Inf(1)
	if Exp(0) != 1 || Exp(-inf) != 0 || Exp(inf) != inf || Exp(710) != inf || !math.IsNaN(Exp(math.NaN())) {
		t.Error("Exp is wrong at a limit")
	}
	if Log(1) != 0 || Log(0) != -inf || Log(inf) != inf || !math.IsNaN(Log(-1)) {
		t.Error("Log is wrong at a limit")
	}
}
