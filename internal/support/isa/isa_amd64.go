//go:build !purego

package isa

import "golang.org/x/sys/cpu"

func detect() (sets []Set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VNNI {
		sets = append(sets, AVX512VNNI)
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW {
		sets = append(sets, AVX512)
	}
	return append(sets, AVX2)
}
