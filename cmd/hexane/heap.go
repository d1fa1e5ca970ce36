package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// garbageRoom is how much garbage may build up between collections.
const garbageRoom = 24 << 20

// By default Go lets garbage grow as large as the live heap, which would double
// --memory in a long search. Trees and tables hold no pointers, so collecting
// more often costs next to nothing.
func init() { afterNextCollection(fixGarbageRoom) }

func fixGarbageRoom() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*garbageRoom/max(live[0].Value.Uint64(), 1), 1), 100)))
	afterNextCollection(fixGarbageRoom)
}

func afterNextCollection(f func()) {
	runtime.AddCleanup(new(*byte), func(f func()) { f() }, f)
}
