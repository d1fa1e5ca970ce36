//go:build purego || !(amd64 || arm64 || (wasm && wasmsimd))

package isa

func detect() []Set { return nil }
