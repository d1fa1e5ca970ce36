//go:build !linux

package match

import "time"

// Only Linux is asked what a running process uses.

func cpuTime(int) time.Duration { return 0 }

func residentBytes(int) int64 { return 0 }
