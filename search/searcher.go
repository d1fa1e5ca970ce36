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
	"hexane/internal/support/memory"
)

// Searcher keeps its tree and its proofs from one search to the next, so
// searching on the opponent's time is pondering. It runs one search at a time.
type Searcher struct {
	options  Options
	handicap handicap
	tuning   tuning.Values
	// err is what is wrong with the options.
	err    error
	random *rand.Rand

	// The rest is made by prepare, for one shape.
	shape *board.Shape
	// evaluator is the one that tree uses, never Auto.
	evaluator Evaluator
	workers   int
	tree      mcts.Tree
	prover    *prover
}

// New returns a Searcher. It is cheap: memory is taken when searching. If the
// options are wrong, Search says so.
func New(options Options) *Searcher {
	s := &Searcher{options: options}
	s.tuning, s.err = tuning.New(options.Tuning)
	var known bool
	s.handicap, known = options.Level.handicap()
	switch {
	case options.Threads < 0 || options.Memory < 0:
		s.err = errors.New("threads and memory cannot be negative")
	case !known:
		s.err = fmt.Errorf("unknown level %d", options.Level)
	case options.Evaluator < Auto || options.Evaluator > Net:
		s.err = fmt.Errorf("unknown evaluator %d", options.Evaluator)
	}
	s.options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	s.options.Memory = cmp.Or(options.Memory, memory.Default)
	s.options.Seed = cmp.Or(options.Seed, rand.Uint64())
	s.random = rand.New(rand.NewPCG(s.options.Seed, 0))
	if s.handicap.playoutsOnly {
		s.options.Evaluator = Playouts
	}
	if s.handicap.oneThread {
		s.options.Threads = 1
	}
	if s.handicap.noKnowledge {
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
	level := s.handicap
	if level.playouts > 0 && (s.evaluator == Playouts || limits.Analyse) {
		level.simulations = level.playouts
	}
	return j.stamp(j.decide(pos, newBudget(j.start, pos, limits, level))), nil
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
	// playouts adds up the searches that one decision can take.
	playouts   int64
	nextReport time.Time
}

// stamp adds what the job has cost so far.
func (j *job) stamp(r Result) Result {
	r.Playouts, r.Elapsed = j.playouts, time.Since(j.start)
	return r
}

func (j *job) reportDue(now time.Time) bool {
	return j.limits.Progress != nil && !now.Before(j.nextReport)
}

func (j *job) report(r Result) {
	if j.limits.Progress != nil {
		j.limits.Progress(j.stamp(r))
		j.nextReport = time.Now().Add(j.limits.Interval)
	}
}
