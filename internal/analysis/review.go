package analysis

import (
	"cmp"
	"context"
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
	table    *table
	turns    []turn
	budget   budget
}

func (r *Reviewer) newRun(ctx context.Context, steps []record.Step, swapRule bool, progress func(done, total int)) *reviewRun {
	table := &table{byKey: map[tableKey]*node{}}
	return &reviewRun{
		Reviewer: r, ctx: ctx, swapRule: swapRule, table: table,
		turns: table.addTurns(steps), budget: newBudget(r.limits, len(steps), progress),
	}
}

// Review compares each move of a game's main line with the best. It calls
// progress, if not nil, as it goes. If ctx ends it returns the moves done.
func (r *Reviewer) Review(ctx context.Context, game *record.Game, progress func(done, total int)) (*Review, error) {
	steps, final, err := game.Replay()
	if err != nil {
		return nil, err
	}
	run := r.newRun(ctx, steps, r.limits.Swap || showsSwapRule(game, steps), progress)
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
	review.conclude(steps, run.turns)
	return review, nil
}

// Loss judges one move as a review would before it applies any margin, for
// measuring the margins. It returns the move that it found best, and how much
// worse it found this one.
func (r *Reviewer) Loss(ctx context.Context, pos board.Position, move board.Move) (best board.Move, loss float64, err error) {
	step := record.Step{Node: &record.Node{Colour: pos.ToPlay(), Move: move}, Before: pos, After: pos.After(move)}
	run := r.newRun(ctx, []record.Step{step}, false, nil)
	t := run.turns[0]
	if err := cmp.Or(run.searchAll(), ctx.Err()); err != nil {
		return board.NoMove, 0, err
	}
	for ctx.Err() == nil && t.rated() && (len(unfollowed(t)) > 0 || run.wantsOtherMove(t)) {
		if err := run.examine(t); err != nil {
			return board.NoMove, 0, err
		}
	}
	if !t.rated() {
		return board.NoMove, 0, ctx.Err()
	}
	return t.before.line[0], t.judgedLoss(), ctx.Err()
}

// showsSwapRule reports whether a player swapped, or the site always allows it.
func showsSwapRule(game *record.Game, steps []record.Step) bool {
	return len(steps) > 1 && steps[1].Node.Move.IsSwap() ||
		strings.Contains(strings.ToLower(game.Root.Get("SO")), "littlegolem") && !game.Shape.Rules().Contract
}

func (r *reviewRun) stopped() bool { return deadline.Passed(r.ctx) }

// value searches a position, unless it has a value.
func (r *reviewRun) value(n *node, effort float64) error {
	if n.known() {
		return nil
	}
	return r.search(n, effort, nil)
}

// search adds a guess to a node: the best of some moves, or of all if none is given.
func (r *reviewRun) search(n *node, effort float64, among []board.Move) error {
	limits := r.limits
	// An analysis of named moves would spend its few simulations on visiting them all.
	limits.Swap, limits.Moves, limits.Analyse = r.swapRule, among, among == nil
	limits.MoveTime, limits.Playouts = r.budget.limits(effort)
	result, err := r.searcher.Search(r.ctx, n.pos, limits)
	if err != nil || r.stopped() {
		return err
	}
	var line []board.Move
	if len(result.Candidates) > 0 {
		line = result.Candidates[0].PV
		n.guesses = append(n.guesses, guess{line, result.Winrate})
	}
	if won := result.Proven == n.pos.ToPlay(); won || result.Proven != board.None && among == nil {
		n.prove(won, line)
	}
	n.lookBack()
	r.budget.spend(effort)
	return nil
}

// searchAll gives each position of the game a value. If it is stopped, it drops
// the turns that have none.
func (r *reviewRun) searchAll() error {
	for i, t := range r.turns {
		if err := cmp.Or(r.value(t.before, firstLook), r.value(t.after, firstLook)); err != nil {
			return err
		}
		if !t.before.known() || !t.after.known() {
			r.turns = r.turns[:i]
			break
		}
	}
	r.table.update()
	return nil
}

// lookAgain spends the rest of the budget. It examines the suspects first, and
// any that a new proof brings up.
func (r *reviewRun) lookAgain() error {
	examining := mostExamining * r.budget.total
	for end := r.budget.total - lastSearches; r.budget.spent() < end && !r.stopped(); {
		if t, found := r.suspect(); found && examining > 0 {
			before := r.budget.spent()
			if err := r.examine(t); err != nil {
				return err
			}
			examining -= r.budget.spent() - before
		} else if !r.proveMore(end) {
			break
		}
	}
	return nil
}
