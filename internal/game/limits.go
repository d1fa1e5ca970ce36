package game

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"hexane/search"
)

// MostThreads is the most search threads that a user may ask for.
const MostThreads = 1024

// ParseMemory reads a bound on the search's memory, such as "64MiB".
func ParseMemory(text string) (int64, error) {
	const least = 1 << 20
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < least || bytes > math.MaxInt64 {
		return 0, fmt.Errorf("bad size %+.24q: want at least 1MiB, such as 64MiB or 2GiB", text)
	}
	return int64(bytes), nil
}

// LevelNames returns the levels that a user may ask for: the numbered ones from
// the weakest up, and then the named ones.
func LevelNames() []string {
	var names []string
	for _, level := range append(search.Ladder(), search.Easy, search.Medium, search.Hard, search.Max) {
		names = append(names, level.String())
	}
	return names
}
