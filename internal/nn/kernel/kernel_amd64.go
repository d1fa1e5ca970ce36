//go:build !purego

package kernel

import (
	"hexane/internal/support/isa"
)

func vectorKernels() []*Kernel {
	vnni := convolver{4, []int{6, 3, 1}, []convolveFunc{convolveVNNI6, convolveVNNI3, convolveVNNI1}}
	light := convolver{4, []int{6, 3, 1}, []convolveFunc{convolveLight6, convolveLight3, convolveLight1}}
	heavy := convolver{4, []int{3, 1}, []convolveFunc{convolveHeavy3, convolveHeavy1}}
	return []*Kernel{
		vectorKernel(isa.AVX512VNNI, vnni.filter),
		vectorKernel(isa.AVX2, func(weights []int8) Filter {
			if IsLight(weights) {
				return light.filter(weights)
			}
			return heavy.filter(weights)
		}),
	}
}
