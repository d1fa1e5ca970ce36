package gtp

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// readerGone reports whether the other end of a pipe is closed.
func readerGone(fd uintptr) bool {
	const filePipeLocalInformation, filePipeClosingState = 24, 4
	var info struct { // FILE_PIPE_LOCAL_INFORMATION
		_     [8]uint32
		state uint32
		_     uint32
	}
	err := windows.NtQueryInformationFile(windows.Handle(fd), new(windows.IO_STATUS_BLOCK),
		(*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), filePipeLocalInformation)
	return err == nil && info.state == filePipeClosingState
}
