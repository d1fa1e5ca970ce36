//go:build !purego

package nn

import "golang.org/x/sys/cpu"

//go:generate go run -C ../../asm ./nn -out ../internal/nn/kernels_amd64.s -stubs ../internal/nn/stubs_amd64.go -pkg nn

// kernels lists the kernels that this CPU can run, fastest first.
func kernels() []*kernel {
	var usable []*kernel
	if cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT {
		if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VNNI {
			usable = append(usable, vectorKernel("avx512-vnni", convolveVNNI, convolveVNNI))
		}
		usable = append(usable, vectorKernel("avx2", convolveAVX2, convolveLightAVX2))
	}
	return append(usable, portable)
}

type convolveFunc func(in, out *uint8, weights *int8, scale, bias *float32,
	cells, taps []int32, residual, sums *float32, residualStep, sumsStep int)

func vectorKernel(name string, heavy, light convolveFunc) *kernel {
	return &kernel{
		name: name,
		convolve: func(c *convolution) {
			convolve := heavy
			if c.filter.light {
				convolve = light
			}
			convolve(&c.in[0], &c.out[0], &c.filter.bytes[0], &c.scale[0], &c.bias[0],
				c.cells, c.taps, &c.residual[0], &c.sums[0], cellStep(c.residual), cellStep(c.sums))
		},
		pool: func(sums *[chunk]uint32, most *[chunk]uint8, in []uint8, cells []int32) {
			poolAVX2(sums, most, &in[0], cells)
		},
		weigh: func(sums *[chunk]float32, in, weights []float32) { weighAVX2(sums, in, &weights[0]) },
		sweep: func(reached [][edges]lanes, ours []lanes, order []int32, from *[3]int32) bool {
			return sweepAVX2(&reached[0][0][0], &ours[0][0], order, &from[0])
		},
		count: func(tallies []tally, reached [][edges]lanes, points []int32, around *[6]int32) {
			countAVX2(&tallies[0][0], &reached[0][0][0], points, &around[0])
		},
	}
}

// cellStep is 1 if a buffer has a place for each cell, and 0 if it is a single
// tile to be used again and again.
func cellStep(buffer []float32) int {
	if len(buffer) > tile*chunk {
		return 1
	}
	return 0
}
