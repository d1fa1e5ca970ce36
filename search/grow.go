package search

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hexane/board"
	"hexane/internal/mcts"
	"hexane/internal/support/deadline"
)

const (
	// mostClaimed is how many playouts a worker takes from the budget at a time.
	mostClaimed = 256
	// checkEvery is how many batches pass between looks at the root.
	checkEvery = 4
	// wholeLine asks the tree for each candidate's PV to its end.
	wholeLine = math.MaxInt
)

// growth is one run of the tree and the solver on a question.
type growth struct {
	job      *job
	question question
	tree     mcts.Tree
	turns    solverTurns
	began    time.Time
	// earlier is the playouts that the job made before this run.
	earlier int64
	// unclaimed is the playouts that no worker has taken on, done those finished.
	unclaimed, done atomic.Int64
	batches         int

	// The tree searches the open moves. The others have been proven; wins are
	// in the order found, and losses have the one that held out longest first.
	open         []board.Move
	wins, losses []Candidate
	// settling means that a win does not end the run.
	settling bool
}

// grow has the tree and the solver take turns until stop.go says so. If a win
// is already known, it is in decided, and the run is to settle the other moves.
func (j *job) grow(q question, decided []Candidate) Result {
	g := &growth{
		job: j, question: q, tree: j.searcher.tree, turns: j.newSolverTurns(q, decided != nil),
		began: time.Now(), earlier: j.playouts, open: q.moves, settling: decided != nil,
	}
	g.unclaimed.Store(math.MaxInt64)
	if q.budget.playouts > 0 {
		g.unclaimed.Store(q.budget.playouts)
	}
	g.record(decided)
	ctx, cancel := q.budget.context(j.ctx)
	defer cancel()

	j.setRoot(q, g.open)
	g.batch(ctx, 0) // whatever the limits, so that even a forced move has a value
	for enough := false; !enough && !g.mustStop(ctx); {
		var news []Candidate
		switch {
		case g.tree.Proven() != board.None:
			news = g.treeProof()
		case g.turns.due(g.done.Load()):
			news = g.turns.take(ctx, g.done.Load(), g.treeCandidates())
		default:
			enough = g.simulate(ctx)
		}
		if g.record(news) && !g.mustStop(ctx) {
			j.setRoot(q, g.open)
		}
	}
	r := g.result()
	r.mean = g.meanOf(r.Candidates[0])
	return r
}

// meanOf returns the tree's own value of a candidate, unless that is proven.
func (g *growth) meanOf(c Candidate) float64 {
	if c.Proven != board.None {
		return c.Winrate
	}
	for _, inTree := range g.tree.Candidates(0) {
		if inTree.Move == c.Move {
			return inTree.Mean
		}
	}
	return c.Winrate
}

func (j *job) setRoot(q question, moves []board.Move) {
	root := mcts.Root{Position: q.pos, Moves: moves, Knowledge: !q.plain, VisitAll: q.visitAll}
	if !q.plain {
		root.Proofs = j.searcher.prover.proofs
	}
	j.searcher.tree.SetRoot(root)
}

// simulate runs every worker on the tree until the tree has a proof, the solver's
// turn comes, or the search is to stop. It reports whether there has been enough.
// The calling goroutine is worker 0, which also keeps time and reports, so one
// thread means one thread.
func (g *growth) simulate(ctx context.Context) (enough bool) {
	var helpers sync.WaitGroup
	var paused atomic.Bool
	defer helpers.Wait()
	defer paused.Store(true)
	for worker := 1; worker < g.job.searcher.workers; worker++ {
		helpers.Go(func() {
			for !paused.Load() && !deadline.Passed(ctx) && g.batch(ctx, worker) {
			}
		})
	}
	for g.batch(ctx, 0) && !g.mustStop(ctx) {
		now := time.Now()
		if g.question.show != nil && g.job.reportDue(now) {
			g.question.show(g.result())
		}
		if g.batches++; g.batches%checkEvery == 0 && g.mayStop(now) {
			return true
		}
		if g.turns.due(g.done.Load()) {
			break
		}
	}
	return false
}

// batch runs some simulations and reports whether the tree wants more.
func (g *growth) batch(ctx context.Context, worker int) bool {
	// Claims shrink with the budget, so that every worker is busy to the end.
	workers := int64(g.job.searcher.workers)
	var claimed int64
	for {
		unclaimed := g.unclaimed.Load()
		if unclaimed == 0 {
			return false
		}
		claimed = min(max(unclaimed/(workers*workers), 1), mostClaimed)
		if g.unclaimed.CompareAndSwap(unclaimed, unclaimed-claimed) {
			break
		}
	}
	done := int64(g.tree.Run(ctx, worker, int(claimed)))
	g.done.Add(done)
	g.unclaimed.Add(claimed - done)
	return g.tree.Proven() == board.None
}

func (g *growth) hasWin() bool { return len(g.wins) > 0 }

// record takes the proven ones of some candidates out of the open moves, and
// reports whether there were any.
func (g *growth) record(candidates []Candidate) bool {
	var wins, losses []Candidate
	for _, c := range candidates {
		switch me := g.question.pos.ToPlay(); c.Proven {
		case me:
			wins = append(wins, c)
		case me.Opponent():
			losses = append(losses, c)
		}
	}
	g.wins, g.losses = append(g.wins, wins...), append(losses, g.losses...)
	g.open = without(without(g.open, wins), losses)
	return len(wins)+len(losses) > 0
}

// treeCandidates returns the open moves, best first.
func (g *growth) treeCandidates() []Candidate {
	var candidates []Candidate
	for _, c := range g.tree.Candidates(wholeLine) {
		if slices.Contains(g.open, c.Move) {
			candidates = append(candidates, candidateOf(c))
		}
	}
	return candidates
}

// treeProof returns the candidates of a tree that has decided its root.
func (g *growth) treeProof() []Candidate {
	me, candidates := g.question.pos.ToPlay(), g.treeCandidates()
	if g.tree.Proven() == me {
		return candidates
	}
	for _, move := range without(g.open, candidates) { // those that the tree pruned
		candidates = append(candidates, unsearched(move, 0, me.Opponent()))
	}
	return lost(me, Result{Candidates: candidates}).Candidates
}

// result returns what is known so far, and brings the job's count up to date.
func (g *growth) result() Result {
	g.job.playouts = g.earlier + g.done.Load()
	candidates := slices.Concat(g.wins, g.treeCandidates(), g.losses)
	// The tree's priors, which a weak level picks by, are shares among the moves
	// that were open at the time.
	var total float64
	for _, c := range candidates {
		total += c.Prior
	}
	for i := range candidates {
		candidates[i].Prior /= max(total, 1)
	}
	// The best move is proven lost only if all are.
	return resultOf(candidates, candidates[0].Proven)
}
