package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"hexane/board"
)

// Level is how strongly a Searcher plays. The zero value is Max.
type Level int

// The named levels, strongest first. [Ladder] gives the numbered ones. Limits
// still bound every level.
const (
	Max    Level = iota // all that the limits allow
	Hard                // about a second a move
	Medium              // a few thousand playouts
	Easy                // mostly random, near stones
)

var levelNames = []string{"max", "hard", "medium", "easy"}

// String returns the name or number that [ParseLevel] reads.
func (l Level) String() string {
	if _, numbered := l.rung(); numbered {
		return strconv.Itoa(int(l-firstNumbered) + 1)
	}
	return nameOf(levelNames, int(l))
}

// ParseLevel reads a number of the [Ladder], "easy", "medium", "hard" or "max".
func ParseLevel(name string) (Level, error) {
	for _, l := range append(Ladder(), Easy, Medium, Hard, Max) {
		if strings.EqualFold(l.String(), name) {
			return l, nil
		}
	}
	return Max, fmt.Errorf("unknown level %.24q: want 1 to %d, easy, medium, hard or max", name, len(rungs))
}

// handicap is all that the search knows of a level. The zero value is Max.
type handicap struct {
	// playoutsOnly judges by playouts, whatever Options.Evaluator says.
	playoutsOnly bool
	oneThread    bool
	// noKnowledge turns off connections, inferior cells and the solver.
	noKnowledge bool
	// simulations and moveTime, unless 0, bound every search.
	simulations int64
	moveTime    time.Duration
	// playouts, unless 0, replaces simulations in an analysis and without the network.
	playouts int64

	// At most one of the next two is set. Both come after taking a win in one,
	// and neither is used in an analysis.

	// guess picks one of the moves that do not lose at once, without a search.
	guess func(pos board.Position, moves []board.Move, random *rand.Rand) board.Move
	// pick chooses one of the candidates, which come best first, after a search
	// that has spent its whole budget. A level that picks blocks a win in one, but
	// knows no pairing strategy.
	pick func(pos board.Position, candidates []Candidate, random *rand.Rand) Candidate
}

// handicap returns what holds a level back, and whether there is such a level.
func (l Level) handicap() (handicap, bool) {
	// Plain playouts on one thread play alike on every machine and in every release.
	medium := handicap{playoutsOnly: true, oneThread: true, noKnowledge: true, simulations: 3000}
	switch l {
	case Max:
		return handicap{}, true
	case Hard:
		return handicap{moveTime: time.Second}, true
	case Medium:
		return medium, true
	case Easy:
		easy := medium
		easy.guess = guessNearAStone
		return easy, true
	}
	r, numbered := l.rung()
	return r.handicap(), numbered
}

// guessNearAStone picks a move at random, mostly next to a stone.
func guessNearAStone(pos board.Position, moves []board.Move, random *rand.Rand) board.Move {
	const anywhere = 0.2
	near := slices.DeleteFunc(slices.Clone(moves), func(move board.Move) bool {
		around := pos.Shape().Neighbours(move)
		return !slices.ContainsFunc(around[:], func(cell board.Move) bool {
			return cell.IsCell() && pos.At(cell) != board.None
		})
	})
	if len(near) > 0 && random.Float64() >= anywhere {
		moves = near
	}
	return moves[random.IntN(len(moves))]
}
