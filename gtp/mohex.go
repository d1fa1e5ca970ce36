package gtp

import (
	"cmp"
	"math"
	"time"

	"hexane/search"
)

func moHexParams(v *settings) []param {
	// MoHex's clients set a huge max_games and count on its default max_time.
	const moHexMaxTime = 10 * time.Second
	lockFree := true // the only way that hexane searches
	return []param{
		v.moveTimeParam("max_time", true),
		countParam("max_games", &v.moHexPlayouts, math.MaxInt32).then(func() {
			if v.moHexPlayouts > 0 {
				v.MoveTime = cmp.Or(v.MoveTime, moHexMaxTime)
			}
		}),
		v.memoryParam("max_memory"),
		v.threadsParam("num_threads"),
		v.reuseParam("reuse_subtree"),
		boolParam("ponder", &v.Ponder),
		boolParam("use_livegfx", &v.liveGfx),
		boolParam("lock_free", &lockFree),
	}
}

// levelLikeMoHex returns the level that plays about as well as MoHex does with
// so many playouts, or with no limit for 0. docs/levels.md has the reasons.
func levelLikeMoHex(playouts int) search.Level {
	const knownPlayouts, knownLevel, factorPerLevel = 2000, 10, 4
	const leastLevel = 9 // with hardly any playouts, MoHex still has its patterns and connections
	steps := math.Round(math.Log(float64(playouts)/knownPlayouts) / math.Log(factorPerLevel))
	if playouts == 0 || knownLevel+int(steps) > len(search.Ladder()) {
		return search.Max
	}
	return search.Level(max(knownLevel+int(steps), leastLevel))
}

// levelInUse is the weaker of the levels that the user and a MoHex client ask for.
func (p preferences) levelInUse() search.Level {
	if like := levelLikeMoHex(p.moHexPlayouts); like.Place() < p.level.Place() {
		return like
	}
	return p.level
}
