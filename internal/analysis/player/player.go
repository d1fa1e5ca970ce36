// Package player takes one player's games together: their scores, where they lose
// win rate, and the proven wins that they let go.
package player

import (
	"cmp"
	"slices"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/analysis/collection"
)

// mostWorst is how many of the worst moments are kept.
const mostWorst = 10

// Game is one of the player's games. Review is nil if it has none yet.
type Game struct {
	*collection.Game
	Review *analysis.Review
}

// Summary is what a player's games have in common.
type Summary struct {
	// Name is spelt as in the first game.
	Name     string
	Games    []Result
	Reviewed int
	Score    collection.Score
	// The groups have the commonest first.
	Boards   []Group[*board.Shape]
	Colours  []Group[board.Colour]
	Openings []Group[Opening]
	// Phases are the thirds of each game.
	Phases [3]Phase
	// Faults has the commonest first.
	Faults []Fault
	// Thrown are the proven wins that became proven losses or were resigned, in the order of the games.
	Thrown []Moment
	// Worst has the worst first.
	Worst []Moment
}

// Result is a game from the player's side.
type Result struct {
	Game
	Colour board.Colour
	// Lost is the win rate that the player's moves gave away.
	Lost float64
}

// Group is the score in the games that have something in common.
type Group[K comparable] struct {
	Key K
	collection.Score
}

// Opening is a first move, which was the player's own or the opponent's.
type Opening struct {
	Shape        *board.Shape
	Move         board.Move
	Own, Swapped bool
}

// Phase adds up the player's moves in a part of the games.
type Phase struct {
	Moves, Mistakes int
	Lost            float64
}

// The kinds of fault besides the review's reasons.
const (
	WrongSwap     analysis.ReasonKind = "wrong-swap"
	ResignedAhead analysis.ReasonKind = "resigned-ahead"
	// WrongCell lies near the best move. LeftTheFight is far from the opponent's last
	// stone when the best is near it, and NeedlessReply the reverse. WrongArea is the rest.
	WrongCell     analysis.ReasonKind = "wrong-cell"
	LeftTheFight  analysis.ReasonKind = "left-the-fight"
	NeedlessReply analysis.ReasonKind = "needless-reply"
	WrongArea     analysis.ReasonKind = "wrong-area"
)

// kindOf tells the merely refuted moves apart by where they lie, since they are most of anybody's mistakes.
func kindOf(m analysis.Move) analysis.ReasonKind {
	if m.Reason != nil && m.Reason.Kind != analysis.Refuted {
		return m.Reason.Kind
	}
	if len(m.Line) == 0 || !m.Line[0].IsCell() || !m.Node.Move.IsCell() {
		return analysis.Refuted
	}
	near := func(a, b board.Move) bool {
		if !b.IsCell() {
			return false
		}
		p, q := m.Before.Shape().Point(a), m.Before.Shape().Point(b)
		x, y := p.X-q.X, p.Y-q.Y
		return max(x, -x, y, -y, x+y, -x-y) <= 2 // a bridge is two steps
	}
	_, last := m.Before.Last()
	switch played, best := m.Node.Move, m.Line[0]; {
	case near(played, best), near(played, last) && near(best, last):
		return WrongCell
	case near(best, last):
		return LeftTheFight
	case near(played, last):
		return NeedlessReply
	}
	return WrongArea
}

// Fault is a kind of mistake, with its costliest example.
type Fault struct {
	Kind         analysis.ReasonKind
	Count, Games int
	Lost         float64
	Example      Moment

	// latest is the last game that was counted.
	latest int
}

// Moment is a move of the game at an index in [Summary.Games].
type Moment struct {
	Game int
	analysis.Move
}

