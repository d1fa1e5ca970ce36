package search

import (
	"context"
	"time"

	"hexane/board"
	"hexane/internal/support/deadline"
)

// This file says when a search stops, given the budget from clock.go.

// context returns one that ends with the time. All workers and the solver obey it.
func (b budget) context(parent context.Context) (context.Context, context.CancelFunc) {
	if b.timed() {
		return context.WithDeadline(parent, b.latest)
	}
	return context.WithCancel(parent)
}

// inTime reports whether there is time to start another search.
func (j *job) inTime(b budget) bool {
	return !deadline.Passed(j.ctx) && (!b.timed() || time.Now().Before(b.usual))
}

// mustStop reports whether the budget is spent or the answer is certain. It is
// cheap, and asked after every batch.
func (g *growth) mustStop(ctx context.Context) bool {
	q := &g.question
	return deadline.Passed(ctx) ||
		g.unclaimed.Load() == 0 && !g.turns.urgent() ||
		len(g.open) == 0 ||
		g.hasWin() && !g.settling ||
		len(g.open) == 1 && !q.thorough // a forced move
}

// mayStop reports whether more search is unlikely to be worth its cost.
func (g *growth) mayStop(now time.Time) bool {
	b := g.question.budget
	// spent is 1 when a usual move's time is over.
	spent := 0.0
	if b.timed() {
		spent = float64(now.Sub(g.began)) / float64(max(b.usual.Sub(g.began), 1))
	}
	switch {
	case g.turns.refinding: // a win that was reported must be made good
		return false
	case g.question.thorough || !b.bounded():
		return spent >= 1
	}
	candidates := g.tree.Candidates(0)
	if len(candidates) == 1 || candidates[1].Proven != board.None { // every other move loses
		return true
	}
	best, second := candidates[0], candidates[1]
	unclaimed := g.unclaimed.Load()
	switch {
	case best.Mean >= sureMean && (spent >= 0.5 || g.done.Load() > unclaimed): // the rest goes to preferShortestRoute
		return true
	case best.Visits-second.Visits > unclaimed: // it cannot be overtaken
		return true
	case !b.flexible: // time left over would be lost, and the next move reuses the tree
		return false
	case best.Mean < second.Mean: // the choice may be about to change
		return spent >= stretch
	}
	// The closer the choice, the longer the search.
	const clearTime, closeTime = 0.6, 2.2
	closeness := float64(second.Visits) / float64(max(best.Visits, 1))
	return spent >= clearTime+float64(closeness*(closeTime-clearTime))
}
