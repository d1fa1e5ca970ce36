package record

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"hexane/internal/support/plaintext"
)

// charsetProperty matches CA in undecoded bytes, where a parser could not find
// it: in Shift_JIS, GBK and Big5 a character's second byte may be "\" or "]".
var charsetProperty = lazyRegexp(`[;\]]\s*(?i:CA)\s*\[([\w\s.:-]{1,40})\]`)

// piece is the text from one SGF root to the next, or that above the first.
// Cutting there lets each game have its own charset, and keeps a truncated game
// from swallowing the next one.
type piece struct {
	text      string
	besideSGF bool
	// doubtful is set unless the text is sure to be what its author wrote.
	doubtful bool
	warnings []string
}

func pieces(data []byte) iter.Seq2[piece, error] {
	return func(yield func(piece, error) bool) {
		if !plaintext.HasMark(data) {
			for part := range cutAtRoots(data) {
				p, err := decode(part)
				if p.besideSGF = len(part) < len(data); !yield(p, err) {
					return
				}
			}
			return
		}
		text, err := plaintext.Decode(data) // the mark overrules CA
		if err != nil {
			yield(piece{}, err)
			return
		}
		for part := range cutAtRoots(text) {
			if !yield(piece{text: part, besideSGF: len(part) < len(text), doubtful: hasBadBytes(part)}, nil) {
				return
			}
		}
	}
}

func cutAtRoots[Text string | []byte](text Text) iter.Seq[Text] {
	return func(yield func(Text) bool) {
		for len(text) > 0 {
			end := 1 + findRoot(text[1:])
			if end == 0 {
				end = len(text)
			}
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
}

func decode(data []byte) (p piece, err error) {
	const longestRoot = 64 << 10
	label := ""
	if found := charsetProperty().FindSubmatch(data[:min(len(data), longestRoot)]); found != nil {
		label = token(string(found[1]))
	}
	p.text, err = plaintext.DecodeAs(data, label)
	if label != "" && findTree(p.text) < 0 { // as CA[UTF-16] cannot be true of bytes in which it was legible
		return p, fmt.Errorf("CA is %s, but the file is not saved in that charset", quote(label))
	}
	p.doubtful = p.text != string(data)
	if label != "" && p.doubtful && (!plaintext.Knows(label) || hasBadBytes(p.text)) {
		p.warnings = []string{fmt.Sprintf("the text cannot be read as %s, which CA names, so names and comments may be garbled", quote(label))}
	}
	return p, err
}

func hasBadBytes(decoded string) bool { return strings.ContainsRune(decoded, utf8.RuneError) }
