package search

import (
	"context"
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
)

// prover holds the exact methods, and what they last proved.
type prover struct {
	shape *board.Shape
	// analyser is nil where Hex knowledge is unsound.
	analyser *knowledge.Analyser
	solver   *dfpn.Solver
	// won is the position after the latest move that was reported to win.
	won board.Position
}

func (p *prover) analyse(pos board.Position, effort knowledge.Effort) *knowledge.Result {
	if p.shape != pos.Shape() {
		p.shape, p.analyser = pos.Shape(), knowledge.New(pos.Shape())
	}
	if p.analyser == nil {
		return nil
	}
	return p.analyser.Analyse(knowledge.Stones(nil, pos), pos.ToPlay(), effort)
}

// debt returns how many moves ago the mover's win was last proven, or 0 if it
// was not, or so long ago that the win has probably slipped.
func (p *prover) debt(pos board.Position) int {
	const longest = 3
	if path, follows := mcts.Path(p.won, pos); follows && len(path)%2 == 1 && len(path) < 2*longest {
		return (len(path) + 1) / 2
	}
	return 0
}

// recall returns the proof that an earlier search left in the tree, if any. It
// comes before consult, which may prune that move in favour of an equal one
// whose proof is harder.
func (j *job) recall(q question) Result {
	if q.plain || j.prover.debt(q.pos) != 1 {
		return Result{}
	}
	j.tree.SetRoot(mcts.Root{Position: q.pos, Moves: q.moves, Knowledge: true})
	if j.tree.Proven() != q.pos.ToPlay() {
		return Result{}
	}
	return j.treeResult(q.pos)
}

// fullEffortTime is about the longest that a full analysis takes.
const fullEffortTime = 30 * time.Millisecond

// consult narrows a question's moves by Hex knowledge and returns the winner,
// if it shows one. If that is the mover, the first move wins. A choice among
// only some moves is not narrowed, as a better move may be missing from it.
func (j *job) consult(q *question, whole bool) board.Colour {
	if q.plain {
		return board.None
	}
	effort := knowledge.Full
	if j.ctx.Err() != nil || q.budget.timed() && time.Until(q.budget.hard) < fullEffortTime {
		effort = knowledge.Quick
	}
	known := j.prover.analyse(q.pos, effort)
	if known == nil {
		return board.None
	}
	kept := slices.DeleteFunc(slices.Clone(known.Moves), func(m board.Move) bool { return !slices.Contains(q.moves, m) })
	mine := known.Winner == q.pos.ToPlay()
	if len(kept) > 0 && (whole || mine) {
		q.moves = kept
	} else if mine {
		return board.None
	}
	return known.Winner
}

// promise remembers a proven win, which later moves must make good.
func (p *prover) promise(pos board.Position, r Result) Result {
	p.won = pos.After(r.Move)
	return r
}

const (
	// The solver waits so long for its first turn, then twice as long each time,
	// up to longestWait, since every turn starts again from the root.
	firstWait, longestWait = 4 * time.Millisecond, 256 * time.Millisecond
	// longestTurn keeps progress reports coming.
	longestTurn = 200 * time.Millisecond
	// Where time must not matter, this stands for a solver's node.
	nodeCost = 200 * time.Microsecond
	// owedShare is the solver's share while a reported win is yet to be found again.
	owedShare = 0.9
	// owedNodes is its first turn at that, where playouts are the only limit.
	owedNodes = 20000
	// An endgame has at most so many empty cells, with Hex knowledge and without...
	endgameCells, plainEndgameCells = 64, 24
	// ...or, with it, a win rate so far from even.
	endgameLead = 0.15
)

// solverTurns gives the solver its share of worker 0's time.
type solverTurns struct {
	*growth
	share float64
	wait  time.Duration
	// The latest turn ended at this time and count of playouts.
	since         time.Time
	sincePlayouts int64
}

func (g *growth) newSolverTurns() *solverTurns {
	t := &solverTurns{growth: g, share: g.tuning.SolverShare, wait: firstWait, since: g.began}
	if g.owed {
		t.share, t.wait = owedShare, 0
	}
	return t
}

// take runs the solver if its turn has come, and returns what it proved.
func (t *solverTurns) take(ctx context.Context, now time.Time) Result {
	counted := t.budget.playouts > 0
	waited := now.Sub(t.since)
	if counted {
		waited = time.Duration(t.done.Load()-t.sincePlayouts) * t.simulationCost()
	}
	if waited < t.wait || t.share == 0 {
		return Result{}
	}
	defer func() {
		t.since, t.sincePlayouts, t.wait = time.Now(), t.done.Load(), min(max(2*t.wait, firstWait), longestWait)
	}()
	if !t.owed && !t.endgame() {
		return Result{}
	}
	turn := min(time.Duration(float64(max(waited, firstWait))*t.share/(1-t.share)), longestTurn)
	var limits dfpn.Limits
	if counted {
		limits.Nodes = int64(turn/nodeCost) + 1
		if t.owed && t.sincePlayouts == 0 && !t.budget.timed() {
			limits.Nodes = owedNodes
		}
	} else {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, turn)
		defer cancel()
	}
	if t.prover.solver == nil {
		t.prover.solver = dfpn.New(dfpn.Options{Threads: 1, Memory: max(t.options.Memory/solverPart, 1)})
	}
	solved := t.prover.solver.Solve(ctx, t.pos, limits)
	if solved.Winner != t.pos.ToPlay() {
		return Result{Proven: solved.Winner}
	}
	r := won(solved.Winner, solved.Move)
	if len(solved.PV) > 0 {
		r.Candidates[0].PV = solved.PV
	}
	return r
}

func (t *solverTurns) endgame() bool {
	empties := len(t.pos.Stones(board.None))
	if t.prover.analyser == nil {
		return empties <= plainEndgameCells
	}
	winrate := t.tree.Candidates(0)[0].Winrate
	return empties <= endgameCells || max(winrate, 1-winrate) >= 0.5+endgameLead
}
