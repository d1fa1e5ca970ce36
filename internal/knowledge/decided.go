package knowledge

import (
	"math"

	"hexane/board"
)

// convert returns the move that wins soonest among those known to win.
func (a *Analyser) convert(stones []board.Colour, toPlay board.Colour, v *Verdict) board.Move {
	if route := a.routes.Shortest(stones, toPlay, nil); len(route) == 1 {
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
	route := a.routes.Shortest(stones, toPlay, &usable)
	if len(route) == 0 {
		route = a.routes.Shortest(stones, toPlay, nil)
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
	route := a.routes.Shortest(stones, toPlay.Opponent(), nil)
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
