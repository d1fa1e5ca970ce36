package uct

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinLock guards work that takes a fraction of a microsecond. A sync.Mutex
// would put the waiting thread to sleep, which costs a hundred times as much.
type spinLock struct{ held atomic.Bool }

func (l *spinLock) Lock() {
	if l.held.Swap(true) {
		l.wait()
	}
}

func (l *spinLock) Unlock() { l.held.Store(false) }

func (l *spinLock) wait() {
	const spins, yields = 4000, 1000
	for tries := 0; l.held.Load() || l.held.Swap(true); tries++ {
		switch {
		case tries > spins+yields: // the holder has lost its CPU
			time.Sleep(50 * time.Microsecond)
		case tries > spins:
			runtime.Gosched()
		}
	}
}
