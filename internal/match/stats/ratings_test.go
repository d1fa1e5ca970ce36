package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestRatingIntervalsCoverTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation on one thread")
	}
	const matches = 1000
	random := rand.New(rand.NewPCG(5, 6))
	all, gauntlet, chain := func(_, _ int) bool { return true }, func(a, _ int) bool { return a == 0 }, func(a, b int) bool { return b == a+1 }
	for _, c := range []struct {
		name     string
		elos     []float64
		meet     func(a, b int) bool
		pairs    int
		lopsided float64
	}{
		{"all meet all", []float64{0, 50, -100, 200}, all, 30, 0},
		{"many short pairings", []float64{0, 30, 60, 90, 120, -30, -60, -200}, all, 3, 0},
		{"a gauntlet", []float64{0, 250, 40, -150}, gauntlet, 50, 0},
		{"a chain", []float64{0, 150, 300, 450, 600}, chain, 25, 0.3},
		{"lopsided openings", []float64{0, 40, -50}, all, 100, 0.6},
	} {
		covered, rated := 0, 0
		for range matches {
			table := NewTable(len(c.elos))
			for b := range c.elos {
				for a := range b {
					for p := &table[a][b]; c.meet(a, b) && p.Count() < c.pairs; table[b][a] = (Pairs{p[2], p[1], p[0]}) {
						simulation{random, c.elos[a] - c.elos[b], c.lopsided}.playPair(p)
					}
				}
			}
			for i, r := range table.Fit(0)[1:] {
				if rated++; r.Standing == Rated && r.Low <= c.elos[i+1] && c.elos[i+1] <= r.High {
					covered++
				}
			}
		}
		share := float64(covered) / float64(rated)
		if t.Logf("%s: covered %.1f%%", c.name, 100*share); share < 0.935 || share > 0.965 {
			t.Fail()
		}
	}
}

// At the maximum of the likelihood, each player's expected wins are its wins.
func TestFitExpectsTheWinsThatWereSeen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		players := rapid.IntRange(2, 8).Draw(t, "players")
		table := NewTable(players)
		for range rapid.IntRange(0, 30).Draw(t, "results") {
			a, b := rapid.IntRange(0, players-1).Draw(t, "a"), rapid.IntRange(0, players-1).Draw(t, "b")
			wins, times := rapid.IntRange(0, 2).Draw(t, "wins"), rapid.SampledFrom([]int{1, 1, 7, 100_000}).Draw(t, "times")
			if a != b {
				table[a][b][wins] += times
				table[b][a][2-wins] += times
			}
		}
		anchor := table.BestAnchor()
		ratings := table.Fit(anchor)
		for a, r := range ratings {
			surplus := 0.0
			for b, other := range ratings {
				if r.Standing == Rated && other.Standing == Rated {
					surplus += float64(table[a][b].Wins()) - float64(2*table[a][b].Count())*scoreOf(r.Elo-other.Elo)
				}
			}
			if !(math.Abs(surplus) < 1e-4) || r.Standing == Rated && a != anchor && !(r.Low < r.Elo && r.Elo < r.High) {
				t.Fatalf("player %d has %+v and %g wins to spare", a, r, surplus)
			}
		}
	})
}

func TestTwoPlayersAreRatedAsByTheirPairs(t *testing.T) {
	table := Table{{{}, {3000, 5000, 2000}}, {{2000, 5000, 3000}, {}}}
	low, high := table[1][0].Interval()
	if r := table.Fit(0)[1]; math.Abs(r.Elo-34.86) > 0.01 || math.Abs(r.Low-low) > 0.05 || math.Abs(r.High-high) > 0.05 {
		t.Errorf("got %+v, want 34.86 [%g, %g]", r, low, high)
	}
}
