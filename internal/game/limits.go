package game

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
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
