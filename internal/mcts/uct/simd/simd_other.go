//go:build purego || !(amd64 || arm64)

package simd

import "hexane/internal/support/isa"

const vectorSet isa.Set = "none"

const noKernel = "simd: this build has no vector kernels"

func connects16Vector(*uint64, *uint32) bool           { panic(noKernel) }
func connects32Vector(*uint64, *uint32) bool           { panic(noKernel) }
func selectVector(*int32, int, float32, float32) int32 { panic(noKernel) }
func creditVector(*int32, *int8, int, int32, int32)    { panic(noKernel) }
func mergeVector(_, _, _ *int32, _ int)                { panic(noKernel) }
