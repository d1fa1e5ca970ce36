package search

import (
	"math"
	"math/rand/v2"

	"hexane/board"
)

// rung is a numbered level. Time plays no part in it, so it is equally strong
// on every machine.
type rung struct {
	simulations int64
	// sight is the chance of noticing a move far from the latest stones. At 0 the
	// level makes no deliberate mistakes, and has Hex knowledge and the solver.
	sight float64
}

// rungs are spaced so that each wins about three games in four against the one
// before. docs/levels.md says how to measure that.
var rungs = []rung{
	{1, 0.001},
	{1, 0.01},
	{1, 0.021},
	{1, 0.035},
	{1, 0.053},
	{1, 0.078},
	{1, 0.115},
	{1, 0.18},
	{1, 0.255},
	{1, 0.42},
	{1, 0.95},
	{8, 0},
	{40, 0},
	{200, 0},
	{1000, 0},
}

// firstNumbered is level 1. It leaves room for more named levels.
const firstNumbered Level = 101

// Ladder returns the numbered levels, from level 1, which is nearly random, up
// to the whole engine on a short budget. Hard and Max lie above them all.
func Ladder() []Level {
	levels := make([]Level, len(rungs))
	for i := range levels {
		levels[i] = firstNumbered + Level(i)
	}
	return levels
}

func (l Level) rung() (rung, bool) {
	if l < firstNumbered || int(l-firstNumbered) >= len(rungs) {
		return rung{}, false
	}
	return rungs[l-firstNumbered], true
}

func (r rung) handicap() handicap {
	// It takes many playouts to rank the moves at all, and the network does so at a glance.
	const leastPlayouts, playoutsPerSimulation = 2000, 100
	h := handicap{oneThread: true, simulations: r.simulations, playouts: leastPlayouts + playoutsPerSimulation*r.simulations}
	if r.sight > 0 {
		h.noKnowledge, h.pick = true, r.pick
	}
	return h
}

// whim is the temperature at which a level chooses among the moves that it
// notices. It is higher at first, so that games open differently.
func whim(pos board.Position) float64 {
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
			if random.Float64() < math.Pow(1-r.sight, glances(pos.Shape(), c.Move, latest)) {
				continue
			}
			gumbel := -math.Log(random.ExpFloat64())
			if score := appeal(c, pos.ToPlay()) + whim(pos)*gumbel; chosen < 0 || score > highest {
				chosen, highest = i, score
			}
		}
	}
	c, best := candidates[chosen], candidates[0]
	if c.Proven != best.Proven && c.Proven != pos.ToPlay() {
		c.Proven = board.None // a losing move does not show that the position was lost
	}
	if c.Visits == 0 && c.Proven == board.None {
		c.Winrate = best.Winrate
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

// glances returns how many chances a cell has of being noticed: most beside one
// of the latest stones, and fewer a bridge away.
func glances(shape *board.Shape, cell board.Move, latest []board.Move) float64 {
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
