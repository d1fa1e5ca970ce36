package search

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"hexane/board"
	"hexane/internal/mcts"
)

const (
	// mostClaimed is how many playouts a worker takes from the budget at a time.
	mostClaimed = 256
	// checkEvery is how many batches pass between looks at the root.
	checkEvery = 4
	// longestLine bounds a candidate's PV.
	longestLine = 24
)

// growth is one run of the workers on the tree.
type growth struct {
	*job
	question
	began time.Time
	// owed means that the solver is looking for a win that was proven before.
	owed bool
	// earlier is the playouts that the job made before this run.
	earlier int64
	// left is the playouts that no worker has claimed, done those finished.
	left, done atomic.Int64
}

// grow searches the tree until the budget is spent or the answer is clear. The
// calling goroutine is worker 0, which also keeps time, reports and runs the
// solver, so one thread means one thread. The solver needs the whole position.
func (j *job) grow(q question, whole bool) Result {
	g := &growth{job: j, question: q, began: time.Now(), earlier: j.playouts}
	solve := whole && !q.plain
	g.owed = solve && j.prover.debt(q.pos) > 0
	g.left.Store(math.MaxInt64)
	if q.budget.playouts > 0 {
		g.left.Store(q.budget.playouts)
	}
	j.tree.SetRoot(mcts.Root{Position: q.pos, Moves: q.moves, Knowledge: !q.plain})
	ctx, stop := q.budget.context(j.ctx)
	defer stop()

	var helpers sync.WaitGroup
	solved := Result{}
	// One batch runs whatever the limits, so that there is a move to play.
	if g.batch(ctx, 0) && (len(q.moves) > 1 || q.thorough) {
		for worker := 1; worker < j.options.Threads; worker++ {
			helpers.Go(func() {
				for ctx.Err() == nil && g.batch(ctx, worker) {
				}
			})
		}
		solved = g.lead(ctx, stop, solve)
	}
	helpers.Wait()
	j.playouts = g.earlier + g.done.Load()
	r := g.treeResult(g.pos)
	switch {
	case solved.Proven == board.None || r.Proven != board.None:
		return r
	case solved.Proven == q.pos.ToPlay():
		return promote(r, solved.Candidates[0])
	}
	return lost(q.pos.ToPlay(), r)
}

func (b budget) context(parent context.Context) (context.Context, context.CancelFunc) {
	if b.timed() {
		return context.WithDeadline(parent, b.hard)
	}
	return context.WithCancel(parent)
}

// batch runs some simulations and reports whether more are wanted.
func (g *growth) batch(ctx context.Context, worker int) bool {
	var claimed int64
	for {
		left := g.left.Load()
		if claimed = min(left, mostClaimed); claimed == 0 {
			return false
		}
		if g.left.CompareAndSwap(left, left-claimed) {
			break
		}
	}
	done := int64(g.tree.Run(ctx, worker, int(claimed)))
	g.done.Add(done)
	g.left.Add(claimed - done)
	return g.tree.Proven() == board.None
}

// lead is worker 0's loop. It returns the solver's proof, if there is one.
func (g *growth) lead(ctx context.Context, stop func(), solve bool) Result {
	turns := g.newSolverTurns()
	for batches := 1; ctx.Err() == nil; batches++ {
		now := time.Now()
		if g.budget.timed() && now.After(g.budget.hard) { // the timer lags on a busy machine
			break
		}
		if g.show != nil && g.reportDue(now) {
			g.playouts = g.earlier + g.done.Load()
			g.show(g.treeResult(g.pos))
		}
		if batches%checkEvery == 0 && g.settled(now) {
			break
		}
		if solve {
			if r := turns.take(ctx, now); r.Proven != board.None {
				stop()
				return r
			}
		}
		if !g.batch(ctx, 0) {
			if g.tree.Proven() == board.None {
				return Result{} // the other workers finish the playouts that they hold
			}
			break
		}
	}
	stop()
	return Result{}
}

// settled reports whether more search is unlikely to change the move.
func (g *growth) settled(now time.Time) bool {
	late := g.budget.timed() && now.After(g.budget.soft)
	if g.owed {
		return false
	}
	if g.thorough || !g.budget.bounded() {
		return late
	}
	c := g.tree.Candidates(0)
	if len(c) == 1 || c[1].Proven != board.None {
		return true
	}
	if late { // a close or shifting choice gets the extra time
		return c[0].Visits > 2*c[1].Visits && c[0].Winrate >= c[1].Winrate
	}
	toCome := float64(g.left.Load())
	if elapsed := now.Sub(g.began); g.budget.timed() && elapsed > 0 {
		toCome = min(toCome, float64(g.done.Load())*float64(g.budget.soft.Sub(now))/float64(elapsed))
	}
	sure := c[0].Winrate >= sureWinrate && float64(g.done.Load()) > toCome
	return sure || float64(c[0].Visits-c[1].Visits) > toCome
}

func (j *job) treeResult(pos board.Position) Result {
	proven := j.tree.Proven()
	found := j.tree.Candidates(longestLine)
	candidates := make([]Candidate, len(found))
	for i, c := range found {
		candidates[i] = Candidate(c)
	}
	if proven == board.None && candidates[0].Proven == pos.ToPlay() {
		proven = pos.ToPlay() // proved between the two calls
	}
	return resultOf(candidates, proven)
}

// promote puts a candidate first in a result, with the visits that it had.
func promote(r Result, best Candidate) Result {
	candidates := []Candidate{best}
	for _, c := range r.Candidates {
		if c.Move == best.Move {
			candidates[0].Visits, candidates[0].Prior = c.Visits, c.Prior
		} else {
			candidates = append(candidates, c)
		}
	}
	return resultOf(candidates, best.Proven)
}
