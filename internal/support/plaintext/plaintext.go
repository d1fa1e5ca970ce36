// Package plaintext reads text as people save it, and makes it safe to show.
package plaintext

import (
	"bytes"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode returns data as UTF-8 with "\n" line ends and no byte-order marks.
// It reads UTF-8, UTF-16, UTF-32 and, failing those, Windows-1252.
func Decode(data []byte) (string, error) {
	if from := detect(data); from != nil {
		var err error
		if data, err = from.NewDecoder().Bytes(data); err != nil {
			return "", err
		}
	}
	text := strings.TrimRight(string(data), "\x00\x1a") // padding, and DOS's end of file
	if strings.Count(text, "\x00") > 1+len(text)/1000 { // a stray one may sit in a comment
		return "", errors.New("not a text file")
	}
	for _, swap := range [][2]string{{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\ufeff", ""}, {"\u200b", ""}} {
		text = strings.ReplaceAll(text, swap[0], swap[1])
	}
	return text, nil
}

// detect returns nil for UTF-8.
func detect(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	wide := len(data) >= 2 && len(data)%2 == 0
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), wide && data[0] != 0 && data[1] == 0:
		return utf.UTF16(utf.LittleEndian, utf.UseBOM)
	case starts("\xfe\xff"), wide && data[0] == 0 && data[1] != 0:
		return utf.UTF16(utf.BigEndian, utf.UseBOM)
	case utf8.Valid(data), starts("\ufeff"):
		return nil
	}
	return charmap.Windows1252
}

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
