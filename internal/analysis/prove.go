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
)

// proveEnding solves back from the end of the game while that is easy. Each proof
// helps the next, and a proven position needs no search.
func (r *reviewRun) proveEnding() {
	for _, t := range slices.Backward(r.turns) {
		for _, n := range []*node{t.after, t.before} {
			if n.lookBack(); !n.proven && r.solvable(n) {
				r.solve(n, 0, min(r.budget.spent()+easySearches, endingSearches))
			}
			if !n.proven {
				return
			}
		}
	}
}

// proveMore works a little on whichever position looks nearest to a proof, and
// reports whether there was one.
func (r *reviewRun) proveMore(until float64) bool {
	targets := r.targets()
	if len(targets) == 0 {
		return false
	}
	n := slices.MinFunc(targets, func(a, b *node) int { return cmp.Compare(a.toGo(), b.toGo()) })
	r.solve(n, max(firstNodes, n.nodes/2), until)
	r.table.update()
	return true
}

// toGo is 0 until the solver has looked, and then grows with the work left. Proof
// numbers can stay low for long, so the work so far counts too.
func (n *node) toGo() float64 { return float64(min(n.toWin, n.toLose)) * math.Sqrt(float64(n.nodes)) }

// targets returns the positions whose proof would tell most, the latest first.
func (r *reviewRun) targets() []*node {
	var targets []*node
	add := func(n *node) {
		if n.known() && !n.solved() && r.solvable(n) && !slices.Contains(targets, n) {
			targets = append(targets, n)
		}
	}
	for _, t := range slices.Backward(r.turns) {
		for _, n := range []*node{t.after, t.before} {
			if len(targets) < latestOpen || n.inferred {
				add(n)
			}
		}
	}
	for _, t := range slices.Backward(r.turns) {
		switch {
		case t.loss() <= t.margin:
		case t.before.solved():
			add(t.after)
		default:
			add(t.rival()) // no move that the solver can refute should be called better
			add(t.before)
		}
	}
	return targets
}

// solvable leaves out the positions where the swap rule matters.
func (r *reviewRun) solvable(n *node) bool {
	return !r.swapRule || n.pos.Moves() > 0 && !n.pos.CanSwap()
}

// solve works on a position for so many nodes, unless that is 0, and at most
// until so much of the budget is spent.
func (r *reviewRun) solve(n *node, nodes int64, until float64) {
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
	result := r.solver.Solve(ctx, n.pos, limits)
	n.nodes, n.toWin, n.toLose = n.nodes+result.Nodes, result.ToWin, result.ToLose
	if result.Winner != board.None {
		n.prove(result.Winner == n.pos.ToPlay(), result.PV)
	}
	if perSearch > 0 {
		r.budget.spend(float64(result.Nodes) / perSearch)
	}
}
