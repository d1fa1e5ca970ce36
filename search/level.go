package search

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Level is how strongly a Searcher plays: a number of the [Ladder], or a name
// for a place on it. The zero value is Max. Limits still bound every level.
type Level int

// The names have values of their own only so that a level is shown as it was
// chosen. [Level.Place] says where they stand.
const (
	Max    Level = -iota // all that the limits allow
	Hard                 // at most a second a move
	Medium               // level 9
	Easy                 // level 1
)

var namedLevels = map[Level]struct {
	name  string
	place int
}{
	Easy:   {"easy", 1},
	Medium: {"medium", 9},
	Hard:   {"hard", numberedLevels + 1},
	Max:    {"max", numberedLevels + 2},
}

// rung is how the search plays at one place on the ladder.
type rung struct {
	// simulations, unless 0, bounds every search and keeps it to one thread, so
	// that the level is equally strong on every machine.
	simulations int64
	// sight is the chance of noticing a move far from the latest stones. At 0 the
	// level makes no deliberate mistakes, and has Hex knowledge and the solver.
	sight float64
	// moveTime, unless 0, bounds every search.
	moveTime time.Duration
}

// rungs are spaced so that each numbered level wins about three games in four
// against the one before. docs/levels.md says how to measure that.
var rungs = [...]rung{
	{simulations: 1, sight: 0.001},
	{simulations: 1, sight: 0.01},
	{simulations: 1, sight: 0.021},
	{simulations: 1, sight: 0.035},
	{simulations: 1, sight: 0.053},
	{simulations: 1, sight: 0.078},
	{simulations: 1, sight: 0.115},
	{simulations: 1, sight: 0.18},
	{simulations: 1, sight: 0.255},
	{simulations: 1, sight: 0.42},
	{simulations: 1, sight: 0.95},
	{simulations: 5},
	{simulations: 40},
	{simulations: 200},
	{simulations: 1000},
	{moveTime: time.Second}, // Hard
	{},                      // Max
}

const numberedLevels = len(rungs) - 2

// Ladder returns the numbered levels, from level 1, which is nearly random, up
// to the whole engine on a short budget. Hard and Max lie above them all.
func Ladder() []Level {
	levels := make([]Level, numberedLevels)
	for i := range levels {
		levels[i] = Level(i + 1)
	}
	return levels
}

// Place returns where a level stands on the ladder, from 1 for the weakest. It
// is 0 if there is no such level.
func (l Level) Place() int {
	if l >= 1 && int(l) <= numberedLevels {
		return int(l)
	}
	return namedLevels[l].place
}

// String returns the name or number that [ParseLevel] reads.
func (l Level) String() string {
	if named, ok := namedLevels[l]; ok {
		return named.name
	}
	return strconv.Itoa(int(l))
}

// ParseLevel reads a number of the [Ladder], "easy", "medium", "hard" or "max".
func ParseLevel(name string) (Level, error) {
	for _, l := range append(Ladder(), Easy, Medium, Hard, Max) {
		if strings.EqualFold(l.String(), name) {
			return l, nil
		}
	}
	return Max, fmt.Errorf("unknown level %.24q: want 1 to %d, easy, medium, hard or max", name, numberedLevels)
}

func (r rung) overlooksMoves() bool { return r.sight > 0 }

// widened returns the rung for playouts, which need many to rank the moves at
// all, and for an analysis.
func (r rung) widened() rung {
	const least, perSimulation = 2000, 100
	if r.simulations > 0 {
		r.simulations = least + perSimulation*r.simulations
	}
	return r
}
