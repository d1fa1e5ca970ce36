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

// Searcher keeps its tree from one search to the next, so searching on the
// opponent's time is pondering. It runs one search at a time.
type Searcher struct {
	options  Options
	handicap handicap
	tuning   tuning.Values
	// err is what is wrong with the options.
	err    error
	random *rand.Rand

	tree mcts.Tree
	// evaluator is the one that tree uses.
	evaluator Evaluator
	prover    prover
}

const (
	// solverPart divides the memory to give the solver's; the tree has the rest.
	solverPart = 8
)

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

func (s *Searcher) treeConfig() mcts.Config {
	o := s.options
	return mcts.Config{Workers: o.Threads, Memory: o.Memory - o.Memory/solverPart, Seed: o.Seed, Tuning: s.tuning}
}

// job is one call of Search.
type job struct {
	*Searcher
	ctx    context.Context
	limits Limits
	start  time.Time
	// playouts adds up the searches that one decision can take.
	playouts   int64
	nextReport time.Time
}

// Search returns the best move for pos.ToPlay(). A done context is no error:
// it returns the best move so far.
func (s *Searcher) Search(ctx context.Context, pos board.Position, limits Limits) (Result, error) {
	j := &job{Searcher: s, ctx: ctx, limits: limits, start: time.Now()}
	if err := cmp.Or(s.err, checkLimits(pos, limits)); err != nil {
		return Result{}, err
	}
	if err := s.chooseTree(pos.Shape()); err != nil {
		return Result{}, err
	}
	j.limits.Moves = slices.Compact(slices.Sorted(slices.Values(limits.Moves)))
	j.limits.Interval = cmp.Or(limits.Interval, 100*time.Millisecond)
	j.nextReport = j.start.Add(j.limits.Interval)
	return j.stamp(j.decide(pos, newBudget(j.start, pos, limits, s.handicap))), nil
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

// decide picks the kind of decision that the position calls for.
func (j *job) decide(pos board.Position, b budget) Result {
	moves := j.limits.Moves
	switch {
	case pos.Winner() != board.None:
		return Result{Move: board.Resign, Proven: pos.Winner(), Winrate: winrateOf(pos.ToPlay(), pos.Winner())}
	case pos.InContract():
		return j.deepen(b, func(b budget) Result { return j.bargain(pos, moves, b) })
	case pos.CanSwap() && (j.limits.Swap && len(moves) == 0 || slices.ContainsFunc(moves, board.Move.IsSwap)):
		return j.answerOpening(pos, moves, b)
	case j.limits.Swap && pos.Moves() == 0 && len(pos.Legal()) == pos.Shape().Cells():
		return j.deepen(b, func(b budget) Result { return j.open(pos, moves, b) })
	}
	return j.play(question{pos: pos, moves: moves, budget: b, thorough: j.limits.Analyse, show: j.report})
}

func winrateOf(player, winner board.Colour) float64 {
	if player == winner {
		return 1
	}
	return 0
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

// resultOf plays the first of some candidates.
func resultOf(candidates []Candidate, proven board.Colour) Result {
	return Result{Move: candidates[0].Move, Winrate: candidates[0].Winrate, Proven: proven, Candidates: candidates}
}

// unsearched is a candidate that took no simulations.
func unsearched(move board.Move, winrate float64, proven board.Colour) Candidate {
	return Candidate{Move: move, Winrate: winrate, Proven: proven, PV: []board.Move{move}}
}
