package dfpn

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"hexane/board"
	"hexane/internal/support/deadline"
)

// run is what the workers of one call share.
type run struct {
	ctx        context.Context
	pos        board.Position
	limits     Limits
	began      time.Time
	nextReport time.Time
	// winner has won on the board, or is None.
	winner board.Colour
	// workers starts with the one that runs on the caller's goroutine.
	workers []*worker
	// survey is nil unless every move is to be solved.
	survey *survey

	stopped atomic.Bool
	// solvedUnderOthers counts the nodes solved while another worker was inside them.
	solvedUnderOthers atomic.Uint64
	_                 [64]byte // nodes changes all the time, and the fields above seldom
	nodes             atomic.Int64
}

func newRun(ctx context.Context, pos board.Position, winner board.Colour, limits Limits, workers []*worker) *run {
	r := &run{ctx: ctx, pos: pos, winner: winner, limits: limits, began: time.Now(), workers: workers}
	r.limits.Interval = cmp.Or(max(limits.Interval, 0), 100*time.Millisecond)
	r.nextReport = r.began.Add(r.limits.Interval)
	return r
}

// count records an expansion.
func (r *run) count() {
	if r.nodes.Add(1) == r.limits.Nodes {
		r.stopped.Store(true)
	}
}

// poll stops the run when its context ends, and has the first worker report
// progress. It reads the clock, because under WebAssembly no timer fires while
// a worker runs.
func (r *run) poll(w *worker) {
	if deadline.Passed(r.ctx) {
		r.stopped.Store(true)
	} else if w == r.workers[0] && r.limits.Progress != nil && !time.Now().Before(r.nextReport) {
		r.limits.Progress(r.result())
		r.nextReport = time.Now().Add(r.limits.Interval)
	}
}

// execute runs a job on every worker, and returns when all have.
func (r *run) execute(job func(*worker)) {
	r.poll(nil)
	var helpers sync.WaitGroup
	for i, w := range r.workers {
		if w.run, w.solvedUnderOthers = r, 0; i > 0 {
			helpers.Go(func() { job(w) })
		}
	}
	job(r.workers[0])
	helpers.Wait()
}

// result returns what is known so far, without a move.
func (r *run) result() Result {
	result := Result{Winner: r.winner, Move: board.NoMove, Nodes: r.nodes.Load(), Elapsed: time.Since(r.began)}
	if r.survey != nil {
		r.survey.report(&result)
	}
	return result
}
