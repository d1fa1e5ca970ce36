package nn

import (
	"math"
	"slices"
	"sync"
)

// filter holds the weights of a chunk of outputs, in the forms that the kernels want.
type filter struct {
	// bytes go by tap, group of four inputs, output, then input in the group.
	bytes []int8
	// light says that 16 bits hold any sum over one tap of the first two, or of
	// the last two, inputs of each group. AVX2 is then much faster.
	light bool
	// triples go by tap and input. Only the Go kernel needs them.
	triples func() []triples
}

// triples holds one input's weights, three outputs to a word, so that one
// multiplication does three. A field is wide enough for a sum over one tap.
type triples [(chunk + 2) / 3]int64

const fieldBits = 21

// newFilter takes weights by output, tap and input.
func newFilter(weights []int8) *filter {
	f, inputs := &filter{bytes: aligned[int8](len(weights)), light: true}, len(weights)/chunk
	for output := range chunk {
		for tap := range slices.Chunk(weights[output*inputs:][:inputs], chunk) {
			f.light = f.light && isLight(tap)
		}
		for input, weight := range weights[output*inputs:][:inputs] {
			f.bytes[input/4*4*chunk+4*output+input%4] = weight
		}
	}
	f.triples = sync.OnceValue(func() []triples {
		packed := make([]triples, inputs)
		for i, weight := range weights {
			output := i / inputs
			packed[i%inputs][output/3] += int64(weight) << (output % 3 * fieldBits)
		}
		return packed
	})
	return f
}

func isLight(tap []int8) bool {
	var above, below [2]int
	for i, weight := range tap {
		above[i/2%2] += max(int(weight), 0)
		below[i/2%2] -= min(int(weight), 0)
	}
	return full*max(above[0], above[1], below[0], below[1]) <= math.MaxInt16
}
