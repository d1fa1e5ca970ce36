package search

import (
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
	"hexane/internal/support/deadline"
)

// prover holds the exact methods for one shape, and what they have proved.
type prover struct {
	solver *dfpn.Solver
	// analyser and proofs are nil where Hex knowledge is unsound.
	analyser *knowledge.Analyser
	proofs   *mcts.Proofs
	// lastWin is the position after the latest move that was reported to win.
	lastWin board.Position
}

// noteWin remembers a proven win, which later moves must make good.
func (p *prover) noteWin(pos board.Position, r Result) Result {
	p.lastWin = pos.After(r.Move)
	return r
}

// movesSinceWin returns how many moves ago the mover's win was last proven, or 0
// if it was not, or so long ago that the win has probably slipped.
func (p *prover) movesSinceWin(pos board.Position) int {
	const longest = 3
	if path, follows := mcts.Path(p.lastWin, pos); follows && len(path)%2 == 1 && len(path) < 2*longest {
		return (len(path) + 1) / 2
	}
	return 0
}

// earlierWin returns a win that an earlier search left in the tree or the solver's
// table, if any. It comes before applyKnowledge, which may prune that move in
// favour of an equal one whose proof is harder.
func (j *job) earlierWin(q question) Result {
	me, p, tree := q.pos.ToPlay(), j.searcher.prover, j.searcher.tree
	if q.plain {
		return Result{}
	}
	if p.movesSinceWin(q.pos) == 1 {
		if j.setRoot(q, q.moves); tree.Proven() == me {
			return resultOf([]Candidate{candidateOf(tree.Candidates(wholeLine)[0])}, me)
		}
	}
	if winner, move := p.proofs.Find(knowledge.Stones(nil, q.pos), me); winner == me && slices.Contains(q.moves, move) {
		return won(me, move)
	}
	return Result{}
}

// fullEffortTime is about the longest that a full analysis takes.
const fullEffortTime = 30 * time.Millisecond

// applyKnowledge narrows a question's moves by Hex knowledge and returns the winner,
// if it shows one. If that is the mover, the first move wins. A choice among
// only some moves is not narrowed, as a better move may be missing from it.
func (j *job) applyKnowledge(q *question) board.Colour {
	analyser := j.searcher.prover.analyser
	if q.plain || analyser == nil {
		return board.None
	}
	effort := knowledge.Full
	if deadline.Passed(j.ctx) || q.budget.timed() && time.Until(q.budget.latest) < fullEffortTime {
		effort = knowledge.Quick
	}
	known := analyser.Analyse(knowledge.Stones(nil, q.pos), q.pos.ToPlay(), effort)
	kept := slices.DeleteFunc(slices.Clone(known.Moves), func(m board.Move) bool { return !slices.Contains(q.moves, m) })
	mine := known.Winner == q.pos.ToPlay()
	if len(kept) > 0 && (q.whole || mine) {
		q.moves = kept
	} else if mine {
		return board.None
	}
	return known.Winner
}
