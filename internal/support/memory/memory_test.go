package memory

import (
	"runtime/debug"
	"testing"
)

func TestOnlyAProgramThatAskedIsLimited(t *testing.T) {
	const fromEnvironment = 8 << 30
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(fromEnvironment))
	defer ceiling.Store(0)
	for _, step := range []struct {
		call        func(int64)
		bound, want int64
	}{
		{BoundChanged, 1 << 30, fromEnvironment},
		{LimitProcess, 1 << 30, 1<<30 + overhead},
		{BoundChanged, 2 << 30, 2<<30 + overhead},
		{BoundChanged, 1<<63 - 1, fromEnvironment},
	} {
		if step.call(step.bound); debug.SetMemoryLimit(-1) != step.want {
			t.Errorf("bound %d: limit %d, want %d", step.bound, debug.SetMemoryLimit(-1), step.want)
		}
	}
}
