// Package isa says which instruction sets the kernels may use on this
// processor, for the network and the playouts alike. The build tag purego
// leaves only plain Go.
package isa

import "slices"

// Set is an instruction set, by the name that `hexane bench` prints.
type Set string

// The sets that have kernels. A processor with one of AVX2's or NEON's
// extensions also has the set that it extends.
const (
	Go         Set = "go"
	AVX2       Set = "avx2"
	AVX512     Set = "avx512"
	AVX512VNNI Set = "avx512-vnni"
	NEON       Set = "neon"
	NEONDot    Set = "neon-dot"
	// WasmSIMD needs the build tag wasmsimd, and a host that links in the kernels.
	WasmSIMD Set = "wasm-simd"
)

// Usable lists the sets that this build can run here, fastest first.
var Usable = append(detect(), Go)

// Has reports whether a set is usable.
func Has(set Set) bool { return slices.Contains(Usable, set) }
