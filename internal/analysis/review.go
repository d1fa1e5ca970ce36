package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/support/deadline"
	"hexane/internal/support/memory"
	"hexane/record"
	"hexane/search"
	"hexane/solve"
)

// ReviewTime is the usual time for one search of a review.
const ReviewTime = 250 * time.Millisecond

// Reviewer reviews games, one at a time.
type Reviewer struct {
	searcher *search.Searcher
	// solver shares its proofs with the searcher.
	solver *dfpn.Solver
	limits search.Limits
}

// NewReviewer returns a Reviewer that searches each position within limits, which
// must bound the time or the playouts. limits.Swap says that games were played
// under the swap rule even if they do not show it.
func NewReviewer(options search.Options, limits search.Limits) *Reviewer {
	const solverPart = 4
	total := cmp.Or(options.Memory, memory.Default)
	options.Memory = total - total/solverPart
	options.Solver = solve.New(solve.Options{Threads: options.Threads, Memory: max(total/solverPart, 1)})
	limits.Analyse = true
	return &Reviewer{searcher: search.New(options), solver: options.Solver.Engine(), limits: limits}
}

// reviewRun is one game being reviewed.
type reviewRun struct {
	*Reviewer
	ctx      context.Context
	swapRule bool
	turns    []turn
	budget   budget
}

// Review compares each move of a game's main line with the best. It calls
// progress, if not nil, as it goes. If ctx ends it returns the moves done.
func (r *Reviewer) Review(ctx context.Context, game *record.Game, progress func(done, total int)) (*Review, error) {
	steps, final, err := game.Replay()
	if err != nil {
		return nil, err
	}
	run := reviewRun{
		Reviewer: r, ctx: ctx, swapRule: r.limits.Swap || showsSwapRule(game, steps),
		turns: newTurns(steps), budget: newBudget(r.limits, len(steps), progress),
	}
	run.proveEnding()
	if err := run.searchAll(); err != nil {
		return nil, err
	}
	review := &Review{Record: game, Final: final, SwapRule: run.swapRule, Complete: len(run.turns) == len(steps)}
	if review.Swap, err = run.judgeSwap(); err != nil {
		return nil, err
	}
	if err := run.lookAgain(); err != nil {
		return nil, err
	}
	run.proveMore()
	review.conclude(steps, run.turns)
	return review, nil
}

// showsSwapRule reports whether a player swapped, or the site always allows it.
func showsSwapRule(game *record.Game, steps []record.Step) bool {
	return len(steps) > 1 && steps[1].Node.Move.IsSwap() ||
		strings.Contains(strings.ToLower(game.Root.Get("SO")), "littlegolem") && !game.Shape.Rules().Contract
}

func (r *reviewRun) stopped() bool { return deadline.Passed(r.ctx) }

// search values a position that is not proven, by so many times the usual
// search, unless it has had as much.
func (r *reviewRun) search(v *value, effort int) error {
	if v.proven || v.effort >= effort {
		return nil
	}
	limits := r.limits
	limits.Swap = r.swapRule
	limits.MoveTime, limits.Playouts = r.budget.limits(effort)
	result, err := r.searcher.Search(r.ctx, v.pos, limits)
	if err != nil || r.stopped() {
		return err
	}
	v.effort, v.winrate, v.bestWinrate = effort, result.Winrate, result.Winrate
	if len(result.Candidates) > 0 {
		v.line = result.Candidates[0].PV
	}
	if result.Proven != board.None {
		v.prove(result.Proven == v.pos.ToPlay(), v.line)
	}
	r.budget.spend(float64(effort))
	return nil
}

// searchAll gives each position a value. If it is stopped, it drops the turns
// that have none.
func (r *reviewRun) searchAll() error {
	for i, t := range r.turns {
		if err := cmp.Or(r.search(t.before, 1), r.search(t.after, 1)); err != nil {
			return err
		}
		if !t.before.known() || !t.after.known() {
			r.turns = r.turns[:i]
			break
		}
	}
	spreadProofs(r.turns)
	return nil
}

// lookAgain goes back to where the game turned. It searches the position after
// the best move wherever the played one seems much worse. The two moves then have
// values from equal searches with the same side to move, which a search's bias
// toward one side cannot separate. The very worst then get longer searches.
func (r *reviewRun) lookAgain() error {
	for _, look := range secondLooks {
		suspects := slices.DeleteFunc(slices.Clone(r.turns), func(t turn) bool {
			return t.loss() < inaccuracyLoss || t.before.proven
		})
		slices.SortStableFunc(suspects, func(a, b turn) int { return cmp.Compare(b.loss(), a.loss()) })
		for _, t := range suspects[:min(len(suspects), len(r.turns)/look.oneMoveIn+1)] {
			best := &value{pos: t.before.pos.After(t.before.line[0])}
			if err := cmp.Or(r.search(t.after, look.effort), r.search(best, look.effort)); err != nil || !best.known() {
				return err
			}
			if t.before.bestWinrate = 1 - best.winrate; best.lost() {
				t.before.prove(true, append([]board.Move{t.before.line[0]}, best.line...))
			}
		}
		spreadProofs(r.turns)
	}
	return nil
}
