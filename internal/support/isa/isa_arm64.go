//go:build !purego

package isa

import "golang.org/x/sys/cpu"

func detect() []Set {
	if cpu.ARM64.HasASIMDDP {
		return []Set{NEONDot, NEON}
	}
	return []Set{NEON} // Go itself needs it
}
