//go:build !purego

package kernel

import "hexane/internal/support/isa"

func vectorKernels() []*Kernel {
	dot := convolver{4, []int{3, 1}, []convolveFunc{convolveDot3, convolveDot1}}
	pairs := convolver{2, []int{2, 1}, []convolveFunc{convolveNEON2, convolveNEON1}}
	return []*Kernel{vectorKernel(isa.NEONDot, dot.filter), vectorKernel(isa.NEON, pairs.filter)}
}
