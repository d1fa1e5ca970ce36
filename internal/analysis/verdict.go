package analysis

import (
	"cmp"
	"slices"

	"hexane/board"
	"hexane/record"
)

// Verdict is one word on a move.
type Verdict string

// The verdicts.
const (
	Best Verdict = "best"
	// Good is a move whose loss lies within the margin.
	Good       Verdict = "good"
	Inaccuracy Verdict = "inaccuracy"
	Mistake    Verdict = "mistake"
	Blunder    Verdict = "blunder"
	// Unsure is a move after which things went badly, but that could not be shown
	// to be worse than another.
	Unsure Verdict = "unsure"
	// Lost is any move in a position that is proven lost.
	Lost Verdict = "lost"
	// Unrated is a resignation, a move after the end, or a first move that the
	// swap rule may have made weak on purpose, or leaves no way to win.
	Unrated Verdict = "unrated"
)

// Marked reports whether a verdict says that the move was an error.
func (v Verdict) Marked() bool { return v == Inaccuracy || v == Mistake || v == Blunder }

// A mistake and a blunder lose so much more than the margin.
const mistakeLoss, blunderLoss = 0.10, 0.20

// clearLead is the win rate from which a game counts as decided.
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
	// Reason is nil unless the move is marked and something can be said against it.
	Reason *Reason
	// BlackWinrate and Proven hold after the move. During a contract
	// Black is the player who ends up with Black.
	BlackWinrate float64
	Proven       board.Colour
}

// Margin returns how far the move's loss may err, which is 0 if it is proven.
func (m Move) Margin() float64 {
	if m.Proven != board.None && m.Loss == 1 {
		return 0
	}
	return builtInMargins().at(m.Before)
}

// Mistakes returns the moves judged inaccurate or worse, the worst first.
func (r *Review) Mistakes() []Move {
	mistakes := slices.DeleteFunc(slices.Clone(r.Moves), func(m Move) bool {
		return m.Loss < leastMargin || m.Verdict == Good || m.Verdict == Unsure
	})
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
	for i, t := range turns {
		m := r.judge(i+1, t)
		if i == 1 && r.Swap != nil && r.Swap.Close && m.Loss > 0 && m.Node.Move.IsSwap() != m.Line[0].IsSwap() {
			m.Verdict = Good
		}
		// A swap of pieces turns an uneven board round, and with it the names in the line.
		if m.Verdict.Marked() && t.Before.Shape() == t.After.Shape() {
			m.Reason, _ = explain(m, t.after.line)
		}
		r.Moves = append(r.Moves, m)
	}
	if !r.Complete || len(turns) == 0 {
		return
	}
	r.findProvenEnding()
	r.findLosingMove(turns)
}

func (r *Review) judge(number int, t turn) Move {
	m := Move{
		Step: t.Step, Number: number, Line: t.before.line, BestWinrate: t.bestWinrate(), Winrate: t.winrate(),
		Loss: t.loss(),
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
	opening := t.after.pos.CanSwap() && t.Node.Move.IsCell()
	switch {
	case t.Node.Move == board.Resign:
		if m.Winrate = t.before.winrate; t.before.pos.ToPlay() != t.Node.Colour {
			m.Line, m.Winrate = nil, 1-m.Winrate
		}
		m.BestWinrate = m.Winrate
	case opening && r.SwapRule && t.after.won(), opening && !r.SwapRule && m.Loss > 0 && m.Margin() > 0:
	case t.rated():
		m.Verdict = t.verdict(m.Loss - m.Margin())
		return m
	}
	m.Verdict, m.Loss = Unrated, 0
	return m
}

func (t turn) verdict(beyondMargin float64) Verdict {
	switch {
	case t.before.lost() && !t.playedBest():
		return Lost
	case !t.clearlyWorse():
	case beyondMargin >= blunderLoss:
		return Blunder
	case beyondMargin >= mistakeLoss:
		return Mistake
	default:
		return Inaccuracy
	}
	switch {
	case t.loss() > t.margin, t.after.won() && t.before.winrate > t.margin:
		return Unsure
	case t.playedBest():
		return Best
	}
	return Good
}
