package kernel

import (
	"math"
	"slices"
)

// IsLight reports whether, for each output and tap of a filter, 16 bits hold any
// sum over the first two, or over the last two, of every four inputs. x86 without
// VNNI is then much faster.
func IsLight(weights []int8) bool {
	for tap := range slices.Chunk(weights, Chunk) {
		var above, below [2]int
		for i, weight := range tap {
			above[i/2%2] += max(int(weight), 0)
			below[i/2%2] -= min(int(weight), 0)
		}
		if Full*max(above[0], above[1], below[0], below[1]) > math.MaxInt16 {
			return false
		}
	}
	return true
}
