package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
)

const (
	// Before any search, the solver has at most endingSearches of the budget, and
	// stops at a position that takes more than easySearches.
	endingSearches, easySearches = 6, 1
	// After the searches it works on so many of the latest positions that are not
	// proven, and on those around what seems to be a mistake.
	latestOpen = 10
	// A position gets firstNodes at first, and then half as many as it has had.
	firstNodes = 50
	// lastSearches of the budget are kept for finding the reasons.
	lastSearches = 1
)

// proveEnding solves back from the end of the game while that is easy. Each proof
// helps the next, and a proven position needs no search.
func (r *reviewRun) proveEnding() {
	for i, t := range slices.Backward(r.turns) {
		for _, v := range []*value{t.after, t.before} {
			if !v.proven && r.solvable(v) {
				r.solve(v, 0, min(r.budget.spent()+easySearches, endingSearches))
			}
			if spreadProofs(r.turns[i : i+1]); !v.proven {
				return
			}
		}
	}
}

// proveMore spends the rest of the budget, a little at a time, on whichever
// position looks nearest to a proof.
func (r *reviewRun) proveMore() {
	for end := r.budget.total - lastSearches; r.budget.spent() < end && !r.stopped(); {
		targets := r.targets()
		if len(targets) == 0 {
			return
		}
		v := slices.MinFunc(targets, func(a, b *value) int { return cmp.Compare(a.toGo(), b.toGo()) })
		r.solve(v, max(firstNodes, v.nodes/2), end)
		spreadProofs(r.turns)
	}
}

// toGo is 0 until the solver has looked, and then grows with the work left. Proof
// numbers can stay low for long, so the work so far counts too.
func (v *value) toGo() float64 { return float64(min(v.toWin, v.toLose)) * math.Sqrt(float64(v.nodes)) }

// targets returns the positions whose proof would tell most, the latest first.
func (r *reviewRun) targets() []*value {
	var targets []*value
	for _, t := range slices.Backward(r.turns) {
		for _, v := range []*value{t.after, t.before} {
			wanted := len(targets) < latestOpen || v.inferred || t.loss() >= mistakeLoss && (v == t.before || t.before.proven)
			if wanted && (!v.proven || v.inferred) && r.solvable(v) && !slices.Contains(targets, v) {
				targets = append(targets, v)
			}
		}
	}
	return targets
}

// solvable leaves out the positions where the swap rule matters.
func (r *reviewRun) solvable(v *value) bool {
	return !r.swapRule || v.pos.Moves() > 0 && !v.pos.CanSwap()
}

// solve works on a position for so many nodes, unless that is 0, and at most
// until so much of the budget is spent.
func (r *reviewRun) solve(v *value, nodes int64, until float64) {
	ctx, left := r.ctx, until-r.budget.spent()
	if left <= 0 {
		return
	}
	limits := dfpn.Limits{Nodes: nodes, Progress: func(dfpn.Result) { r.budget.spend(0) }}
	if r.budget.moveTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(min(left*float64(r.budget.moveTime), math.MaxInt64/2)))
		defer cancel()
	}
	perSearch := r.budget.nodesPerSearch()
	if most := int64(min(left*perSearch, math.MaxInt64/2)) + 1; perSearch > 0 && (nodes == 0 || nodes > most) {
		limits.Nodes = most
	}
	result := r.solver.Solve(ctx, v.pos, limits)
	v.nodes, v.toWin, v.toLose = v.nodes+result.Nodes, result.ToWin, result.ToLose
	if result.Winner != board.None {
		v.prove(result.Winner == v.pos.ToPlay(), result.PV)
	}
	if perSearch > 0 {
		r.budget.spend(float64(result.Nodes) / perSearch)
	}
}
