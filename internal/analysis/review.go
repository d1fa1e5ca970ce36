package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/record"
	"hexane/search"
)

// The parts of a review's budget beyond one search a position.
const (
	// One move in secondLookPart may get a second search.
	secondLookPart = 3
	// The solver has the time of solverSearches searches for a whole game, or,
	// where time must not matter, a node for every playoutsPerNode at each position.
	solverSearches, playoutsPerNode = 16, 5
	// solverMemoryPart divides the memory to give the solver's.
	solverMemoryPart = 4
)

// Reviewer reviews games, one at a time.
type Reviewer struct {
	searcher *search.Searcher
	solver   *dfpn.Solver
	limits   search.Limits
}

// NewReviewer returns a Reviewer that searches each position within limits.
// limits.Swap says that games were played under the swap rule even if they do
// not show it.
func NewReviewer(options search.Options, limits search.Limits) *Reviewer {
	memory := cmp.Or(options.Memory, 1<<30)
	options.Memory = memory - memory/solverMemoryPart
	limits.Analyse = true
	return &Reviewer{
		searcher: search.New(options), limits: limits,
		solver: dfpn.New(dfpn.Options{Threads: options.Threads, Memory: memory / solverMemoryPart}),
	}
}

// value is what is known of a position, for the player to move.
type value struct {
	pos     board.Position
	winrate float64
	proven  bool
	// line starts with the best move. It is empty once the game is over.
	line []board.Move
	// bestWinrate is the best move's value, measured as the played move's is.
	bestWinrate float64
	searched    bool
}

func (v *value) won() bool  { return v.proven && v.winrate == 1 }
func (v *value) lost() bool { return v.proven && v.winrate == 0 }

func (v *value) prove(won bool, line []board.Move) {
	v.proven, v.winrate, v.line = true, 0, line
	if won {
		v.winrate = 1
	}
	v.bestWinrate = v.winrate
}

// turn is a move between two values. Neighbouring turns share one.
type turn struct {
	record.Step
	before, after *value
}

func (t turn) playedBest() bool {
	if len(t.before.line) == 0 {
		return false
	}
	best, played := t.before.line[0], t.Node.Move
	return best == played || best.IsSwap() && played.IsSwap()
}

// loss is the win rate that the move gave away.
func (t turn) loss() float64 {
	if t.playedBest() || t.Node.Move == board.Resign {
		return 0
	}
	return max(0, t.before.bestWinrate-(1-t.after.winrate))
}

// reviewRun is one game being reviewed.
type reviewRun struct {
	*Reviewer
	ctx      context.Context
	swapRule bool
	turns    []turn
	// step reports a search done.
	step func()
}

// Review compares each move of a game's main line with the best. It calls
// progress, if not nil, as it goes. If ctx ends it returns the moves done.
func (r *Reviewer) Review(ctx context.Context, game *record.Record, progress func(done, total int)) (*Review, error) {
	steps, final, err := game.Replay()
	if err != nil {
		return nil, err
	}
	run := reviewRun{Reviewer: r, ctx: ctx, swapRule: r.limits.Swap || showsSwapRule(game, steps)}
	done, total := 0, len(steps)+len(steps)/secondLookPart+solverSearches
	run.step = func() {
		if done++; progress != nil {
			progress(min(done, total), total)
		}
	}
	if err := run.searchAll(steps); err != nil {
		return nil, err
	}
	review := &Review{Record: game, Final: final, SwapRule: run.swapRule, Complete: len(run.turns) == len(steps)}
	if review.Swap, err = run.judgeSwap(); err != nil {
		return nil, err
	}
	if err := run.lookAgain(); err != nil {
		return nil, err
	}
	run.solveBackwards()
	review.conclude(steps, run.turns)
	return review, nil
}

// showsSwapRule reports whether a player swapped, or the site always allows it.
func showsSwapRule(game *record.Record, steps []record.Step) bool {
	return len(steps) > 1 && steps[1].Node.Move.IsSwap() ||
		strings.Contains(strings.ToLower(game.Root.Get("SO")), "littlegolem") && !game.Shape.Rules().Contract
}

func (r *reviewRun) search(v *value) error {
	if v.searched {
		return nil
	}
	limits := r.limits
	limits.Swap = r.swapRule
	result, err := r.searcher.Search(r.ctx, v.pos, limits)
	if err != nil {
		return err
	}
	v.searched, v.winrate, v.bestWinrate = true, result.Winrate, result.Winrate
	if len(result.Candidates) > 0 {
		v.line = result.Candidates[0].PV
	}
	if result.Proven != board.None {
		v.prove(result.Proven == v.pos.ToPlay(), v.line)
	}
	r.step()
	return nil
}

