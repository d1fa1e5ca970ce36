package player

import (
	"hexane/board"
	"hexane/internal/analysis"
	"hexane/record"
)

const storeVersion = 1

// storedReview is the file's form of an [analysis.Review]. Moves and colours go by name.
type storedReview struct {
	Version      int          `json:"version"`
	Of           subject      `json:"of"`
	SwapRule     bool         `json:"swap_rule"`
	Winner       string       `json:"winner"`
	Resigned     bool         `json:"resigned"`
	Losing       int          `json:"losing_move"`
	LosingProven bool         `json:"losing_proven"`
	ProvenFrom   int          `json:"proven_from"`
	LostBy       int          `json:"lost_by"`
	Swap         *storedSwap  `json:"swap"`
	Moves        []storedMove `json:"moves"`
}

type storedSwap struct {
	Should  bool    `json:"should_swap"`
	Winrate float64 `json:"winrate"`
	Close   bool    `json:"close"`
}

type storedMove struct {
	Line         []string         `json:"pv"`
	BestWinrate  float64          `json:"best_winrate"`
	Winrate      float64          `json:"winrate"`
	BlackWinrate float64          `json:"black_winrate"`
	Loss         float64          `json:"loss"`
	Verdict      analysis.Verdict `json:"verdict"`
	Proven       string           `json:"proven"`
	Reason       *storedReason    `json:"reason,omitempty"`
}

type storedReason struct {
	Kind  analysis.ReasonKind `json:"kind"`
	Cells []string            `json:"cells"`
	Line  []string            `json:"line"`
	// Probe, for a broken connection, has the probe and the two ends.
	Probe []string `json:"probe,omitempty"`
}

func newStoredReview(of subject, r *analysis.Review) storedReview {
	s := storedReview{
		Version: storeVersion, Of: of, SwapRule: r.SwapRule, Winner: r.Winner.String(), Resigned: r.Resigned,
		LosingProven: r.LosingProven, ProvenFrom: r.ProvenFrom, LostBy: r.LostBy,
	}
	if r.Losing != nil {
		s.Losing = r.Losing.Number
	}
	if r.Swap != nil {
		s.Swap = &storedSwap{r.Swap.Should, r.Swap.Winrate, r.Swap.Close}
	}
	for _, m := range r.Moves {
		names := m.Before.Shape().Names
		move := storedMove{names(m.Line), m.BestWinrate, m.Winrate, m.BlackWinrate, m.Loss, m.Verdict, m.Proven.String(), nil}
		if why := m.Reason; why != nil {
			move.Reason = &storedReason{Kind: why.Kind, Cells: names(why.Cells), Line: names(why.Line)}
			if why.Kind == analysis.BreaksConnection {
				move.Reason.Probe = names([]board.Move{why.Probe, why.Ends[0], why.Ends[1]})
			}
		}
		s.Moves = append(s.Moves, move)
	}
	return s
}

// review returns nil if what is stored does not fit the game.
func (s storedReview) review(game *record.Game) *analysis.Review {
	steps, final, err := game.Replay()
	isMove := func(number int) bool { return 0 <= number && number <= len(steps) }
	if err != nil || len(steps) != len(s.Moves) || !isMove(s.Losing) || !isMove(s.LostBy) || s.Swap != nil && len(steps) < 2 {
		return nil
	}
	r := &analysis.Review{
		Record: game, Final: final, Complete: true, SwapRule: s.SwapRule, Winner: colourNamed(s.Winner), Resigned: s.Resigned,
		LosingProven: s.LosingProven, ProvenFrom: s.ProvenFrom, LostBy: s.LostBy,
	}
	for i, stored := range s.Moves {
		m, ok := stored.move(steps[i])
		if m.Number = i + 1; !ok || len(m.Line) == 0 && (m.Loss > 0 || m.Number == s.Losing) {
			return nil
		}
		r.Moves = append(r.Moves, m)
	}
	if s.Losing > 0 {
		r.Losing = &r.Moves[s.Losing-1]
	}
	if s.Swap != nil {
		r.Swap = &analysis.SwapVerdict{
			Stone: steps[0].Node.Move, Swapped: steps[1].Node.Move.IsSwap(), Should: s.Swap.Should, Winrate: s.Swap.Winrate, Close: s.Swap.Close,
		}
	}
	return r
}

func (s storedMove) move(step record.Step) (m analysis.Move, ok bool) {
	ok = true
	shape := step.Before.Shape()
	parse := func(names []string) (moves []board.Move) {
		for _, name := range names {
			move, err := shape.ParseMove(name)
			if name == shape.Name(board.NoMove) {
				move, err = board.NoMove, nil
			}
			moves, ok = append(moves, move), ok && err == nil
		}
		return moves
	}
	m = analysis.Move{
		Step: step, Line: parse(s.Line), BestWinrate: s.BestWinrate, Winrate: s.Winrate, BlackWinrate: s.BlackWinrate,
		Loss: s.Loss, Verdict: s.Verdict, Proven: colourNamed(s.Proven),
	}
	if why := s.Reason; why != nil {
		m.Reason = &analysis.Reason{Kind: why.Kind, Cells: parse(why.Cells), Line: parse(why.Line)}
		if probe := parse(why.Probe); len(probe) == 3 && len(why.Line) > 0 {
			m.Reason.Probe, m.Reason.Ends = probe[0], [2]board.Move(probe[1:])
		} else if why.Kind == analysis.BreaksConnection {
			ok = false
		}
	}
	return m, ok
}

func colourNamed(name string) board.Colour {
	colour, _ := board.ParseColour(name) // None for "none"
	return colour
}
