//go:build !purego

package simd

import "hexane/internal/support/isa"

//go:generate go run -C ../../../../asm ./simd -out ../internal/mcts/uct/simd/generated_amd64.s -stubs ../internal/mcts/uct/simd/generated_amd64.go -pkg simd

const vectorSet = isa.AVX2
