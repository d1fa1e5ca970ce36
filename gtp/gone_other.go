//go:build !unix && !windows

package gtp

// readerGone cannot tell on this system, where the next write shows it.
func readerGone(uintptr) bool { return false }
