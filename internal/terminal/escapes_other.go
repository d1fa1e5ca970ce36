//go:build !windows

package terminal

import "os"

func enableEscapes(*os.File) bool { return true }
