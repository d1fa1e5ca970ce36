package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/mcts"
	"hexane/internal/mcts/tuning"
	"hexane/internal/nn"
	"hexane/internal/support/memory"
)

// Searcher keeps its tree and its proofs from one search to the next, so
// searching on the opponent's time is pondering. It runs one search at a time.
type Searcher struct {
	options Options
	rung    rung
	tuning  tuning.Values
	// err is what is wrong with the options.
	err    error
	random *rand.Rand

	// The rest is made by prepare, for one shape.
	shape *board.Shape
	// evaluator is the one that tree uses, never Auto.
	evaluator Evaluator
	// network gives the priors of a result. It is nil with playouts.
	network nn.Evaluator
	workers int
	tree    mcts.Tree
	prover  *prover
}

// New returns a Searcher. It is cheap: memory is taken when searching. If the
// options are wrong, Search says so.
func New(options Options) *Searcher {
	s := &Searcher{options: options}
	s.tuning, s.err = tuning.New(options.Tuning)
	place := options.Level.Place()
	if place > 0 {
		s.rung = rungs[place-1]
	}
	switch {
	case options.Threads < 0 || options.Memory < 0:
		s.err = errors.New("threads and memory cannot be negative")
	case place == 0:
		s.err = fmt.Errorf("unknown level %d", options.Level)
	case options.Evaluator < Auto || options.Evaluator > Net:
		s.err = fmt.Errorf("unknown evaluator %d", options.Evaluator)
	}
	s.options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	s.options.Memory = cmp.Or(options.Memory, memory.Default)
	s.options.Seed = cmp.Or(options.Seed, rand.Uint64())
	s.random = rand.New(rand.NewPCG(s.options.Seed, 0))
	if s.rung.simulations > 0 {
		s.options.Threads = 1
	}
	if s.rung.overlooksMoves() {
		s.tuning.Knowledge = 0
	}
	return s
}

// Search returns the best move for pos.ToPlay(). A done context is no error:
// it returns the best move so far.
func (s *Searcher) Search(ctx context.Context, pos board.Position, limits Limits) (Result, error) {
	j := &job{searcher: s, ctx: ctx, limits: limits, start: time.Now()}
	if err := cmp.Or(s.err, checkLimits(pos, limits)); err != nil {
		return Result{}, err
	}
	if err := s.prepare(pos.Shape()); err != nil {
		return Result{}, err
	}
	j.limits.Moves = slices.Compact(slices.Sorted(slices.Values(limits.Moves)))
	j.limits.Interval = cmp.Or(limits.Interval, 100*time.Millisecond)
	j.nextReport = j.start.Add(j.limits.Interval)
	j.priors = s.priors(pos)
	level := s.rung
	if s.evaluator == Playouts || limits.Analyse {
		level = level.widened()
	}
	return j.completed(j.decide(pos, newBudget(j.start, pos, limits, level))), nil
}

func checkLimits(pos board.Position, limits Limits) error {
	if pos.Shape() == nil {
		return errors.New("the position has no board: make it with board.New")
	}
	if limits.MoveTime < 0 || limits.Playouts < 0 || limits.Interval < 0 {
		return errors.New("move time, playouts and interval cannot be negative")
	}
	for _, move := range limits.Moves {
		trial := pos
		if err := trial.Play(pos.ToPlay(), move); err != nil {
			return err
		}
		if move == board.Resign || move == board.Pass && !pos.InContract() {
			return fmt.Errorf("%s is not a move to search here", pos.Shape().Name(move))
		}
	}
	return nil
}

// job is one call of Search.
type job struct {
	searcher *Searcher
	ctx      context.Context
	limits   Limits
	start    time.Time
	// priors has each cell's share of the policy.
	priors []float64
	// playouts adds up the searches that one decision can take.
	playouts   int64
	nextReport time.Time
}

// completed adds what the job has cost so far, and the true priors. The tree's
// own are shares among the moves that it searches, and a proof has none.
func (j *job) completed(r Result) Result {
	r.Playouts, r.Elapsed, r.Candidates = j.playouts, time.Since(j.start), slices.Clone(r.Candidates)
	for i, c := range r.Candidates {
		if c.Move.IsCell() {
			r.Candidates[i].Prior = j.priors[c.Move]
		}
	}
	return r
}

func (j *job) reportDue(now time.Time) bool {
	return j.limits.Progress != nil && !now.Before(j.nextReport)
}

func (j *job) report(r Result) {
	if j.limits.Progress != nil {
		j.limits.Progress(j.completed(r))
		j.nextReport = time.Now().Add(j.limits.Interval)
	}
}
