package analysis

import (
	"cmp"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/record"
)

// Verdict is one word on a move.
type Verdict string

// The verdicts.
const (
	Best       Verdict = "best"
	Good       Verdict = "good"
	Inaccuracy Verdict = "inaccuracy"
	Mistake    Verdict = "mistake"
	Blunder    Verdict = "blunder"
	// Unsure is a move that looks bad, where the solver could not tell whether the
	// game was lost already, or whether the move keeps a proven win.
	Unsure Verdict = "unsure"
	// Lost is any move in a position that is proven lost.
	Lost Verdict = "lost"
	// Unrated is a resignation, a move after the end, or a first move that may
	// have been weak on purpose because of the swap rule.
	Unrated Verdict = "unrated"
)

// The least loss of win rate for each verdict.
const inaccuracyLoss, mistakeLoss, blunderLoss = 0.05, 0.10, 0.20

// clearLead is the win rate from which an unfinished game counts as decided.
const clearLead = 0.8

// Review is a game with a judgement of each move.
type Review struct {
	Record *record.Game
	Final  board.Position
	// Complete is false if the review was stopped before the last move.
	Complete bool
	SwapRule bool
	Moves    []Move
	// Winner has won on the board or by resignation, or is None.
	Winner   board.Colour
	Resigned bool
	// Losing is the move that lost the game, or nil if none stands out.
	// LosingProven means that it turned a proven win into a proven loss, and
	// that the loser is proven lost at each later turn.
	Losing       *Move
	LosingProven bool
	// ProvenFrom is the number of the move after which every position is proven,
	// and LostBy that after which one player is always proven lost. Each is 0 if
	// there is none.
	ProvenFrom, LostBy int
	// Swap is nil if there was no choice to swap.
	Swap *SwapVerdict
}

// Move is the judgement of one move.
type Move struct {
	record.Step
	Number int
	// Line starts with the best move. It is empty once the game is over.
	Line []board.Move
	// BestWinrate and Winrate are the mover's, after the best move and this one.
	BestWinrate, Winrate float64
	Loss                 float64
	Verdict              Verdict
	// Reason is nil unless the move looks bad and something can be said against it.
	Reason *Reason
	// BlackWinrate and Proven hold after the move. During a contract Black is
	// the player who ends up with Black.
	BlackWinrate float64
	Proven       board.Colour
}

// Mistakes returns the moves judged inaccurate or worse, the worst first.
func (r *Review) Mistakes() []Move {
	mistakes := slices.DeleteFunc(slices.Clone(r.Moves), func(m Move) bool { return m.Loss < inaccuracyLoss || m.Verdict == Unsure })
	slices.SortStableFunc(mistakes, func(a, b Move) int { return cmp.Compare(b.Loss, a.Loss) })
	return mistakes
}

// finalColour returns the colour in which a position's mover ends the game.
func (r *Review) finalColour(pos board.Position) board.Colour {
	if pos.Traded() != r.Final.Traded() {
		return pos.ToPlay().Opponent()
	}
	return pos.ToPlay()
}

func (r *Review) conclude(steps []record.Step, turns []turn) {
	r.Winner = r.Final.Winner()
	for _, step := range steps {
		if step.Node.Move == board.Resign && step.Before.Winner() == board.None {
			r.Winner, r.Resigned = step.Node.Colour.Opponent(), true
			break
		}
	}
	if r.Winner == board.None { // PlayHex notes a resignation only in the result
		r.Winner = r.Record.Winner()
		r.Resigned = r.Winner != board.None
	}
	analyser := knowledge.New(r.Final.Shape())
	for i, t := range turns {
		m := r.judge(i+1, t)
		// A swap of pieces turns an uneven board round.
		if (m.Loss >= inaccuracyLoss || m.Verdict == Unsure) && t.Before.Shape() == r.Final.Shape() {
			m.Reason = explain(analyser, t)
		}
		r.Moves = append(r.Moves, m)
	}
	if !r.Complete || len(turns) == 0 {
		return
	}
	r.findProvenEnding(turns)
	loser := r.Winner.Opponent()
	switch last := r.Moves[len(r.Moves)-1].BlackWinrate; {
	case loser != board.None:
	case last >= clearLead:
		loser = board.White
	case last <= 1-clearLead:
		loser = board.Black
	}
	r.findLosingMove(turns, loser)
}

