// Package deadline lets a busy loop keep a context's deadline by itself.
package deadline

import (
	"context"
	"time"
)

// Yield, if a program sets it at its start, is called by every Passed. It lets a
// host that cannot interrupt a busy loop, such as a browser's worker, have a turn.
var Yield func()

// Passed reports whether a context is done or past its deadline. It reads the
// clock, because the timer behind a context lags on a busy machine, and under
// WebAssembly does not fire at all while a goroutine runs.
func Passed(ctx context.Context) bool {
	if Yield != nil {
		Yield()
	}
	if ctx.Err() != nil {
		return true
	}
	end, ok := ctx.Deadline()
	return ok && !time.Now().Before(end)
}
