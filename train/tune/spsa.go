package main

import (
	"math"
	"math/rand/v2"
)

// plan is all that decides the course of a run. A run resumes only under the same one.
type plan struct {
	Constants []constant `json:"constants"`
	Rounds    int        `json:"rounds"`
	// Games is the length of each round's match.
	Games int `json:"games"`
	// Rate is how many steps a constant moves for each win of margin, in the last round.
	Rate float64 `json:"rate"`
	Seed uint64  `json:"seed"`
	// Engine is the command that starts both players, and Match holds more flags
	// for "hexane match".
	Engine string   `json:"engine"`
	Match  []string `json:"match"`
}

// constant is one value to tune.
type constant struct {
	Name  string  `json:"name"`
	Start float64 `json:"start"`
	// Step is how far the two players lie on either side of it, in the last round.
	Step float64 `json:"step"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func (c constant) clamp(x float64) float64 { return min(max(x, c.Low), c.High) }

// contest plays a match between two settings of the constants, and returns the
// first one's wins less its losses.
type contest func(seed uint64, plus, minus []float64) (margin int, err error)

// round is one step of SPSA: it shifts every constant up or down at random, plays
// that against the opposite shift, and moves all of them towards the winner.
// Rounds count from 1, and each draws the same shifts in every run.
func (p plan) round(number int, values []float64, play contest) (next []float64, margin int, err error) {
	// Shifts and moves shrink as Spall advises (Implementation of the simultaneous
	// perturbation algorithm for stochastic optimization, 1998).
	const shiftDecay, moveDecay = 0.101, 0.602
	k, n := float64(number), float64(p.Rounds)
	width := math.Pow(n/k, shiftDecay)
	gain := p.Rate * math.Pow((n/10+n)/(n/10+k), moveDecay) / width

	random := rand.New(rand.NewPCG(p.Seed, uint64(number)))
	var steps, plus, minus []float64
	for i, c := range p.Constants {
		step := c.Step * float64(2*random.IntN(2)-1)
		steps = append(steps, step)
		plus, minus = append(plus, c.clamp(values[i]+width*step)), append(minus, c.clamp(values[i]-width*step))
	}
	// An even seed leaves the openings of odd seeds, such as a match's default, for testing.
	if margin, err = play(random.Uint64()&^1, plus, minus); err != nil {
		return nil, 0, err
	}
	for i, c := range p.Constants {
		next = append(next, c.clamp(values[i]+gain*float64(margin)*steps[i]))
	}
	return next, margin, nil
}
