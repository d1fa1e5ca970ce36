package search

import (
	"cmp"
	"slices"

	"hexane/board"
	"hexane/internal/book"
)

// leastSideByPlace is the smallest square Hex board past the book, where a
// stone's place says more about an opening than a search does.
const leastSideByPlace = 20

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

// knownOpenings returns the book's win rates, with the short diagonal as won. On a
// large board the book can put an obtuse corner near even, though it is strong.
func knownOpenings(shape *board.Shape) book.Openings {
	openings := book.For(shape)
	for cell := range openings {
		if onShortDiagonal(shape.Point(board.Move(cell)), squareHex(shape)) {
			openings[cell] = 1
		}
	}
	return openings
}

// evenOpenings returns first moves known to be near even, or nil.
func evenOpenings(pos board.Position) []board.Move {
	n := squareHex(pos.Shape())
	var moves []board.Move
	for _, cell := range knownOpenings(pos.Shape()).Even() {
		moves = append(moves, pos.Shape().Cell(asBlack(pos.Shape().Point(cell), pos.ToPlay())))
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

// stepsBetween returns how far apart two cells are on the grid.
func stepsBetween(shape *board.Shape, from, to board.Move) int {
	a, b := shape.Point(from), shape.Point(to)
	dx, dy := a.X-b.X, a.Y-b.Y
	return max(dx, -dx, dy, -dy, dx+dy, -dx-dy)
}

// open plays the first move under the swap rule.
func (j *job) open(pos board.Position, moves []board.Move, b budget) Result {
	if len(moves) == 0 {
		if moves = evenOpenings(pos); len(moves) > 0 && !j.limits.Analyse {
			return unsearchedResult(moves[j.searcher.random.IntN(len(moves))])
		}
	}
	stones := evenSearch{job: j, pos: pos, value: func(winrate float64) float64 { return winrate }}
	stones.find(moves, pos.Legal(), b)
	for i := range stones.tried {
		if c := &stones.tried[i]; c.Winrate > 0.5 && pos.After(c.Move).Winner() == board.None {
			c.Winrate, c.PV = 1-c.Winrate, []board.Move{c.Move, pos.Shape().SwapMove()}
		}
	}
	return resultOf(stones.tried, board.None)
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
