package report

import (
	"hexane/internal/support/plaintext"
)

type moveJSON struct {
	Number       int         `json:"number"`
	Colour       string      `json:"colour"`
	Played       string      `json:"played"`
	Best         *string     `json:"best"`
	BlackWinrate float64     `json:"black_winrate"`
	Loss         float64     `json:"loss"`
	Verdict      string      `json:"verdict"`
	Margin       float64     `json:"margin"`
	Remark       string      `json:"remark"`
	Proven       *string     `json:"proven"`
	PV           []string    `json:"pv"`
	Reason       *reasonJSON `json:"reason"`
}

type reasonJSON struct {
	Kind  string   `json:"kind"`
	Text  string   `json:"text"`
	Cells []string `json:"cells"`
	Line  []string `json:"line"`
}

type losingJSON struct {
	Number int  `json:"number"`
	Proven bool `json:"proven"`
}

type spanJSON struct {
	From   int  `json:"from"`
	To     int  `json:"to"`
	Proven bool `json:"proven"`
}

type swapJSON struct {
	Swapped bool    `json:"swapped"`
	Should  bool    `json:"should_swap"`
	Winrate float64 `json:"winrate"`
	Verdict string  `json:"verdict"`
}

type reviewJSON struct {
	subjectJSON
	FirstPlayer  string      `json:"first_player"`
	SecondPlayer string      `json:"second_player"`
	Complete     bool        `json:"complete"`
	Winner       *string     `json:"winner"`
	Resigned     bool        `json:"resigned"`
	SwapRule     bool        `json:"swap_rule"`
	Swap         *swapJSON   `json:"swap"`
	LosingMove   *losingJSON `json:"losing_move"`
	LosingSpan   *spanJSON   `json:"losing_span"`
	Findings     []string    `json:"findings"`
	ProvenFrom   *int        `json:"proven_from"`
	LostBy       *int        `json:"lost_by"`
	Mistakes     []int       `json:"mistakes"`
	Moves        []moveJSON  `json:"moves"`
}

// JSON returns the object to encode.
func (r Review) JSON() any {
	out := reviewJSON{
		subjectJSON: r.Subject.json(r.Record.Shape),
		FirstPlayer: plaintext.Line(r.Record.Root.Get("PB")), SecondPlayer: plaintext.Line(r.Record.Root.Get("PW")),
		Complete: r.Complete, Winner: orNull(r.Winner), Resigned: r.Resigned, SwapRule: r.SwapRule,
		Findings: r.findings(), Mistakes: []int{}, Moves: []moveJSON{},
	}
	if r.Swap != nil {
		out.Swap = &swapJSON{r.Swap.Swapped, r.Swap.Should, rounded(r.Swap.Winrate), r.swapVerdict()}
	}
	if r.Losing != nil {
		out.LosingMove = &losingJSON{r.Losing.Number, r.LosingProven}
	}
	if span := r.Span(); span != nil {
		out.LosingSpan = &spanJSON{span.From, span.To, span.Proven}
	}
	if r.ProvenFrom > 0 {
		out.ProvenFrom, out.LostBy = &r.ProvenFrom, &r.LostBy
	}
	for _, m := range r.Mistakes() {
		out.Mistakes = append(out.Mistakes, m.Number)
	}
	for _, m := range r.Moves {
		move := moveJSON{
			Number: m.Number, Colour: m.Node.Colour.String(), Played: played(m), Verdict: string(m.Verdict),
			BlackWinrate: rounded(m.BlackWinrate), Loss: rounded(m.Loss), Proven: orNull(m.Proven),
			Margin: rounded(m.Margin()), Remark: remark(m), PV: m.Before.Shape().Names(m.Line),
		}
		if len(m.Line) > 0 {
			move.Best = new(best(m))
		}
		if why, shape := m.Reason, m.Before.Shape(); why != nil {
			move.Reason = &reasonJSON{string(why.Kind), reason(m), shape.Names(why.Cells), shape.Names(why.Line)}
		}
		out.Moves = append(out.Moves, move)
	}
	return out
}
