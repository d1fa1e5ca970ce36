package analysis

import (
	"cmp"
	"slices"

	"hexane/board"
	"hexane/internal/record"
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
	Record *record.Record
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
	// BlackWinrate and Proven hold after the move. During a contract Black is
	// the player who ends up with Black.
	BlackWinrate float64
	Proven       board.Colour
}

// Mistakes returns the moves judged inaccurate or worse, the worst first.
func (r *Review) Mistakes() []Move {
	mistakes := slices.DeleteFunc(slices.Clone(r.Moves), func(m Move) bool { return m.Loss < inaccuracyLoss })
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
	for i, t := range turns {
		r.Moves = append(r.Moves, r.judge(i+1, t))
	}
	if !r.Complete || len(turns) == 0 {
		return
	}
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
		if m.Loss >= mistakeLoss && (r.Losing == nil || m.Loss > r.Losing.Loss) {
			r.Losing = m
		}
		lostSince = lostSince && t.before.lost()
	}
}
