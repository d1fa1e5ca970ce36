package precedent

import (
	"sync"
	"sync/atomic"
)

// Exchange passes proofs between the libraries of several goroutines, so that
// each can read its own without a lock. The zero value is ready for use.
type Exchange struct {
	mutex sync.Mutex
	// serial counts the proofs so far.
	serial atomic.Uint32
	// latest is by serial number. A library that falls further behind misses some.
	latest [128]proof
}

func (e *Exchange) publish(p *proof) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.latest[e.serial.Add(1)%uint32(len(e.latest))] = *p
}

// deliver hands over the proofs after a serial number, and returns the latest's.
func (e *Exchange) deliver(after uint32, take func(p *proof, serial uint32)) uint32 {
	if e.serial.Load() == after {
		return after
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	const room = uint32(len(e.latest))
	last := e.serial.Load()
	for serial := last - min(last-after, room); serial != last; {
		serial++
		take(&e.latest[serial%room], serial)
	}
	return last
}
