//go:build !purego && (amd64 || arm64 || (wasm && wasmsimd))

package kernel

import "hexane/internal/support/isa"

// vectorKernel adds the small loops, which each architecture has one version of,
// to a convolution.
func vectorKernel(set isa.Set, filter func(weights []int8) Filter) *Kernel {
	return &Kernel{
		Set: set, Filter: filter,
		Fold: func(out, in []uint8, folds []int32) { foldVector(&out[0], &in[0], folds) },
		Unfold: func(out []uint8, sums []float32, half int, cells []int32) {
			unfoldVector(&out[0], &out[half], &sums[0], &sums[half], cells)
		},
		Pool: func(sums *[Chunk]uint32, most *[Chunk]uint8, in []uint8, cells []int32) {
			poolVector(sums, most, &in[0], cells)
		},
		Weigh: func(sums *[Chunk]float32, in, weights []float32) { weighVector(sums, in, &weights[0]) },
		Sweep: func(reached [][Floods]Lanes, ours []Lanes, order []int32, from *[3]int32) bool {
			return sweepVector(&reached[0][0][0], &ours[0][0], order, &from[0])
		},
		Count: func(tallies []Tally, reached [][Floods]Lanes, points []int32, around *[6]int32) {
			countVector(&tallies[0][0], &reached[0][0][0], points, &around[0])
		},
	}
}

// inGroups orders the weights of so many outputs by group of inputs, output, then
// input in the group.
func inGroups[T int8 | int16](packed []T, weights []int8, outputs, group int) {
	inputs := len(weights) / outputs
	for i, weight := range weights {
		output, input := i/inputs, i%inputs
		packed[(input/group*outputs+output)*group+input%group] = T(weight)
	}
}
