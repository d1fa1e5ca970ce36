package dfpn

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"hexane/board"
)

// run is what the workers of one call share.
type run struct {
	pos    board.Position
	limits Limits
	began  time.Time
	// shared means that there are several workers.
	shared bool
	// survey is nil unless every move is to be solved.
	survey *survey

	stopped atomic.Bool
	// news counts the nodes solved while another worker was inside them.
	news  atomic.Uint64
	_     [64]byte // nodes changes all the time, and the fields above seldom
	nodes atomic.Int64
}

// count records an expansion.
func (r *run) count() {
	if r.nodes.Add(1) == r.limits.Nodes {
		r.stopped.Store(true)
	}
}

// execute runs a job on every worker, and reports progress until all return.
func (r *run) execute(ctx context.Context, workers []*worker, job func(*worker)) {
	r.stopped.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { r.stopped.Store(true) })()
	var group sync.WaitGroup
	for _, w := range workers {
		w.run, w.news = r, 0
		group.Go(func() { job(w) })
	}
	if r.limits.Progress == nil {
		group.Wait()
		return
	}
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	ticker := time.NewTicker(cmp.Or(max(r.limits.Interval, 0), 100*time.Millisecond))
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
			r.limits.Progress(r.result())
		}
	}
}

// result returns what is known so far, without a move.
func (r *run) result() Result {
	result := Result{Winner: r.pos.Winner(), Move: board.NoMove, Nodes: r.nodes.Load(), Elapsed: time.Since(r.began)}
	if r.survey != nil {
		r.survey.report(&result)
	}
	return result
}
