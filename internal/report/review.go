package report

import (
	"fmt"
	"math"
	"strings"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/terminal"
)

// Review is the review of one game.
type Review struct {
	Subject Subject
	*analysis.Review
}

// mostMistakes is how many are ranked in text and HTML.
const mostMistakes = 6

func played(m analysis.Move) string { return m.Before.Shape().Name(m.Node.Move) }

// best returns the best move's name, or "" once the game is over.
func best(m analysis.Move) string { return lineText(m.Before.Shape(), m.Line, 1) }

// title is "23. Black f6".
func title(m analysis.Move) string {
	return fmt.Sprintf("%d. %s %s", m.Number, mover(m.Before), played(m))
}

// comparison sets a move against the best, from the mover's side. It offers no
// other move unless that is clearly better.
func comparison(m analysis.Move) string {
	value := "wins " + percent(m.Winrate)
	if m.Proven != board.None && m.Winrate == 0 {
		value = "is proven to lose"
	}
	switch {
	case m.Verdict != analysis.Unsure && m.BestWinrate == 1 && m.Margin() == 0:
		return fmt.Sprintf("%s, where %s is proven to win", value, best(m))
	case m.Verdict != analysis.Unsure:
		return fmt.Sprintf("%s, where %s wins %s", value, best(m), percent(m.BestWinrate))
	case m.Proven == board.None && m.BestWinrate == 1:
		return fmt.Sprintf("%s and may be enough, but %s is a proven win", value, best(m))
	}
	return value + ", but no other move was shown to be better"
}

