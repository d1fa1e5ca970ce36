//go:build !purego && wasmsimd

package kernel

import (
	"unsafe"

	"hexane/internal/support/isa"
)

// The functions without bodies are those of the module that tools/kernels/wasm writes,
// which works in this program's memory. The host has to link the two.

func vectorKernels() []*Kernel { return []*Kernel{vectorKernel(isa.WasmSIMD, filterWasm)} }

// widened is shared by all goroutines: there is one thread, and nothing between
// filling it and reading it gives way to another.
var widened []int16

func filterWasm(weights []int8) Filter {
	packed, half := Aligned[int16](len(weights)), len(weights)/2
	inGroups(packed, weights[:half], Chunk/2, 2)
	inGroups(packed[half:], weights[half:], Chunk/2, 2)
	return func(c *Convolution) {
		if len(widened) < len(c.In) {
			widened = Aligned[int16](len(c.In))
		}
		widen(&widened[0], &c.In[0], length(c.In))
		for i, tiles := range c.Plan.tiles([]int{2, 1}) {
			if len(tiles) > 0 {
				[...]convolveFunc{convolve2, convolve1}[i](&widened[0], unsafe.SliceData(c.Out), &packed[0], &packed[half], c.Scale, c.Bias,
					unsafe.SliceData(c.Residual), unsafe.SliceData(c.Sums), &tiles[0], length(tiles))
			}
		}
	}
}

func length[T any](s []T) int32 { return int32(len(s)) }

func foldVector(out, in *uint8, folds []int32) { fold(out, in, &folds[0], length(folds)) }

func unfoldVector(first, twin *uint8, even, odd *float32, cells []int32) {
	unfold(first, twin, even, odd, &cells[0], length(cells))
}

func poolVector(sums *[Chunk]uint32, most *[Chunk]uint8, in *uint8, cells []int32) {
	pool(sums, most, in, &cells[0], length(cells))
}

func weighVector(sums *[Chunk]float32, in []float32, weights *float32) {
	weigh(sums, &in[0], length(in), weights)
}

func sweepVector(reached, ours *uint64, order []int32, from *int32) bool {
	return sweep(reached, ours, &order[0], length(order), from)
}

func countVector(tallies *uint16, reached *uint64, points []int32, around *int32) {
	count(tallies, reached, &points[0], length(points), around)
}

//go:wasmimport kernels widen
func widen(to *int16, from *uint8, length int32)

type convolveFunc func(in *int16, out *uint8, low, high *int16, scale, bias *[Chunk]float32, residual, sums *float32, tiles *int32, length int32)

//go:wasmimport kernels convolve2
func convolve2(in *int16, out *uint8, low, high *int16, scale, bias *[Chunk]float32, residual, sums *float32, tiles *int32, length int32)

//go:wasmimport kernels convolve1
func convolve1(in *int16, out *uint8, low, high *int16, scale, bias *[Chunk]float32, residual, sums *float32, tiles *int32, length int32)

//go:wasmimport kernels fold
func fold(out, in *uint8, folds *int32, length int32)

//go:wasmimport kernels unfold
func unfold(first, twin *uint8, even, odd *float32, cells *int32, cellCount int32)

//go:wasmimport kernels pool
func pool(sums *[Chunk]uint32, most *[Chunk]uint8, in *uint8, cells *int32, cellCount int32)

//go:wasmimport kernels weigh
func weigh(sums *[Chunk]float32, in *float32, length int32, weights *float32)

//go:wasmimport kernels sweep
func sweep(reached, ours *uint64, order *int32, length int32, from *int32) bool

//go:wasmimport kernels count
func count(tallies *uint16, reached *uint64, points *int32, length int32, around *int32)
