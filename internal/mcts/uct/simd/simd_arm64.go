//go:build !purego

package simd

import "hexane/internal/support/isa"

const vectorSet = isa.NEON
