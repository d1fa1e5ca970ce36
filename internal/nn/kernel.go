package nn

import (
	"math"
	"slices"
)

// The kernels work on chunks of 32 channels and tiles of 6 cells.
const (
	chunk = 32
	tile  = 6
)

// convolution is one chunk of one layer's outputs over the whole board. For
// each cell and channel it computes
//
//	sum = float32(Σ weight × in) × scale + bias + residual
//
// and stores sum in sums, and its floor within 0..full in out.
type convolution struct {
	in, out []uint8
	// weights go by tap, group of four inputs, output, then input in the group.
	weights     []int8
	scale, bias *[chunk]float32
	// light says that [areLight] holds for the weights.
	light bool
	// cells has each cell's byte offset in in and out, padded to whole tiles.
	// taps has the offset from there of each chunk of inputs.
	cells, taps []int32
	// residual and sums hold one chunk for each of cells. If one of them is a
	// single tile, it serves for every tile.
	residual, sums []float32
}

// areLight reports whether 16 bits hold any sum over one tap of the first two,
// or of the last two, inputs of each group. AVX2 is then much faster.
func areLight(weights []int8) bool {
	for ; len(weights) > 0; weights = weights[chunk*chunk:] {
		var above, below [2 * chunk]int
		for i, weight := range weights[:chunk*chunk] {
			lane := i / 2 % (2 * chunk)
			above[lane] += max(int(weight), 0)
			below[lane] -= min(int(weight), 0)
		}
		if full*max(slices.Max(above[:]), slices.Max(below[:])) > math.MaxInt16 {
			return false
		}
	}
	return true
}

// kernel is one implementation of the hot loops. All give identical results.
type kernel struct {
	name     string
	convolve func(c *convolution)
	pool     func(sums *[chunk]uint32, most *[chunk]uint8, in []uint8, cells []int32)
	weigh    func(sums *[chunk]float32, in, weights []float32)
	sweep    func(reached [][edges]lanes, ours []lanes, order []int32, from *[3]int32) bool
	count    func(tallies []tally, reached [][edges]lanes, points []int32, around *[6]int32)
}

var portable = &kernel{name: "go", convolve: convolveGo, pool: poolGo, weigh: weighGo, sweep: sweepGo, count: countGo}

// Kernel names the code that networks run on with this CPU.
func Kernel() string { return kernels()[0].name }

func convolveGo(c *convolution) {
	for i, cell := range c.cells {
		var totals [chunk]int32
		weights := c.weights
		for _, tap := range c.taps {
			in := c.in[cell+tap:][:chunk]
			for ; len(in) >= 4; in, weights = in[4:], weights[4*chunk:] {
				a, b, d, e := int32(in[0]), int32(in[1]), int32(in[2]), int32(in[3])
				if a|b|d|e == 0 {
					continue
				}
				w := (*[4 * chunk]int8)(weights)
				for o := range chunk {
					totals[o] += a*int32(w[4*o]) + b*int32(w[4*o+1]) + d*int32(w[4*o+2]) + e*int32(w[4*o+3])
				}
			}
		}
		residual, sums := c.residual[i*chunk%len(c.residual):], c.sums[i*chunk%len(c.sums):]
		for o, total := range totals {
			// The conversion stops the compiler from fusing, which rounds differently.
			sum := float32(float32(total)*c.scale[o]) + c.bias[o] + residual[o]
			sums[o] = sum
			c.out[int(cell)+o] = uint8(min(max(sum, 0), full))
		}
	}
}

// poolGo finds the sum and the maximum over the cells of a chunk of channels.
func poolGo(sums *[chunk]uint32, most *[chunk]uint8, in []uint8, cells []int32) {
	*sums, *most = [chunk]uint32{}, [chunk]uint8{}
	for _, cell := range cells {
		for c, activation := range (*[chunk]uint8)(in[cell:]) {
			sums[c], most[c] = sums[c]+uint32(activation), max(most[c], activation)
		}
	}
}

// weighGo takes a chunk of weights for each input.
func weighGo(sums *[chunk]float32, in, weights []float32) {
	*sums = [chunk]float32{}
	for i, x := range in {
		for o, weight := range (*[chunk]float32)(weights[i*chunk:]) {
			sums[o] += float32(x * weight)
		}
	}
}
