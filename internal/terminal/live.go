package terminal

import (
	"fmt"
	"io"
	"strings"
)

// Frame is a block of text that is redrawn in place on a Live screen.
type Frame struct {
	Out    io.Writer
	Screen Screen
	height int
}

// Update replaces the block. Text too tall for the screen loses its top, since
// the cursor could not get back there, and text too wide is cut.
func (f *Frame) Update(text string) {
	if !f.Screen.Live {
		return
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	lines = lines[max(0, len(lines)-max(f.Screen.Rows-1, 1)):]
	const noWrap, wrap, clearLine, clearBelow = "\x1b[?7l", "\x1b[?7h", "\x1b[K", "\x1b[J"
	fmt.Fprint(f.Out, f.rewind()+noWrap+strings.Join(lines, clearLine+"\n")+clearLine+"\n"+clearBelow+wrap)
	f.height = len(lines)
}

// Finish replaces the block for good, on any screen.
func (f *Frame) Finish(text string) error {
	if f.height > 0 {
		text = f.rewind() + "\x1b[J" + text
	}
	f.height = 0
	_, err := io.WriteString(f.Out, text)
	return err
}

func (f *Frame) rewind() string {
	if f.height == 0 {
		return ""
	}
	return fmt.Sprintf("\r\x1b[%dA", f.height)
}
