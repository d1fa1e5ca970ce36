//go:build !purego

package kernel

import (
	"hexane/internal/support/isa"
)

func vectorKernels() []*Kernel {
	vnni := convolver{4, []int{6, 3, 1}, []convolveFunc{convolveVNNI6, convolveVNNI3, convolveVNNI1}}
	wide := convolver{4, []int{6, 3, 1}, []convolveFunc{convolveWide6, convolveWide3, convolveWide1}}
	light := convolver{4, []int{6, 3, 1}, []convolveFunc{convolveLight6, convolveLight3, convolveLight1}}
	heavy := convolver{4, []int{3, 1}, []convolveFunc{convolveHeavy3, convolveHeavy1}}
	ifLight := func(fast convolver) func([]int8) Filter {
		return func(weights []int8) Filter {
			if IsLight(weights) {
				return fast.filter(weights)
			}
			return heavy.filter(weights)
		}
	}
	return []*Kernel{
		vectorKernel(isa.AVX512VNNI, vnni.filter),
		vectorKernel(isa.AVX512, ifLight(wide)),
		vectorKernel(isa.AVX2, ifLight(light)),
	}
}
