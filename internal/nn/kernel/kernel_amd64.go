//go:build !purego

package kernel

import (
	"hexane/internal/support/isa"
)

func vectorKernels() []*Kernel {
	return []*Kernel{
		vectorKernel(isa.AVX512VNNI, func(weights []int8) Filter { return convolveFunc(convolveVNNI).filter(weights, 4) }),
		vectorKernel(isa.AVX2, func(weights []int8) Filter {
			if IsLight(weights) {
				return convolveFunc(convolveLightAVX2).filter(weights, 4)
			}
			return convolveFunc(convolveAVX2).filter(weights, 4)
		}),
	}
}
