package gtp

import (
	"context"
	"syscall"
	"time"
)

const watchInterval = 250 * time.Millisecond

// watchClient ends the session once nobody can read its output. A search that
// writes nothing would never find that out, and the end of input does not show
// it: a script closes its input and still waits for the replies.
func (s *session) watchClient(ctx context.Context) {
	file, ok := s.out.(syscall.Conn)
	if !ok {
		return
	}
	raw, err := file.SyscallConn()
	for gone := false; err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchInterval):
		}
		if err = raw.Control(func(fd uintptr) { gone = readerGone(fd) }); gone {
			s.clientGone.Store(true)
			s.fail(nil)
			return
		}
	}
}
