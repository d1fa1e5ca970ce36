package search

import (
	"math"
	"math/rand/v2"

	"hexane/board"
)

// This file says how the weak levels err.

// playNoticed spends the level's whole budget, and picks among the moves that
// the level notices.
func (j *job) playNoticed(q question) Result {
	q.thorough = true
	r := j.grow(q, nil)
	return promote(r, j.searcher.rung.pick(q.pos, r.Candidates, j.searcher.random))
}

// temperature is how freely a level chooses among the moves that it notices.
// It is higher at first, so that games open differently.
func temperature(pos board.Position) float64 {
	if pos.Moves() < 4 {
		return 1
	}
	return 0.4
}

// pick errs as a person does: it overlooks moves, above all those away from the
// fight, and plays a good one among the rest. Which moves it overlooks does not
// depend on the network, so the levels keep their spacing as that improves.
func (r rung) pick(pos board.Position, candidates []Candidate, random *rand.Rand) Candidate {
	latest := latestStones(pos)
	chosen, highest := -1, math.Inf(-1)
	for chosen < 0 { // it looks again if it has noticed nothing
		for i, c := range candidates {
			if random.Float64() < math.Pow(1-r.sight, chancesToNotice(pos.Shape(), c.Move, latest)) {
				continue
			}
			gumbel := -math.Log(random.ExpFloat64())
			if score := appeal(c, pos.ToPlay()) + temperature(pos)*gumbel; chosen < 0 || score > highest {
				chosen, highest = i, score
			}
		}
	}
	c, best := candidates[chosen], candidates[0]
	if c.Proven != best.Proven && c.Proven != pos.ToPlay() {
		c.Proven = board.None // a losing move does not show that the position was lost
	}
	return c
}

// appeal is the logarithm of how much the search liked a move.
func appeal(c Candidate, mover board.Colour) float64 {
	const proof = 100
	liking := math.Log(float64(c.Visits) + c.Prior + 1e-9)
	switch c.Proven {
	case mover:
		return liking + proof
	case mover.Opponent():
		return liking - proof
	}
	return liking
}

// latestStones returns the cells of the last two moves.
func latestStones(pos board.Position) []board.Move {
	var cells []board.Move
	for range 2 {
		if _, move := pos.Last(); move.IsCell() {
			cells = append(cells, move)
		}
		if pos.Undo() != nil {
			break
		}
	}
	return cells
}

// chancesToNotice is highest for a cell beside one of the latest stones, and
// lower a bridge away.
func chancesToNotice(shape *board.Shape, cell board.Move, latest []board.Move) float64 {
	n := 1.0
	for _, stone := range latest {
		switch stepsBetween(shape, cell, stone) {
		case 1:
			n += 4
		case 2:
			n += 1.5
		}
	}
	return n
}
