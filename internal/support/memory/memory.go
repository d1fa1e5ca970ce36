// Package memory holds the default bound on trees and tables, and keeps a
// process's garbage within the bound that the user chose.
package memory

import (
	"math"
	"runtime/debug"
	"sync/atomic"
)

// Default is the bound, in bytes, when the user gives none.
const Default = 1 << 30

// overhead is the heap that a process may use beyond its bound: the runtime,
// the network, and room for garbage.
const overhead = 32 << 20

// ceiling is the limit from GOMEMLIMIT, or 0 until LimitProcess is called.
var ceiling atomic.Int64

// LimitProcess has the collector keep the whole process near a bound. Left
// alone, Go lets garbage grow as large as the live heap, which would double it.
// Only a program calls this, never a library.
func LimitProcess(bound int64) {
	ceiling.CompareAndSwap(0, debug.SetMemoryLimit(-1))
	BoundChanged(bound)
}

// BoundChanged moves the limit that LimitProcess set. In a program that never
// called that, it does nothing.
func BoundChanged(bound int64) {
	if most := ceiling.Load(); most > 0 {
		debug.SetMemoryLimit(min(min(bound, math.MaxInt64-overhead)+overhead, most))
	}
}
