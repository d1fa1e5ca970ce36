package simd

import "golang.org/x/sys/cpu"

//go:generate go run -C ../../../../asm ./simd -out ../internal/mcts/uct/simd/kernels_amd64.s -stubs ../internal/mcts/uct/simd/kernels_amd64.go -pkg simd

// GODEBUG=cpu.avx2=off selects the Go twins.
var useAVX2 = cpu.X86.HasAVX2
