//go:build !purego

package kernel

import "hexane/internal/support/isa"

func vectorKernels() []*Kernel {
	return []*Kernel{
		vectorKernel(isa.NEONDot, func(weights []int8) Filter { return convolveFunc(convolveDot).filter(weights, 4) }),
		vectorKernel(isa.NEON, func(weights []int8) Filter { return convolveFunc(convolveNEON).filter(weights, 2) }),
	}
}
