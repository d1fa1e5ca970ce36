//go:build purego || !(amd64 || arm64 || (wasm && wasmsimd))

package kernel

func vectorKernels() []*Kernel { return nil }
