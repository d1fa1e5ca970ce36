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
	// label is the CA that was found in the bytes, and charset what they were
	// read as. Both are empty after a byte-order mark, which overrules CA.
	label, charset string
	// isUTF8 reports whether the bytes are valid UTF-8, whatever they were read as.
	isUTF8 bool
	// doubtful is set unless the text is sure to be what its author wrote.
	doubtful bool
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
		text, charset, err := plaintext.DecodeAs(data, "")
		if err != nil {
			yield(piece{}, err)
			return
		}
		doubtful := charset == "utf-8" && !utf8.Valid(data)
		for part := range cutAtRoots(text) {
			if !yield(piece{text: part, besideSGF: len(part) < len(text), doubtful: doubtful}, nil) {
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
	if found := charsetProperty().FindSubmatch(data[:min(len(data), longestRoot)]); found != nil {
		p.label = token(string(found[1]))
	}
	p.text, p.charset, err = plaintext.DecodeAs(data, p.label)
	if p.label != "" && findTree(p.text) < 0 { // CA[UTF-16] cannot be true of bytes in which it was legible
		p.text, p.charset, err = plaintext.DecodeAs(data, "")
	}
	p.isUTF8 = utf8.Valid(data)
	p.doubtful = !p.isUTF8 || p.charset != "utf-8"
	return p, err
}

// warning says why a game's names and comments may be garbled, or is "".
func (p piece) warning(root *Node) string {
	const garbled = ", so names and comments may be garbled"
	if p.charset == "" || !p.doubtful || !hasText(root, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return ""
	}
	switch stated := token(root.Get("CA")); {
	case stated != p.label || stated != "" && !plaintext.Knows(stated):
		return fmt.Sprintf("CA is %s, and the text is read as %s", quote(stated), p.charset) + garbled
	case p.isUTF8 && p.charset != "iso-2022-jp": // which uses only ASCII's bytes
		return fmt.Sprintf("CA is %s, but the file seems to be saved in UTF-8", quote(stated)) + garbled
	case hasText(root, func(r rune) bool { return r == utf8.RuneError }):
		return "some bytes are not valid in " + p.charset + garbled
	}
	return ""
}

// hasText reports whether any value from a node on has a certain character.
func hasText(n *Node, wanted func(rune) bool) bool {
	for nodes := []*Node{n}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
		for _, p := range nodes[0].Properties {
			if strings.ContainsFunc(strings.Join(p.Values, ""), wanted) {
				return true
			}
		}
	}
	return false
}
