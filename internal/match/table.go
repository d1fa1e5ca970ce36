package match

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"hexane/internal/match/stats"
)

// String lays the report out as tables, with notes on whatever weakens it.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s", r.Game, r.Size)
	if r.Swap {
		text.WriteString(" with swap")
	}
	fmt.Fprintf(&text, ": %d of %d games, Black won %d and White %d\n", r.Games, r.Planned, r.BlackWins, r.WhiteWins)
	fmt.Fprintf(&text, "%d of %d pairs were split by colour\n\n", r.SplitByColour, r.FinishedPairs)

	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "engine\twins\t"+strengthHeading)
	faults := 0
	for _, e := range r.Engines {
		fmt.Fprintf(table, "%s\t%s\t%s\n", e.Name, e.text(), e.row())
		faults += e.Faults
	}
	if len(r.Pairings) > 1 {
		fmt.Fprintln(table, "\nengine\tagainst\t"+strengthHeading)
		for _, p := range r.Pairings {
			fmt.Fprintf(table, "%s\t%s\t%s\n", p.Name, p.Opponent, p.row())
		}
	}
	if faults > 0 {
		fmt.Fprintln(table, "\nwithout faulted pairs\t"+strengthHeading)
		for _, e := range r.Engines {
			fmt.Fprintf(table, "%s\t%s\n", e.Name, e.WithoutFaults.row())
		}
	}
	fmt.Fprintln(table, "\nengine\tas Black\tas White\ts/move\tCPU s/move\ts/game\tfaults")
	for _, e := range r.Engines {
		cpu := "-"
		if e.CPUSecondsPerMove != nil {
			cpu = fmt.Sprintf("%.3f", *e.CPUSecondsPerMove)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%.3f\t%s\t%.2f\t%s\n",
			e.Name, e.AsBlack.text(), e.AsWhite.text(), e.SecondsPerMove, cpu, e.SecondsPerGame, e.faultText())
	}
	_ = table.Flush() // a Builder cannot fail
	if r.Ratings != nil {
		text.WriteString("\n" + r.Ratings.tables())
	}
	r.writeNotes(&text)
	return text.String()
}

func (r Report) writeNotes(to io.Writer) {
	if t := r.SPRT; t != nil {
		verdict := string(t.Verdict)
		if t.Verdict != stats.Inconclusive {
			verdict += " accepted"
		}
		fmt.Fprintf(to, "\nSPRT for %s, H0 %g Elo, H1 %g Elo: %s after %d pairs, LLR %.2f (%.2f, %.2f)\n",
			r.Engines[0].Name, t.Elo0, t.Elo1, verdict, t.Pairs, t.LLR, t.Lower, t.Upper)
	}
	if len(r.Identical) > 0 {
		const most = 10
		numbers := strings.Trim(fmt.Sprint(r.Identical[:min(len(r.Identical), most)]), "[]")
		if len(r.Identical) > most {
			numbers += " ..."
		}
		fmt.Fprintf(to, "\nIdentical to an earlier game, and so not independent evidence: %d (game %s)\n",
			len(r.Identical), numbers)
	}
}

const strengthHeading = "pairs +/=/-\tscore\tElo [95%]\tLOS"

func (s Strength) row() string {
	if s.Pairs.Count() == 0 {
		return "0/0/0\t-\t-\t-"
	}
	return fmt.Sprintf("%d/%d/%d\t%.1f%%\t%s\t%.1f%%", s.Pairs[2], s.Pairs[1], s.Pairs[0], 100*s.Score, s.eloText(), 100*s.LOS)
}

func (s Strength) eloText() string {
	elo := func(x float64) string {
		if math.Abs(x) == stats.Unbounded {
			return fmt.Sprint(math.Inf(int(x)))
		}
		return fmt.Sprintf("%+d", int(math.Round(x)))
	}
	return fmt.Sprintf("%s [%s, %s]", elo(s.Elo), elo(s.EloLow), elo(s.EloHigh))
}

func (r Record) text() string { return fmt.Sprintf("%d/%d", r.Wins, r.Games) }

func (e EngineReport) faultText() string {
	var kinds []string
	for _, ending := range faultEndings {
		if n := e.FaultKinds[ending]; n > 0 {
			kinds = append(kinds, fmt.Sprint(n, " ", ending))
		}
	}
	if len(kinds) == 0 {
		return strconv.Itoa(e.Faults)
	}
	return strings.Join(kinds, ", ")
}
