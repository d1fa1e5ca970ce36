package plaintext

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/transform"
)

var errNotText = errors.New("not a text file, or one in UTF-16 with no byte-order mark, or in UTF-32: save it as UTF-8")

// Decode is [DecodeAs] for data that names no charset.
func Decode(data []byte) (string, error) {
	text, _, err := DecodeAs(data, "")
	return text, err
}

// DecodeAs returns data as UTF-8, and the standard name of the charset that it
// was in. It decides as a web browser does: by a byte-order mark, else by the
// label, else between UTF-8 and Windows-1252.
func DecodeAs(data []byte, label string) (text, name string, err error) {
	encoding, name, _ := charset.DetermineEncoding(sample(data), "text/plain; charset="+label)
	var out strings.Builder
	out.Grow(len(data))
	decoder := transform.NewWriter(&out, encoding.NewDecoder())
	if _, err := decoder.Write(data); err != nil {
		return "", name, err
	}
	if err := decoder.Close(); err != nil {
		return "", name, err
	}
	text = strings.TrimRight(strings.TrimPrefix(out.String(), "\ufeff"), "\x00\x1a") // padding, and DOS's end of file
	if strings.Count(text, "\x00") > 1+len(text)/1000 {                              // a stray one may sit in a comment
		return "", name, errNotText
	}
	return text, name, nil
}

// HasMark reports whether data starts with a byte-order mark.
func HasMark(data []byte) bool {
	_, _, certain := charset.DetermineEncoding(data[:min(len(data), 3)], "")
	return certain
}

// sample is the part of data that tells charsets apart. The library looks at
// only 1,024 bytes, less a last character, and would obey an HTML tag in them.
func sample(data []byte) []byte {
	start := max(slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })-1, 0)
	return append(bytes.ReplaceAll(data[start:min(len(data), start+1024)], []byte("<"), []byte(" ")), ' ')
}

// Knows reports whether a label names a charset that [DecodeAs] can read.
func Knows(label string) bool {
	encoding, _ := charset.Lookup(label)
	return encoding != nil
}
