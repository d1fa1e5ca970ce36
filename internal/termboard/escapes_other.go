//go:build !windows

package termboard

import "os"

func enableEscapes(*os.File) bool { return true }
