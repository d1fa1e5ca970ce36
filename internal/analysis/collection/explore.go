package collection

import (
	"cmp"
	"context"
	"math"
	"slices"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/search"
)

// Elsewhere stands for any move outside a corner.
const Elsewhere board.Move = math.MinInt16

// mostExamples is how many games are named for each move.
const mostExamples = 3

// Question is a position to look for.
type Question struct {
	Position board.Position
	// Corner, if not nil, is the only part of the position that must match.
	Corner *Corner
	// Player, if not empty, is whose moves to count by themselves too.
	Player string
}

// Answer is what was played from a position, turned to fit it.
type Answer struct {
	Question
	// Searched games had a board that could hold the position. Games of them reached
	// it, and Ended of those went no further.
	Searched, Games, Ended int
	// SwapRule means that somebody swapped in a searched game.
	SwapRule bool
	// Moves has the commonest first.
	Moves []Played
}

// Played is one move, with its score for the player who made it.
type Played struct {
	Move board.Move
	// Alike are the moves counted with it because the position is symmetric.
	Alike []board.Move
	Score
	// Own is the part of Score in which the question's player made the move.
	Own Score
	// Examples are the last games in the files, the very last first.
	Examples []Example
	// Engine is nil until [Answer.Value], and for Elsewhere.
	Engine *search.Candidate
}

// Example is a game that reached the position after At moves.
type Example struct {
	*Game
	At int
	// Mover is the colour in which the player who moved next ended the game.
	Mover board.Colour
}

// Explore finds the first time that each game reached a position.
func Explore(games []*Game, q Question) Answer {
	answer, f := Answer{Question: q}, newFinder(q)
	played := map[board.Move]*Played{}
	for _, g := range slices.Backward(games) {
		views := f.viewsOf(g.Shape)
		if len(views) == 0 {
			continue
		}
		answer.Searched++
		answer.SwapRule = answer.SwapRule || g.Swapped()
		at, move := f.first(g, views)
		if at == len(g.steps) {
			continue
		}
		if answer.Games++; move == board.NoMove || move == board.Resign {
			answer.Ended++
			continue
		}
		if played[move] == nil {
			played[move] = &Played{Move: move, Alike: f.alike(move)}
		}
		played[move].count(g, at, q.Player)
	}
	for _, p := range played {
		answer.Moves = append(answer.Moves, *p)
	}
	slices.SortFunc(answer.Moves, func(a, b Played) int { return cmp.Or(b.Games-a.Games, b.Wins-a.Wins, cmp.Compare(a.Move, b.Move)) })
	return answer
}

func (p *Played) count(g *Game, at int, player string) {
	mover := g.steps[at].player
	if p.Add(g, mover); player != "" && g.ColourOf(player) == mover {
		p.Own.Add(g, mover)
	}
	if len(p.Examples) < mostExamples {
		moves := slices.DeleteFunc(slices.Clone(g.steps[:at]), func(s step) bool { return s.turn == board.None })
		p.Examples = append(p.Examples, Example{g, len(moves), mover})
	}
}

// Value has the engine share a budget among the moves.
func (a *Answer) Value(ctx context.Context, s *search.Searcher, limits search.Limits) error {
	limits.Swap, limits.Moves = limits.Swap || a.SwapRule && a.Corner == nil, nil
	for _, p := range a.Moves {
		if p.Move != Elsewhere {
			limits.Moves = append(limits.Moves, p.Move)
		}
	}
	if len(limits.Moves) == 0 {
		return nil
	}
	result, err := analysis.Position(ctx, s, a.Position, limits)
	if err != nil || ctx.Err() != nil { // the moves after an interruption were not searched
		return err
	}
	for _, c := range result.Candidates {
		a.Moves[slices.IndexFunc(a.Moves, func(p Played) bool { return p.Move == c.Move })].Engine = &c
	}
	return nil
}

// finder replays games against a position. That takes a few nanoseconds a move, so there is no index.
type finder struct {
	Question
	// wanted is the asked board, and stones the number of them that are looked at.
	wanted []board.Colour
	stones int
	// held is the game's board so far, turned like wanted.
	held  []board.Colour
	views map[*board.Shape][]view
}

func newFinder(q Question) *finder {
	cells := q.Position.Shape().Cells()
	f := &finder{Question: q, wanted: make([]board.Colour, cells), held: make([]board.Colour, cells), views: map[*board.Shape][]view{}}
	for cell := range board.Move(cells) {
		if stone := q.Position.At(cell); stone != board.None && (q.Corner == nil || q.Corner.Has(cell)) {
			f.wanted[cell] = stone
			f.stones++
		}
	}
	return f
}

func (f *finder) viewsOf(shape *board.Shape) []view {
	views, known := f.views[shape]
	switch {
	case known:
		return views
	case f.Corner != nil:
		views = f.Corner.views(shape)
	default:
		views = wholeViews(shape, f.Position.Shape())
	}
	f.views[shape] = views
	return views
}

// first returns the step at which a game first shows the position, or the number of steps,
// and the move. Where several views fit, it takes a cell over Elsewhere, and the first cell.
func (f *finder) first(g *Game, views []view) (at int, move board.Move) {
	at = len(g.steps)
	for _, v := range views {
		i := f.find(g, v)
		if i > at || i == len(g.steps) {
			continue
		}
		m := g.steps[i].move
		switch {
		case m.IsSwap():
			m = f.Position.Shape().SwapMove()
		case m.IsCell() && v.cells[m].IsCell():
			m = v.cells[m]
		case m.IsCell(), m == board.Pass && f.Corner != nil:
			m = Elsewhere
		}
		if i < at || m.IsCell() && (m < move || !move.IsCell()) {
			at, move = i, m
		}
	}
	return at, move
}

func (f *finder) find(g *Game, v view) int {
	clear(f.held)
	turn, contract := v.colour(f.Position.ToPlay()), f.Position.InContract()
	// Where a swap is not on offer, the move after it is the answer.
	swaps := f.Corner == nil && f.Position.CanSwap()
	differences := f.stones
	for i, s := range g.steps {
		if differences == 0 && s.turn == turn && s.contract == contract && (swaps || !s.move.IsSwap()) {
			return i
		}
		if !s.move.IsCell() || !v.cells[s.move].IsCell() {
			continue
		}
		cell, stone := v.cells[s.move], v.colour(s.stone)
		if f.held[cell] == f.wanted[cell] {
			differences++
		}
		if f.held[cell] = stone; stone == f.wanted[cell] {
			differences--
		} else if i >= g.setUpUntil {
			break // the wrong stone is there to stay
		}
	}
	return len(g.steps)
}

func (f *finder) alike(move board.Move) (moves []board.Move) {
	if f.Corner != nil || !move.IsCell() {
		return nil
	}
symmetries:
	for _, image := range f.Position.Shape().Symmetries() {
		for cell, stone := range f.wanted {
			if f.wanted[image[cell]] != stone {
				continue symmetries
			}
		}
		if image[move] != move && !slices.Contains(moves, image[move]) {
			moves = append(moves, image[move])
		}
	}
	return moves
}