func (r *Review) judge(number int, t turn) Move {
	m := Move{
		Step: t.Step, Number: number, Line: t.before.line,
		BestWinrate: t.before.bestWinrate, Winrate: 1 - t.after.winrate, Loss: t.loss(),
	}
	next := t.after.pos.ToPlay()
	if t.after.pos.InContract() {
		next = r.finalColour(t.after.pos)
	}
	if m.BlackWinrate = t.after.winrate; next == board.White {
		m.BlackWinrate = 1 - t.after.winrate
	}
	if t.after.won() {
		m.Proven = next
	} else if t.after.lost() {
		m.Proven = next.Opponent()
	}
	doubtfulOpening := t.after.pos.CanSwap() && !r.SwapRule && (!t.before.proven || !t.after.proven)
	switch {
	case t.Node.Move == board.Resign:
		m.Verdict, m.Winrate = Unrated, t.before.winrate
	case len(m.Line) == 0, doubtfulOpening && m.Loss > 0:
		m.Verdict, m.Loss = Unrated, 0
	case t.unsure():
		m.Verdict = Unsure
	case t.playedBest():
		m.Verdict = Best
	case t.before.lost():
		m.Verdict = Lost
	case m.Loss >= blunderLoss:
		m.Verdict = Blunder
	case m.Loss >= mistakeLoss:
		m.Verdict = Mistake
	case m.Loss >= inaccuracyLoss:
		m.Verdict = Inaccuracy
	default:
		m.Verdict = Good
	}
	return m
}

// withinReach is the proof number below which a longer search may well prove a loss.
const withinReach = 1500

// unsure reports whether a move that looks bad may have come too late to matter, or
// may win like the best. A proof and an estimate cannot fairly be compared, unless
// the estimate is clear.
func (t turn) unsure() bool {
	switch before := t.before; {
	case t.playedBest():
		return t.after.won() && !before.lost() // the search's choice is refuted, and it has no other
	case before.proven:
		return before.won() && !t.after.proven && t.loss() >= inaccuracyLoss && t.after.winrate < clearLead
	case t.after.won():
		return t.loss() >= inaccuracyLoss && before.bestWinrate < clearLead
	default:
		return t.loss() >= mistakeLoss && before.nodes > 0 && before.toLose < min(before.toWin, withinReach)
	}
}

func (r *Review) findProvenEnding(turns []turn) {
	winner := func(v *value) board.Colour {
		if v.won() {
			return r.finalColour(v.pos)
		}
		return r.finalColour(v.pos).Opponent()
	}
	last, same := turns[len(turns)-1].after, true
	for i, t := range slices.Backward(turns) {
		if !t.after.proven {
			return
		}
		r.ProvenFrom = i + 1
		if same = same && winner(t.after) == winner(last); same {
			r.LostBy = i + 1
		}
	}
}

// findLosingMove takes the loser's last move that gave up a winning position,
// or failing that their worst.
func (r *Review) findLosingMove(turns []turn, loser board.Colour) {
	lostSince := true
	for i, t := range slices.Backward(turns) {
		m := &r.Moves[i]
		if r.finalColour(t.Before) != loser || m.Verdict == Unrated {
			continue
		}
		if m.Loss >= inaccuracyLoss && m.BestWinrate > 0.5 && m.Winrate < 0.5 {
			r.Losing, r.LosingProven = m, lostSince && t.before.won() && t.after.won()
			return
		}
		if m.Loss >= mistakeLoss && m.Verdict != Unsure && (r.Losing == nil || m.Loss > r.Losing.Loss) {
			r.Losing = m
		}
		lostSince = lostSince && t.before.lost()
	}
}
