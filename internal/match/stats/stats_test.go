package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// simulation plays pairs whose mean score is exactly that of an Elo
// difference. A share of the openings is won by whoever moves first, which
// ties the two games of a pair together.
type simulation struct {
	random        *rand.Rand
	elo, lopsided float64
}

func (s simulation) playPair(into *Pairs) {
	if s.random.Float64() < s.lopsided {
		into[1]++
		return
	}
	wins, chance := 0, 0.5+(1/(1+math.Pow(10, -s.elo/400))-0.5)/(1-s.lopsided)
	for range 2 {
		if s.random.Float64() < chance {
			wins++
		}
	}
	into[wins]++
}

func TestIntervalCoversTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation on one thread")
	}
	const matches = 4000
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		elo, lopsided float64
		pairs         int
	}{{0, 0, 50}, {100, 0, 30}, {-30, 0.6, 200}, {150, 0.3, 50}, {400, 0, 100}} {
		covered, known := 0, map[Pairs]bool{}
		for range matches {
			var p Pairs
			for range c.pairs {
				simulation{random, c.elo, c.lopsided}.playPair(&p)
			}
			if _, ok := known[p]; !ok {
				low, high := p.Interval()
				known[p] = low <= c.elo && c.elo <= high
			}
			if known[p] {
				covered++
			}
		}
		share := float64(covered) / matches
		if t.Logf("%+v: covered %.1f%%", c, 100*share); share < 0.935 || share > 0.965 {
			t.Fail()
		}
	}
}

func TestSPRTKeepsItsErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation on one thread")
	}
	const matches = 2000
	random := rand.New(rand.NewPCG(3, 4))
	for _, test := range []SPRT{{0, 60, 0.05, 0.05}, {-50, 20, 0.02, 0.15}} {
		known := map[Pairs]Verdict{}
		for _, s := range []simulation{{random, test.Elo0, 0}, {random, test.Elo1, 0}, {random, test.Elo0, 0.5}, {random, test.Elo1, 0.5}} {
			wrong, rate := AcceptH1, test.Alpha
			if s.elo == test.Elo1 {
				wrong, rate = AcceptH0, test.Beta
			}
			errors := 0
			for range matches {
				var p Pairs
				for known[p] = Inconclusive; known[p] == Inconclusive; {
					if s.playPair(&p); known[p] == "" {
						_, known[p] = test.Judge(p)
					}
				}
				if known[p] == wrong {
					errors++
				}
			}
			// Too few errors would mean that the test plays on for too long.
			share, noise := float64(errors)/matches, 2.5*math.Sqrt(rate*(1-rate)/matches)
			t.Logf("%+v at %g Elo, lopsided %g: %.1f%% wrong", test, s.elo, s.lopsided, 100*share)
			if share > rate+noise || share < rate/2 {
				t.Fail()
			}
		}
	}
}

func TestKnownValues(t *testing.T) {
	near := func(name string, got, want, within float64) {
		if !(math.Abs(got-want) <= within) {
			t.Errorf("%s is %g, want %g", name, got, want)
		}
	}
	// With many pairs the normal approximation holds: the score is 0.55 and its
	// standard error sqrt(0.1225/10000) = 0.0035.
	many := Pairs{2000, 5000, 3000}
	low, high := many.Interval()
	near("Elo", many.Elo(), 34.86, 0.01)
	near("low", low, 30.05, 0.05)
	near("high", high, 39.68, 0.05)
	near("LOS", Pairs{2450, 5000, 2550}.LOS(), 0.9214, 0.001)
	near("LOS behind", Pairs{2550, 5000, 2450}.LOS(), 0.0786, 0.001)

	// In a sweep of n pairs the likelihood of a score s is s^n.
	sweep := Pairs{0, 0, 10}
	low, high = sweep.Interval()
	near("a sweep's low", low, eloOf(math.Exp(-1.92073/10)), 0.01)
	near("a sweep's high", high, Unbounded, 0)
	near("a sweep's Elo", sweep.Elo(), 400*math.Log10(39), 0.01)

	// Nothing but splits has no variance, yet proves little.
	low, high = Pairs{0, 5, 0}.Interval()
	near("the high of splits", high, eloOf(1-math.Exp(-1.92073/5)/2), 0.01)
	near("the low of splits", low, -high, 0.01)

	low, high = Pairs{}.Interval()
	near("the width with no games", high-low, 2*Unbounded, 0)
	near("LOS with no games", Pairs{}.LOS(), 0.5, 0)
}

func TestParseSPRT(t *testing.T) {
	for text, want := range map[string]SPRT{
		"0,10": {0, 10, 0.05, 0.05}, "-5, 5, 0.1, 0.2": {-5, 5, 0.1, 0.2},
		"": {}, "5": {}, "10,0": {}, "0,NaN": {}, "0,inf": {}, "0,5,0.1": {}, "0,5,0,0.1": {}, "0,5,NaN,0.1": {}, "0,5,.1,.1,1": {},
	} {
		if got, err := ParseSPRT(text); got != want || (err == nil) != want.Valid() {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}
