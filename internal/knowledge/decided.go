package knowledge

import (
	"math"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// convert returns the move that wins soonest among those known to win.
func (a *Analyser) convert(stones []board.Colour, toPlay board.Colour, v *Verdict) board.Move {
	if route := a.router.shortest(stones, toPlay, nil); len(route) == 1 {
		return route[0]
	}
	if v.Key.IsCell() {
		return v.Key
	}
	// Every move wins. Staying within the proof and the filled cells keeps the
	// win as easy to see as it is now.
	usable := v.Proof
	for cell, c := range a.result.Filled {
		if c == toPlay {
			usable.Add(board.Move(cell))
		}
	}
	route := a.router.shortest(stones, toPlay, &usable)
	if len(route) == 0 {
		route = a.router.shortest(stones, toPlay, nil)
	}
	// A cell that cannot be replaced by a neighbour is the most urgent.
	best := route[0]
	for _, cell := range route {
		if a.result.Filled[cell] == board.None {
			best = cell
		}
	}
	return best
}

// resist appends the moves of a lost position that break the most threats, and
// among those the ones on the opponent's shortest route.
func (a *Analyser) resist(moves []board.Move, stones []board.Colour, toPlay board.Colour, v *Verdict) []board.Move {
	const most = 8
	route := a.router.shortest(stones, toPlay.Opponent(), nil)
	scores := a.ranker.scores
	clear(scores)
	for _, cell := range route {
		scores[cell] = 0.5
	}
	for i := range v.Threats {
		for cell := range v.Threats[i].Carrier.All() {
			scores[cell]++
		}
	}
	if len(route) == 1 {
		scores[route[0]] = math.MaxFloat32
	}
	for cell, stone := range stones {
		if stone == board.None {
			moves = append(moves, board.Move(cell))
		}
	}
	SortMoves(moves, scores)
	return moves[:min(len(moves), most)]
}

// router finds the fewest cells that would join a colour's sides.
type router struct {
	shape       *board.Shape
	from        []board.Move
	seen        cellset.Set
	level, next []board.Move
	route       []board.Move
}

func newRouter(shape *board.Shape) router {
	return router{shape: shape, from: make([]board.Move, shape.Cells())}
}

// sides returns the cells along a colour's first side, and the bit that
// [board.Shape.Touches] has for its second.
func sides(shape *board.Shape, c board.Colour) (first []board.Move, second uint8) {
	borders := shape.Rules().Borders
	i := slices.IndexFunc(borders, func(b board.Border) bool { return b.Owner == c })
	for j, b := range borders {
		if b.Owner == c {
			second = 1 << j
		}
	}
	return borders[i].Cells, second
}

// shortest returns the empty cells on a shortest route, using only those in
// usable unless it is nil. It returns none if there is no route.
func (r *router) shortest(stones []board.Colour, c board.Colour, usable *cellset.Set) []board.Move {
	r.seen, r.level, r.next, r.route = cellset.Set{}, r.level[:0], r.next[:0], r.route[:0]
	visit := func(cell, from board.Move) {
		if !cell.IsCell() || r.seen.Has(cell) {
			return
		}
		r.seen.Add(cell)
		r.from[cell] = from
		if stones[cell] == c {
			r.level = append(r.level, cell)
		} else if stones[cell] == board.None && (usable == nil || usable.Has(cell)) {
			r.next = append(r.next, cell)
		}
	}
	start, goal := sides(r.shape, c)
	for _, cell := range start {
		visit(cell, board.NoMove)
	}
	for len(r.level)+len(r.next) > 0 {
		for i := 0; i < len(r.level); i++ {
			cell := r.level[i]
			if r.shape.Touches(cell)&goal == 0 {
				for _, near := range r.shape.Neighbours(cell) {
					visit(near, cell)
				}
				continue
			}
			for ; cell.IsCell(); cell = r.from[cell] {
				if stones[cell] == board.None {
					r.route = append(r.route, cell)
				}
			}
			return r.route
		}
		r.level, r.next = r.next, r.level[:0]
	}
	return nil
}
