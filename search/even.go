package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/support/deadline"
)

// An opening under the swap rule and a stone in a contract are the same offer:
// the opponent may take the side that the stone helps, so it should be even.

// evenSearch looks for a stone that leaves its owner's chances even.
type evenSearch struct {
	job *job
	// pos has the stone's owner to move.
	pos board.Position
	// value turns the owner's win rate into one that is even at a half.
	value func(winrate float64) float64
	// tried has the stones searched, with Winrate as value gave it.
	tried []Candidate
}

// try searches the position after a stone and returns its value to the owner.
func (e *evenSearch) try(move board.Move, b budget) float64 {
	c, before := unsearched(move, 1, board.None), e.job.playouts
	if next := e.pos.After(move); next.Winner() == board.None {
		r := e.job.play(question{pos: next, budget: b, thorough: true})
		c.Winrate, c.PV = e.value(1-r.Winrate), append(c.PV, r.Candidates[0].PV...)
	}
	c.Visits = e.job.playouts - before
	e.tried = append(e.tried, c)
	return c.Winrate
}

// find tries each of the named stones, or else ranks all by a quick search and
// bisects that list. It leaves the most even first in tried.
func (e *evenSearch) find(named, all []board.Move, b budget) {
	for i, move := range named {
		e.try(move, b.split(len(named)-i))
	}
	if len(named) == 0 {
		steps := bits.Len(uint(len(all)))
		ranked := e.job.play(question{pos: e.pos, moves: all, budget: b.split(steps + 1), thorough: true, visitAll: true, plain: true}).Candidates
		slices.SortStableFunc(ranked, func(a, b Candidate) int { return cmp.Compare(a.Winrate, b.Winrate) })
		for ; len(ranked) > 0 && (len(e.tried) == 0 || e.job.inTime(b)); steps-- {
			if middle := len(ranked) / 2; e.try(ranked[middle].Move, b.split(max(steps, 1))) > 0.5 {
				ranked = ranked[:middle]
			} else {
				ranked = ranked[middle+1:]
			}
		}
	}
	slices.SortStableFunc(e.tried, func(a, b Candidate) int {
		return cmp.Compare(math.Abs(a.Winrate-0.5), math.Abs(b.Winrate-0.5))
	})
}

// withinBudget makes a decision that divides its budget among several searches.
// With no budget to divide, it decides again and again with twice the time.
func (j *job) withinBudget(b budget, decide func(budget) Result) Result {
	if b.bounded() {
		return decide(b)
	}
	var best Result
	for span := 100 * time.Millisecond; ; span *= 2 {
		var round budget
		round.endBy(time.Now().Add(span))
		if r := decide(round); !deadline.Passed(j.ctx) || best.Candidates == nil {
			best = r
		}
		// A round that ends early has nothing more to find.
		if deadline.Passed(j.ctx) || time.Until(round.latest) > span/2 && !j.limits.Analyse {
			return best
		}
		j.report(best)
		select {
		case <-j.ctx.Done():
			return best
		case <-time.After(time.Until(round.latest)):
		}
	}
}
