//go:build unix

package gtp

import "golang.org/x/sys/unix"

// readerGone reports whether the other end of a pipe, socket or terminal is closed.
func readerGone(fd uintptr) bool {
	// macOS reports nothing unless an event is asked for.
	polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
	_, err := unix.Poll(polled, 0)
	return err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}
