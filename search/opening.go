package search

import (
	"cmp"
	"math"
	"slices"

	"hexane/board"
	"hexane/internal/book"
)

const (
	// leastSideByPlace is the smallest square Hex board past the book, where a
	// stone's place says more about an opening than a search does.
	leastSideByPlace = 20
	// leastCellsByPlace is the smallest board of another shape, which has no book,
	// on which the place says more than a short search.
	leastCellsByPlace = 81
)

// lopsidedLead is more than a short search errs by in an opening's win rate.
const lopsidedLead = 0.1

// squareHex returns the side of a square Hex board, and 0 for any other shape.
func squareHex(shape *board.Shape) int {
	if _, rows := shape.Grid(); shape.SwapMove() == board.SwapPieces {
		return rows
	}
	return 0
}

// asBlack turns a point of a square board into the one that means the same for
// Black as this one does for a colour, and back.
func asBlack(p board.Point, c board.Colour) board.Point {
	if c == board.White {
		return board.Point{X: p.Y, Y: p.X}
	}
	return p
}

// onShortDiagonal says whether a point lies on the line from one obtuse corner
// of a square board to the other.
func onShortDiagonal(p board.Point, side int) bool { return p.X+p.Y == side-1 }

// evenOpenings returns first moves known to be near even, or nil.
func evenOpenings(pos board.Position) []board.Move {
	n := squareHex(pos.Shape())
	var moves []board.Move
	for _, cell := range book.For(pos.Shape()).Even() {
		// On a large board the book can put an obtuse corner near even, though it is strong.
		if p := pos.Shape().Point(cell); !onShortDiagonal(p, n) {
			moves = append(moves, pos.Shape().Cell(asBlack(p, pos.ToPlay())))
		}
	}
	if n < leastSideByPlace {
		return moves
	}
	for _, p := range []board.Point{{X: 2, Y: 1}, {X: 0, Y: 3 * n / 4}} {
		p = asBlack(p, pos.ToPlay())
		moves = append(moves, pos.Shape().Cell(p), pos.Shape().Cell(board.Point{X: n - 1 - p.X, Y: n - 1 - p.Y}))
	}
	return moves
}

// judgeOpening says whether to swap the only stone, if that is known.
func judgeOpening(pos board.Position) (swap, clear bool) {
	shape := pos.Shape()
	openings := book.For(shape)
	if openings == nil {
		return judgeByPlace(pos)
	}
	owner, stone := pos.Last()
	return openings[shape.Cell(asBlack(shape.Point(stone), owner))] > 0.5, true
}

// judgeByPlace says whether to swap the only stone, if its place makes it clear.
func judgeByPlace(pos board.Position) (swap, clear bool) {
	shape := pos.Shape()
	n := squareHex(shape)
	owner, stone := pos.Last()
	if n == 0 && shape.Cells() >= leastCellsByPlace {
		steps := stepsToBorder(shape, stone)
		return steps >= 3, steps >= 3 || steps == 0
	}
	if n < leastSideByPlace {
		return false, false
	}
	p := asBlack(shape.Point(stone), owner)
	if 2*p.Y >= n { // half a turn brings it to the top half
		p = board.Point{X: n - 1 - p.X, Y: n - 1 - p.Y}
	}
	switch {
	case onShortDiagonal(p, n):
		return true, true
	case p.Y == 0, p.Y == 1 && p.X > 2 && p.X < n-2: // along the owner's own side
		return false, true
	case p.Y >= 3 && p.X > 0 && p.X < n-1:
		return true, true
	}
	return false, false
}

// stepsBetween returns how far apart two cells are on the grid.
func stepsBetween(shape *board.Shape, from, to board.Move) int {
	a, b := shape.Point(from), shape.Point(to)
	dx, dy := a.X-b.X, a.Y-b.Y
	return max(dx, -dx, dy, -dy, dx+dy, -dx-dy)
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

// open plays the first move under the swap rule.
func (j *job) open(pos board.Position, moves []board.Move, b budget) Result {
	if len(moves) == 0 {
		if moves = evenOpenings(pos); len(moves) > 0 && !j.limits.Analyse {
			return unsearchedResult(moves[j.searcher.random.IntN(len(moves))])
		}
	}
	o := offers{job: j, pos: pos, value: func(winrate float64) float64 { return winrate }}
	o.find(moves, pos.Legal(), b)
	for i := range o.tried {
		if c := &o.tried[i]; c.Winrate > 0.5 {
			c.Winrate, c.PV = 1-c.Winrate, []board.Move{c.Move, pos.Shape().SwapMove()}
		}
	}
	return resultOf(o.tried, board.None)
}

// answerOpening plays the second move, which may be a swap. If moves is not
// empty it is sorted and holds a swap.
func (j *job) answerOpening(pos board.Position, moves []board.Move, b budget) Result {
	me, form := pos.ToPlay(), pos.Shape().SwapMove()
	swap, clear := judgeOpening(pos)
	if len(moves) > 0 {
		form, clear = moves[0], false
	}
	square := form == board.SwapPieces
	if swap && clear && square && !j.limits.Analyse {
		return unsearchedResult(form)
	}
	withSwap := func(r Result) Result {
		taken := unsearched(form, 1-r.Winrate, r.Proven.Opponent())
		taken.Visits = r.Candidates[0].Visits
		if len(moves) > 0 {
			r.Candidates = slices.DeleteFunc(r.Candidates, func(c Candidate) bool { return !slices.Contains(moves, c.Move) })
		}
		// Another shape may favour one colour so much that no stone matters.
		lopsided := !square && math.Abs(r.Winrate-0.5) > lopsidedLead
		if clear && !lopsided && r.Proven == board.None && swap != (taken.Winrate > r.Winrate) {
			// The search has the stone on the wrong side of even.
			taken.Winrate = 0.5
			if swap {
				return resultOf(append([]Candidate{taken}, r.Candidates...), board.None)
			}
			return resultOf(append(r.Candidates, taken), board.None)
		}
		candidates := insert(r.Candidates, taken)
		if candidates[0].Proven == me {
			return resultOf(candidates, me)
		}
		return resultOf(candidates, board.None)
	}
	// A swap is worth what the best stone is not, so every stone is searched.
	r := j.play(question{
		pos: pos, budget: b, thorough: j.limits.Analyse || !clear && (j.searcher.handicap.guess != nil || j.searcher.handicap.pick != nil),
		show: func(r Result) { j.report(withSwap(r)) },
	})
	return withSwap(r)
}

func byWinrate(a, b Candidate) int { return cmp.Compare(b.Winrate, a.Winrate) }

// insert adds a candidate: first if it beats the best, and otherwise ahead of
// the first that it does beat.
func insert(candidates []Candidate, c Candidate) []Candidate {
	at := slices.IndexFunc(candidates, func(other Candidate) bool { return other.Winrate < c.Winrate })
	if at < 0 {
		at = len(candidates)
	}
	return slices.Insert(candidates, at, c)
}
