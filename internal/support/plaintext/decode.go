package plaintext

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/transform"
)

var errNotText = errors.New("not a text file, or one in UTF-16 with no byte-order mark, or in UTF-32: save it as UTF-8")

// unlabelled is the charset by whether data is valid UTF-8. Left to itself the
// library would judge by the first 1,024 bytes, and garble a later comment.
var unlabelled = map[bool]string{true: "utf-8", false: "windows-1252"}

// Decode is [DecodeAs] for data that names no charset.
func Decode(data []byte) (string, error) { return DecodeAs(data, "") }

// DecodeAs returns data as UTF-8. It goes by a byte-order mark, else by the
// label, else the data is UTF-8 if it is valid as that, and otherwise Windows-1252.
func DecodeAs(data []byte, label string) (string, error) {
	if !Knows(label) {
		label = unlabelled[utf8.Valid(data)]
	}
	encoding, _, _ := charset.DetermineEncoding(data, "text/plain; charset="+label)
	var out strings.Builder
	out.Grow(len(data))
	decoder := transform.NewWriter(&out, encoding.NewDecoder())
	if _, err := decoder.Write(data); err != nil {
		return "", err
	}
	if err := decoder.Close(); err != nil {
		return "", err
	}
	text := strings.TrimRight(strings.TrimPrefix(out.String(), "\ufeff"), "\x00\x1a") // padding, and DOS's end of file
	if strings.Count(text, "\x00") > 1+len(text)/1000 {                               // a stray one may sit in a comment
		return "", errNotText
	}
	return text, nil
}

// HasMark reports whether data starts with a byte-order mark.
func HasMark(data []byte) bool {
	_, _, certain := charset.DetermineEncoding(data[:min(len(data), 3)], "")
	return certain
}

// Knows reports whether a label names a charset that [DecodeAs] can read.
func Knows(label string) bool {
	encoding, _ := charset.Lookup(label)
	return encoding != nil
}