func valueAfter(pos board.Position, move board.Move) *value {
	_ = pos.Play(pos.ToPlay(), move) // it comes from a record or a search
	return &value{pos: pos}
}

func (r *reviewRun) searchAll(steps []record.Step) error {
	var latest *value
	for _, step := range steps {
		t := turn{step, &value{pos: step.Before}, valueAfter(step.Before, step.Node.Move)}
		if latest != nil && latest.pos.Hash() == step.Before.Hash() {
			t.before = latest
		}
		if step.Node.Move == board.Resign {
			t.after = t.before // it changes nothing on the board
		}
		if err := cmp.Or(r.search(t.before), r.search(t.after)); err != nil {
			return err
		}
		if r.ctx.Err() != nil {
			break
		}
		r.turns, latest = append(r.turns, t), t.after
	}
	return nil
}

// lookAgain searches the position after the best move wherever the played one
// seems much worse. The two moves then have values from equal searches with the
// same side to move, which a search's bias toward one side cannot separate.
func (r *reviewRun) lookAgain() error {
	suspects := slices.DeleteFunc(slices.Clone(r.turns), func(t turn) bool {
		return t.loss() < inaccuracyLoss || t.before.proven
	})
	slices.SortStableFunc(suspects, func(a, b turn) int { return cmp.Compare(b.loss(), a.loss()) })
	for _, t := range suspects[:min(len(suspects), len(r.turns)/secondLookPart+1)] {
		reply := valueAfter(t.before.pos, t.before.line[0])
		if err := r.search(reply); err != nil || r.ctx.Err() != nil {
			return err
		}
		if t.before.bestWinrate = 1 - reply.winrate; reply.lost() {
			t.before.prove(true, t.before.line)
		}
	}
	return nil
}

// solveBackwards proves positions from the end of the game, where it is easy,
// until the solver fails. A proven move also proves the position before it.
func (r *reviewRun) solveBackwards() {
	ctx, limits := r.ctx, dfpn.Limits{Interval: r.limits.MoveTime}
	if r.limits.MoveTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(r.limits.MoveTime, time.Hour)*solverSearches)
		defer cancel()
		limits.Progress = func(dfpn.Result) { r.step() }
	}
	if r.limits.Playouts > 0 {
		limits.Nodes = int64(r.limits.Playouts/playoutsPerNode) + 1
	}
	able := true
	solve := func(v *value) {
		if able = able && ctx.Err() == nil; v.proven || !able || r.swapRule && (v.pos.Moves() == 0 || v.pos.CanSwap()) {
			return // the solver does not know the swap rule
		}
		result := r.solver.Solve(ctx, v.pos, limits)
		if able = result.Winner != board.None; able {
			v.prove(result.Winner == v.pos.ToPlay(), result.PV)
		}
	}
	for _, t := range slices.Backward(r.turns) {
		solve(t.after)
		if move := t.Node.Move; t.after.lost() && !t.before.proven && (move.IsCell() || move.IsSwap()) {
			t.before.prove(true, []board.Move{move})
		}
		solve(t.before)
	}
}

// SwapVerdict judges the second player's choice to swap or not.
type SwapVerdict struct {
	Stone           board.Move
	Swapped, Should bool
	// Winrate is the first stone's value to whoever keeps it.
	Winrate float64
	// Close means that the stone is too near even for either choice to be wrong.
	Close bool
}

const closeOpening = 0.03

func (r *reviewRun) judgeSwap() (*SwapVerdict, error) {
	if len(r.turns) < 2 || r.turns[1].Node.Move == board.Resign {
		return nil, nil
	}
	first, second := r.turns[0], r.turns[1]
	if !second.Before.CanSwap() || second.Node.Colour == first.Node.Colour {
		return nil, nil
	}
	limits := r.limits
	limits.Swap = true
	result, err := r.searcher.Search(r.ctx, second.Before, limits)
	swap := slices.IndexFunc(result.Candidates, func(c search.Candidate) bool { return c.Move.IsSwap() })
	stone := slices.IndexFunc(result.Candidates, func(c search.Candidate) bool { return c.Move.IsCell() })
	if err != nil || swap < 0 || stone < 0 || r.ctx.Err() != nil {
		return nil, err
	}
	return &SwapVerdict{
		Stone: first.Node.Move, Swapped: second.Node.Move.IsSwap(), Should: result.Move.IsSwap(),
		Winrate: result.Candidates[swap].Winrate,
		Close:   math.Abs(result.Candidates[stone].Winrate-0.5) < closeOpening,
	}, nil
}