// remark is what there is to say on a move that is marked or doubtful, or "".
func remark(m analysis.Move) string {
	if !m.Verdict.Marked() && m.Verdict != analysis.Unsure {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s. %s", played(m), comparison(m), reason(m)))
}

// blackValue is Black's win rate after a move, or who is proven to win.
func blackValue(m analysis.Move) string {
	if m.Proven != board.None {
		return map[board.Colour]string{board.Black: "wins", board.White: "loses"}[m.Proven]
	}
	return percent(m.BlackWinrate)
}

func (r Review) heading() string {
	return sentence(r.Subject.Source, r.Subject.players(), r.Subject.Board(r.Record.Shape))
}

// findings are the review's conclusions, a sentence each.
func (r Review) findings() []string {
	list := []string{r.outcome()}
	if !r.Complete {
		list = append(list, fmt.Sprintf("The review was stopped after move %d.", len(r.Moves)))
	}
	if r.Swap != nil {
		list = append(list, r.swapSentence())
	}
	span := r.Span()
	switch m := r.Losing; {
	case m != nil && r.LosingProven:
		list = append(list, fmt.Sprintf("The game was lost by %s (proven). %s would have won.", title(*m), best(*m)))
	case m != nil:
		list = append(list, fmt.Sprintf("The game was probably lost by %s: it %s.", title(*m), comparison(*m)))
	case span != nil && span.Proven:
		list = append(list, fmt.Sprintf("%s was winning at move %d and lost by move %d (both proven).", capital(span.Loser), span.From, span.To))
	case span != nil:
		chance := func(number int) string { return percent(r.WinrateOf(span.Loser, r.Moves[number-1])) }
		list = append(list, fmt.Sprintf("No single move stands out: %s's win rate fell from %s at move %d to %s by move %d.",
			capital(span.Loser), chance(span.From), span.From, chance(span.To), span.To))
	case r.Winner != board.None && r.Complete:
		list = append(list, "No move stands out as the one that lost the game.")
	}
	if r.LostBy > 0 && !r.LosingProven && (span == nil || !span.Proven) {
		loser := r.Moves[len(r.Moves)-1].Proven.Opponent()
		list = append(list, fmt.Sprintf("%s is proven lost from move %d on.", capital(loser), r.LostBy))
	}
	if r.Resigned && r.Complete && len(r.Moves) > 0 {
		if m := r.Moves[len(r.Moves)-1]; m.Node.Move == board.Resign && m.Winrate > 0.5+m.Margin()/2 {
			list = append(list, fmt.Sprintf("%s gave up with a win rate of %s.", mover(m.Before), percent(m.Winrate)))
		}
	}
	return list
}

func (r Review) outcome() string {
	switch {
	case r.Resigned:
		return capital(r.Winner) + " won by resignation or forfeit."
	case r.Winner != board.None:
		return capital(r.Winner) + " won on the board."
	case r.Final.Moves() == 0:
		return "The game has no moves."
	}
	return "The game is unfinished."
}

func (r Review) swapVerdict() string {
	switch {
	case r.Swap.Close:
		return "close"
	case r.Swap.Swapped == r.Swap.Should:
		return "right"
	}
	return "wrong"
}

func (r Review) swapSentence() string {
	choice := "Not swapping"
	if r.Swap.Swapped {
		choice = "Swapping"
	}
	verdict := strings.Replace(r.swapVerdict(), "close", "a close call", 1)
	if !r.SwapRule {
		verdict += ", if the swap rule applied"
	}
	return fmt.Sprintf("%s %s (worth %s) was %s.", choice, r.Record.Shape.Name(r.Swap.Stone), percent(r.Swap.Winrate), verdict)
}

func (r Review) worstMistakes() []analysis.Move {
	mistakes := r.Mistakes()
	return mistakes[:min(len(mistakes), mostMistakes)]
}

var verdictStyles = map[analysis.Verdict]terminal.Style{
	analysis.Best: terminal.Good, analysis.Inaccuracy: terminal.Uncertain, analysis.Mistake: terminal.Bad,
	analysis.Blunder: terminal.Bad, analysis.Unsure: terminal.Uncertain, analysis.Lost: terminal.Faint, analysis.Unrated: terminal.Faint,
}

// Text returns every move, the last position, the graph and the conclusions,
// which come last so that they stay on the screen.
func (r Review) Text(screen terminal.Screen) string {
	var out strings.Builder
	out.WriteString(r.heading() + "\n\n")
	const row = "%4v  %s  %-11s  %-11s  %6s  %6s  %s\n"
	for i, m := range r.Moves {
		if i == 0 {
			out.WriteString(screen.Paint(terminal.Faint, strings.TrimSuffix(
				fmt.Sprintf(row, "", "     ", "played", "best", "Black", "loss", "verdict"), "\n")) + "\n")
		}
		fmt.Fprintf(&out, row, m.Number, screen.Paint(terminal.StyleOf(m.Node.Colour), m.Node.Colour.String()),
			played(m), best(m), blackValue(m), lossText(m), screen.Paint(verdictStyles[m.Verdict], string(m.Verdict)))
	}
	if len(r.Moves) > 0 {
		out.WriteByte('\n')
	}
	out.WriteString(screen.Draw(r.Final, nil) + "\n\n")
	if len(r.Moves) > 0 {
		out.WriteString(r.graph(screen) + "\n")
	}
	if mistakes := r.worstMistakes(); len(mistakes) > 0 {
		out.WriteString("Worst moves:\n")
		for _, m := range mistakes {
			fmt.Fprintf(&out, "  %s %s %s\n", screen.Paint(verdictStyles[m.Verdict], fmt.Sprintf("%-10s", m.Verdict)), title(m), comparison(m))
			if m.Reason != nil {
				fmt.Fprintf(&out, "%13s%s\n", "", screen.Paint(terminal.Faint, reason(m)))
			}
		}
		out.WriteByte('\n')
	}
	for _, finding := range r.findings() {
		out.WriteString(screen.Paint(terminal.Bold, finding) + "\n")
	}
	return out.String()
}

// lossText leaves out a loss that may be all error.
func lossText(m analysis.Move) string {
	if m.Loss <= m.Margin() || m.Verdict == analysis.Good {
		return ""
	}
	return percent(m.Loss)
}

// graph draws Black's win rate as bars up and down from even, in half lines.
func (r Review) graph(screen terminal.Screen) string {
	const half, widest = 4, 70
	perColumn := (len(r.Moves) + widest - 1) / widest
	var heights []int
	axis := ""
	for i := perColumn - 1; i < len(r.Moves)+perColumn-1; i += perColumn {
		m := r.Moves[min(i, len(r.Moves)-1)]
		if column := len(heights); column == 0 || column%10 == 9 {
			axis = fmt.Sprintf("%-*s%d", column, axis, m.Number)
		}
		heights = append(heights, int(math.Round((m.BlackWinrate-0.5)*4*half)))
	}
	out := "Black's win rate\n"
	for line := half; line >= -half; line-- {
		colour, sign, tip := board.Black, 1, "▄"
		if line < 0 {
			colour, sign, tip = board.White, -1, "▀"
		}
		bars := ""
		for _, height := range heights {
			switch reach := sign*height - 2*(sign*line-1); {
			case line == 0:
				bars += "─"
			case reach >= 2:
				bars += "█"
			case reach == 1:
				bars += tip
			default:
				bars += " "
			}
		}
		if line == 0 {
			colour = board.None
		}
		label := map[int]string{half: "100%", 0: "50%", -half: "0%"}[line]
		out += fmt.Sprintf("%4s │%s\n", label, screen.Paint(terminal.StyleOf(colour), strings.TrimRight(bars, " ")))
	}
	return out + "move  " + axis + "\n"
}
