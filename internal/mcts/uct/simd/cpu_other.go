//go:build !amd64

package simd

var useAVX2 = false

const noKernel = "simd: no AVX2 on this architecture"

func connects16AVX2(*uint64, *uint32) bool           { panic(noKernel) }
func connects32AVX2(*uint64, *uint32) bool           { panic(noKernel) }
func selectAVX2(*int32, int, float32, float32) int32 { panic(noKernel) }
func creditAVX2(*int32, *int8, int, int32, int32)    { panic(noKernel) }
func mergeAVX2(_, _, _ *int32, _ int)                { panic(noKernel) }
