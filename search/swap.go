package search

import (
	"math"
	"slices"

	"hexane/board"
)

const (
	// leastCellsByPlace is the smallest board other than square Hex on which a
	// stone's place says more than a short search.
	leastCellsByPlace = 81
	// lopsidedLead is more than a short search errs by in an opening's win rate.
	lopsidedLead = 0.1
)

// answerOpening plays the second move, which may be a swap. If moves is not
// empty it is sorted and holds a swap.
func (j *job) answerOpening(pos board.Position, moves []board.Move, b budget) Result {
	choice := newSwapChoice(pos, moves)
	if choice.needsNoSearch() && !j.limits.Analyse {
		return unsearchedResult(choice.swap)
	}
	// A swap is worth what the best stone is not, so every stone is searched. Where
	// that decides, no level may overlook the best one.
	stones := j.play(question{
		pos: pos, budget: b, thorough: j.limits.Analyse || choice.advice == noAdvice && j.searcher.rung.overlooksMoves(),
		show: func(stones Result) { j.report(choice.weigh(stones)) },
	})
	return choice.weigh(stones)
}

// swapChoice is the choice between a swap and a stone.
type swapChoice struct {
	me board.Colour
	// swap is the form of swap on offer.
	swap board.Move
	// named, if not empty, are the only moves to choose from.
	named  []board.Move
	advice advice
}

func newSwapChoice(pos board.Position, named []board.Move) swapChoice {
	if len(named) > 0 {
		return swapChoice{me: pos.ToPlay(), swap: named[0], named: named}
	}
	return swapChoice{me: pos.ToPlay(), swap: pos.Shape().SwapMove(), advice: adviceOn(pos)}
}

func (c swapChoice) needsNoSearch() bool { return c.advice == doSwap && c.swap == board.SwapPieces }

// weigh ranks the swap among the stones that a search has valued.
func (c swapChoice) weigh(stones Result) Result {
	swap := unsearched(c.swap, 1-stones.Winrate, stones.Proven.Opponent())
	swap.Visits = stones.Candidates[0].Visits
	candidates := slices.DeleteFunc(stones.Candidates, func(stone Candidate) bool {
		return len(c.named) > 0 && !slices.Contains(c.named, stone.Move)
	})
	switch {
	case !c.adviceOverrules(stones):
		candidates = insert(candidates, swap)
	case c.advice == doSwap:
		swap.Winrate = 0.5
		candidates = slices.Insert(candidates, 0, swap)
	default:
		swap.Winrate = 0.5
		candidates = append(candidates, swap)
	}
	if candidates[0].Proven == c.me {
		return resultOf(candidates, c.me)
	}
	return resultOf(candidates, board.None)
}

// adviceOverrules reports whether a search has the opening on the wrong side of even.
func (c swapChoice) adviceOverrules(stones Result) bool {
	// A shape that is not square Hex may favour one colour so much that no stone matters.
	lopsided := c.swap != board.SwapPieces && math.Abs(stones.Winrate-0.5) > lopsidedLead
	if c.advice == noAdvice || lopsided || stones.Proven != board.None {
		return false
	}
	return (c.advice == doSwap) != (stones.Winrate < 0.5)
}

// advice is what is known of an opening without a search.
type advice int

const (
	noAdvice advice = iota
	doSwap
	doNotSwap
)

// adviceOn judges the only stone by the book, or else by its place.
func adviceOn(pos board.Position) advice {
	shape := pos.Shape()
	owner, stone := pos.Last()
	p := asBlack(shape.Point(stone), owner)
	switch openings, side := knownOpenings(shape), squareHex(shape); {
	case openings != nil && openings[shape.Cell(p)] > 0.5:
		return doSwap
	case openings != nil:
		return doNotSwap
	case side >= leastSideByPlace:
		return adviceOnLargeHex(p, side)
	case side == 0 && shape.Cells() >= leastCellsByPlace:
		return adviceByBorder(stepsToBorder(shape, stone))
	}
	return noAdvice
}

// adviceOnLargeHex judges a black stone on a square board.
func adviceOnLargeHex(p board.Point, side int) advice {
	if 2*p.Y >= side { // half a turn brings it to the top half
		p = board.Point{X: side - 1 - p.X, Y: side - 1 - p.Y}
	}
	switch {
	case onShortDiagonal(p, side), p.Y >= 3 && p.X > 0 && p.X < side-1:
		return doSwap
	case p.Y == 0, p.Y == 1 && p.X > 2 && p.X < side-2: // along the owner's own side
		return doNotSwap
	}
	return noAdvice
}

func adviceByBorder(steps int) advice {
	switch {
	case steps >= 3:
		return doSwap
	case steps == 0:
		return doNotSwap
	}
	return noAdvice
}

// stepsToBorder returns how far a cell is from the nearest one on a border.
func stepsToBorder(shape *board.Shape, cell board.Move) int {
	steps := board.MaxSize
	for _, border := range shape.Rules().Borders {
		for _, other := range border.Cells {
			steps = min(steps, stepsBetween(shape, cell, other))
		}
	}
	return steps
}
