// Package plaintext reads text as people save it, and makes it safe to show.
package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes text safe for one line of a terminal or a page: white space
// becomes a space, and control characters become U+FFFD.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == 0xfffe, r == 0xffff:
			return utf8.RuneError
		}
		return r
	}, text)
}

// Lines is [Line] that keeps line ends and tabs.
func Lines(text string) string {
	var out strings.Builder
	for {
		i := strings.IndexAny(text, "\n\t")
		if i < 0 {
			return out.String() + Line(text)
		}
		out.WriteString(Line(text[:i]))
		out.WriteByte(text[i])
		text = text[i+1:]
	}
}

// Short is [Line] cut to at most width characters.
func Short(text string, width int) string {
	count, cut := 0, 0
	for i := range text {
		if count == width-1 {
			cut = i
		}
		if count++; count > width {
			return Line(text[:cut]) + "…"
		}
	}
	return Line(text)
}
