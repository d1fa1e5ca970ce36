package search

import (
	"context"
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
)

const (
	// Each turn starts again from the root, so turns double in length, up to one
	// that still keeps progress reports coming.
	firstTurn, longestTurn = time.Millisecond, 128 * time.Millisecond

	// urgentShare is the solver's share of the time while a reported win is yet
	// to be found again, and while the moves beside a proven win are settled.
	urgentShare = 0.9
	// refindNodes is its first turn at finding a win again, where playouts are
	// the only limit.
	refindNodes = 20000
	// Without Hex knowledge, the solver has a chance with so few empty cells.
	plainEndgameCells = 24
	// The solver gets its full share once the tree finds so many of the positions
	// that it studies decided, or its own smaller proof number is this low.
	ripeDecidedShare, ripeProofNumber = 0.1, 300
	// firstChance stands in for the proof numbers until the first turn.
	firstChance = 0.25
	// checkedMoves is how many of the tree's best moves are looked up after a turn.
	checkedMoves = 4
)

// solverTurns gives the solver its share of a search. During its turn it has
// all the threads.
type solverTurns struct {
	searcher *Searcher
	pos      board.Position
	budget   budget
	// allowed is false unless the question is about the whole position.
	allowed bool
	// refinding means that the mover's win was proven a few moves ago.
	refinding bool
	settling  bool

	// chance is how near to a proof the latest turn came, from 0 to 1.
	chance float64
	// length is that of the next turn.
	length time.Duration
	// The latest turn ended at this time and count of playouts.
	since         time.Time
	sincePlayouts int64
}

func (j *job) newSolverTurns(q question, settling bool) solverTurns {
	allowed := q.whole && !q.plain
	if j.searcher.prover.analyser == nil {
		allowed = allowed && len(q.pos.Stones(board.None)) <= plainEndgameCells
	}
	return solverTurns{
		searcher: j.searcher, pos: q.pos, budget: q.budget, chance: firstChance, length: firstTurn, since: time.Now(),
		allowed: allowed, settling: settling,
		refinding: q.whole && !q.plain && !settling && j.searcher.prover.movesSinceWin(q.pos) > 0,
	}
}

// share returns the part of the time that the solver should have now. It follows
// the solver's chance of success, of which the win rate says little.
func (t *solverTurns) share() float64 {
	most, proofs := t.searcher.tuning.SolverShare, t.searcher.prover.proofs
	switch {
	case t.refinding:
		return urgentShare
	case !t.allowed:
		return 0
	case t.settling:
		return urgentShare
	case proofs == nil:
		return most
	}
	return most * min(max(proofs.DecidedShare()/ripeDecidedShare, t.chance), 1)
}

// urgent reports whether the solver has yet to look for a win that was reported.
func (t *solverTurns) urgent() bool { return t.refinding && t.length == firstTurn }

// due reports whether the tree has had its share since the solver's latest turn.
func (t *solverTurns) due(playouts int64) bool {
	waited := time.Since(t.since)
	if t.budget.playouts > 0 {
		waited = time.Duration(playouts-t.sincePlayouts) * t.searcher.simulationCost()
	}
	share := t.share()
	return t.urgent() || float64(waited)*share >= float64(t.length)*(1-share)
}

// take gives the solver a turn. Given the tree's candidates, best first, it
// returns them with what is now proven.
func (t *solverTurns) take(ctx context.Context, playouts int64, candidates []Candidate) []Candidate {
	limits := dfpn.Limits{Threads: t.searcher.workers}
	switch {
	case t.urgent() && !t.budget.timed() && t.budget.playouts > 0:
		limits.Nodes = refindNodes
	case t.budget.playouts > 0:
		limits.Nodes = int64(t.length/t.searcher.nodeCost()) + 1
	default:
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.length)
		defer cancel()
	}
	if t.settling {
		candidates = t.solveAll(ctx, limits, candidates)
	} else {
		candidates = t.solve(ctx, limits, candidates)
	}
	t.since, t.sincePlayouts, t.length = time.Now(), playouts, min(2*t.length, longestTurn)
	return candidates
}

func (t *solverTurns) solve(ctx context.Context, limits dfpn.Limits, candidates []Candidate) []Candidate {
	me, p := t.pos.ToPlay(), t.searcher.prover
	solved := p.solver.Solve(ctx, t.pos, limits)
	switch solved.Winner {
	case me:
		win := unsearched(solved.Move, 1, me)
		win.PV = solved.PV
		return promote(Result{Candidates: candidates}, win).Candidates
	case me.Opponent():
		return lost(me, Result{Candidates: candidates}).Candidates
	}
	if toGo := min(solved.ToWin, solved.ToLose); toGo > 0 {
		t.chance = ripeProofNumber / float64(toGo)
	}
	// On its way the solver may have refuted a move that the tree still likes.
	for i := range candidates[:min(len(candidates), checkedMoves)] {
		c := &candidates[i]
		if winner, _ := p.proofs.Find(knowledge.Stones(nil, t.pos.After(c.Move)), me.Opponent()); winner != board.None {
			c.Winrate, c.Proven = winrateOf(me, winner), winner
		}
	}
	return candidates
}

func (t *solverTurns) solveAll(ctx context.Context, limits dfpn.Limits, candidates []Candidate) []Candidate {
	me, solved := t.pos.ToPlay(), t.searcher.prover.solver.SolveAll(ctx, t.pos, limits)
	for i := range candidates {
		switch c := &candidates[i]; {
		case slices.Contains(solved.Winning, c.Move):
			c.Winrate, c.Proven = 1, me
		case slices.Contains(solved.Losing, c.Move):
			c.Winrate, c.Proven = 0, me.Opponent()
		}
	}
	return candidates
}
