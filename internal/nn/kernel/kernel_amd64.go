//go:build !purego

package kernel

import (
	"hexane/internal/support/isa"
)

//go:generate go run -C ../../../asm ./nn -out ../internal/nn/kernel/generated_amd64.s -stubs ../internal/nn/kernel/generated_amd64.go -pkg kernel

func vectorKernels() []*Kernel {
	return []*Kernel{x86Kernel(isa.AVX512VNNI, convolveVNNI, convolveVNNI), x86Kernel(isa.AVX2, convolveAVX2, convolveLightAVX2)}
}

type convolveFunc func(in, out *uint8, weights *int8, scale, bias *float32,
	cells, taps []int32, residual, sums *float32, residualStep, sumsStep int)

func x86Kernel(set isa.Set, heavy, light convolveFunc) *Kernel {
	return &Kernel{
		Set: set,
		Filter: func(weights []int8) Filter {
			convolve, packed := heavy, inGroups(weights)
			if IsLight(weights) {
				convolve = light
			}
			return func(c *Convolution) {
				convolve(&c.In[0], &c.Out[0], &packed[0], &c.Scale[0], &c.Bias[0],
					c.Cells, c.Taps, &c.Residual[0], &c.Sums[0], cellStep(c.Residual), cellStep(c.Sums))
			}
		},
		Pool: func(sums *[Chunk]uint32, most *[Chunk]uint8, in []uint8, cells []int32) {
			poolAVX2(sums, most, &in[0], cells)
		},
		Weigh: func(sums *[Chunk]float32, in, weights []float32) { weighAVX2(sums, in, &weights[0]) },
		Sweep: func(reached [][Floods]Lanes, ours []Lanes, order []int32, from *[3]int32) bool {
			return sweepAVX2(&reached[0][0][0], &ours[0][0], order, &from[0])
		},
		Count: func(tallies []Tally, reached [][Floods]Lanes, points []int32, around *[6]int32) {
			countAVX2(&tallies[0][0], &reached[0][0][0], points, &around[0])
		},
	}
}

// inGroups orders weights by tap, group of four inputs, output, then input in
// the group.
func inGroups(weights []int8) []int8 {
	packed, inputs := Aligned[int8](len(weights)), len(weights)/Chunk
	for i, weight := range weights {
		output, input := i/inputs, i%inputs
		packed[input/4*4*Chunk+4*output+input%4] = weight
	}
	return packed
}

// cellStep is 1 if a buffer has a place for each cell, and 0 if it is a single
// tile to be used again and again.
func cellStep(buffer []float32) int {
	if len(buffer) > Tile*Chunk {
		return 1
	}
	return 0
}
