// Package stats estimates strength from pairs of games without draws.
//
// The two games of a pair share an opening, so they are not independent: the
// unit of evidence is the pair, which ends 0-2, 1-1 or 2-0. The interval, the
// likelihood of superiority and the sequential test all come from one function,
// the profile likelihood of the mean score over those three outcomes. Unlike a
// normal approximation it stays sound when every pair ends the same way.
package stats

import "math"

// Unbounded is the Elo reported for the open end of an interval.
const Unbounded = 9999

// halfChiSquare95 is how far the log-likelihood falls at the ends of a 95%
// interval: half the 95th percentile of chi-square with one degree of freedom.
const halfChiSquare95 = 3.841459 / 2

// Pairs counts the pairs in which a player won 0, 1 and 2 games.
type Pairs [3]int

// Count returns the number of pairs.
func (p Pairs) Count() int { return p[0] + p[1] + p[2] }

// Wins returns the number of games won.
func (p Pairs) Wins() int { return p[1] + 2*p[2] }

// Score returns the share of games won, and a half if there are none.
func (p Pairs) Score() float64 {
	if p.Count() == 0 {
		return 0.5
	}
	return float64(p.Wins()) / float64(2*p.Count())
}

// Elo returns the estimated difference in strength. A clean sweep gives the
// loser half a game, to stay finite.
func (p Pairs) Elo() float64 {
	halfGame := 0.25 / float64(max(p.Count(), 1))
	return eloOf(min(max(p.Score(), halfGame), 1-halfGame))
}

// Interval returns the 95% confidence interval of the Elo difference.
func (p Pairs) Interval() (low, high float64) {
	score := p.Score()
	floor := p.logLikelihood(score) - halfChiSquare95
	plausible := func(s float64) bool { return p.logLikelihood(s) >= floor }
	return eloOf(bisect(score, 0, plausible)), eloOf(bisect(score, 1, plausible))
}

// LOS returns the likelihood of superiority: one less the one-sided p-value
// of the players being equal.
func (p Pairs) LOS() float64 {
	gain := max(p.logLikelihood(p.Score())-p.logLikelihood(0.5), 0)
	return (1 + math.Erf(math.Copysign(math.Sqrt(gain), p.Score()-0.5))) / 2
}

// logLikelihood returns the best that any distribution with a given mean
// score can do. The mean leaves only the chance of a split free, and the
// log-likelihood is concave in that.
func (p Pairs) logLikelihood(score float64) float64 {
	chances := func(split float64) [3]float64 {
		return [3]float64{1 - score - split/2, split, score - split/2}
	}
	sum := func(term func(outcome int) float64) (total float64) {
		for outcome, count := range p {
			if count > 0 {
				total += float64(count) * term(outcome)
			}
		}
		return total
	}
	slopes := [3]float64{-0.5, 1, -0.5}
	best := chances(bisect(0, 2*min(score, 1-score), func(split float64) bool {
		c := chances(split)
		return sum(func(i int) float64 { return slopes[i] / c[i] }) > 0
	}))
	return sum(func(i int) float64 { return math.Log(best[i]) })
}

// bisect returns the last point on the way from one end to the other at which
// a condition holds.
func bisect(from, to float64, holds func(float64) bool) float64 {
	for range 36 {
		if middle := (from + to) / 2; holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return from
}

func eloOf(score float64) float64 {
	const nearEnd = 1e-9
	if score < nearEnd || score > 1-nearEnd {
		return math.Copysign(Unbounded, score-0.5)
	}
	return 400 * math.Log10(score/(1-score))
}

func scoreOf(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }
