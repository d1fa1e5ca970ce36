package analysis

import (
	"math"
	"time"

	"hexane/search"
)

// A review's budget is counted in searches. It has one for each move, a third as
// many again, and spareSearches. The solver gets all that the rest leaves.
const (
	spareSearches = 19
	// A position of the game gets firstLook of a search, and each further one in a
	// line that is played out gets lineStep.
	firstLook, lineStep = 1.0 / 2, 1.0 / 8
	// mostExamining is the part of the budget that such lines may take.
	mostExamining = 0.4
	// lastSearches are kept for finding the reasons.
	lastSearches = 2
	// Where time must not matter, a solver's node counts as so many playouts.
	playoutsPerNode = 5
)

// budget keeps a review within its time, or its playouts, or both.
type budget struct {
	moveTime time.Duration
	playouts int
	began    time.Time
	// total is what the review may take, and counted what it has by playouts.
	total, counted float64
	progress       func(done, total int)
}

func newBudget(limits search.Limits, moves int, progress func(done, total int)) budget {
	const longest = 1000 * time.Hour // many times this is still a Duration
	return budget{
		moveTime: min(limits.MoveTime, longest), playouts: min(limits.Playouts, math.MaxInt/4), began: time.Now(),
		total: float64(moves + moves/3 + spareSearches), progress: progress,
	}
}

// limits returns those of a part of a search.
func (b *budget) limits(part float64) (moveTime time.Duration, playouts int) {
	return time.Duration(math.Ceil(part * float64(b.moveTime))), int(math.Ceil(part * float64(b.playouts)))
}

// nodesPerSearch is 0 unless playouts are limited.
func (b *budget) nodesPerSearch() float64 { return float64(b.playouts) / playoutsPerNode }

func (b *budget) spent() (searches float64) {
	if b.playouts > 0 {
		searches = b.counted
	}
	if b.moveTime > 0 {
		searches = max(searches, float64(time.Since(b.began))/float64(b.moveTime))
	}
	return searches
}

func (b *budget) spend(searches float64) {
	if b.counted += searches; b.progress != nil {
		b.progress(int(min(b.spent(), b.total)), int(b.total))
	}
}
