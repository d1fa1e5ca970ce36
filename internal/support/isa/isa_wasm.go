//go:build !purego && wasmsimd

package isa

func detect() []Set { return []Set{WasmSIMD} }