// Summarise takes games in which the named player took part.
func Summarise(name string, games []Game) *Summary {
	s := &Summary{}
	for i, g := range games {
		colour := g.ColourOf(name)
		s.Name = cmp.Or(s.Name, g.Player(colour))
		s.Games = append(s.Games, Result{Game: g, Colour: colour})
		s.Score.Add(g.Game, colour)
		groupOf(&s.Boards, g.Shape).Add(g.Game, colour)
		groupOf(&s.Colours, colour).Add(g.Game, colour)
		if move, by := g.Opening(); move != board.NoMove {
			groupOf(&s.Openings, Opening{g.Shape, move, by == colour, g.Swapped()}).Add(g.Game, colour)
		}
		if g.Review != nil {
			s.addReview(i)
		}
	}
	sortGroups(s.Boards)
	sortGroups(s.Colours)
	sortGroups(s.Openings)
	slices.SortStableFunc(s.Faults, func(a, b Fault) int { return b.Count - a.Count })
	slices.SortStableFunc(s.Worst, func(a, b Moment) int { return cmp.Compare(b.Loss, a.Loss) })
	s.Worst = s.Worst[:min(len(s.Worst), mostWorst)]
	return s
}

func groupOf[K comparable](groups *[]Group[K], key K) *Group[K] {
	i := slices.IndexFunc(*groups, func(g Group[K]) bool { return g.Key == key })
	if i < 0 {
		i, *groups = len(*groups), append(*groups, Group[K]{Key: key})
	}
	return &(*groups)[i]
}

func sortGroups[K comparable](groups []Group[K]) {
	slices.SortStableFunc(groups, func(a, b Group[K]) int { return b.Games - a.Games })
}

func (s *Summary) addReview(game int) {
	s.Reviewed++
	result := &s.Games[game]
	review := result.Review
	mistakes := review.Mistakes()
	for i, m := range review.Moves {
		if result.PlayerOf(m.Step) != result.Colour {
			continue
		}
		moment := Moment{game, m}
		hadWin := m.BestWinrate == 1 && (i == 0 || review.Moves[i-1].Proven == m.Node.Colour)
		if m.Node.Move == board.Resign {
			// Out of turn, the review's value would come with a free move.
			inTurn := i == 0 || review.Moves[i-1].After.ToPlay() == m.Node.Colour
			if !m.Node.Forfeit && inTurn && m.Winrate >= clearLead {
				moment.Loss = m.Winrate
				s.addFault(ResignedAhead, moment)
				if s.Worst = append(s.Worst, moment); hadWin {
					s.Thrown = append(s.Thrown, moment)
				}
			}
			continue
		}
		if m.Verdict == analysis.Unrated {
			continue
		}
		phase := &s.Phases[len(s.Phases)*i/len(review.Moves)]
		if phase.Moves++; m.Verdict != analysis.Unsure {
			phase.Lost += m.Loss
			result.Lost += m.Loss
		}
		if !slices.ContainsFunc(mistakes, func(bad analysis.Move) bool { return bad.Number == m.Number }) {
			continue
		}
		phase.Mistakes++
		s.Worst = append(s.Worst, moment)
		if hadWin && m.Proven != board.None && m.Winrate == 0 {
			s.Thrown = append(s.Thrown, moment)
		}
		switch swap := review.Swap; {
		case i == 1 && review.SwapRule && swap != nil && swap.Swapped != swap.Should && !swap.Close:
			s.addFault(WrongSwap, moment)
		default:
			s.addFault(kindOf(m), moment)
		}
	}
}

// clearLead is the win rate from which resigning is a fault. Nearer even, the player may see more than the review.
const clearLead = 0.8

func (s *Summary) addFault(kind analysis.ReasonKind, m Moment) {
	i := slices.IndexFunc(s.Faults, func(f Fault) bool { return f.Kind == kind })
	if i < 0 {
		i, s.Faults = len(s.Faults), append(s.Faults, Fault{Kind: kind, Example: m, latest: -1})
	}
	f := &s.Faults[i]
	if f.Count++; f.latest != m.Game {
		f.Games++
	}
	if f.Lost, f.latest = f.Lost+m.Loss, m.Game; m.Loss > f.Example.Loss {
		f.Example = m
	}
}
