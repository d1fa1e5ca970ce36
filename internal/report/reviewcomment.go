package report

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"hexane/record"
)

// A review's part of an SGF comment starts at commentMark, and the node's
// sealProperty has its length and checksum. A later review replaces only a part
// whose seal fits, so nothing that a user wrote is lost.
const commentMark, sealProperty = "hexane review: ", "HXR"

var (
	// Earlier releases ended the part with its checksum, such as "(#3f2a)".
	sealInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(#[0-9a-f]{4}\)`) })
	// unsealed matches the sentences of release 0.1.0, which wrote no seal.
	unsealed = sync.OnceValue(func() *regexp.Regexp {
		const rate, move = `\d+\.\d%`, `(?:[a-z]\d+|pass|resign|swap-pieces|swap-sides)`
		const player = `(?:Black|White|First player|Second player)`
		const title, comparison = `\d+\. ` + player + ` ` + move, `wins ` + rate + `, where ` + move + `? wins ` + rate
		sentence := `(?:` + strings.Join([]string{
			`[a-z]+\. Black: (?:wins|loses|` + rate + `)`,
			move + ` ` + comparison,
			`(?:This move|No single move) lost the game`,
			`better, with a win rate of ` + rate,
			player + ` (?:won by resignation or forfeit|won on the board|gave up with a win rate of ` + rate + `)`,
			`The game (?:has no moves|is unfinished)`,
			`The review was stopped after move \d+`,
			`(?:Not swapping|Swapping) ` + move + ` \(worth ` + rate + `\) was (?:right|wrong|a close call)(?:, if the swap rule applied)?`,
			`The game was lost by ` + title + ` \(proven\): ` + move + ` would have won`,
			`The game was probably lost by ` + title + `: it ` + comparison,
		}, "|") + `)\.`
		return regexp.MustCompile(`^` + sentence + `(?:\n` + sentence + `)*`)
	})
)

// withoutSpace drops white space, which an editor may change.
func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func checksum(text string) string {
	return fmt.Sprintf("%04x", uint16(crc32.ChecksumIEEE([]byte(withoutSpace(text)))))
}

func seal(text string) string { return fmt.Sprintf("%d-%s", len(withoutSpace(text)), checksum(text)) }

// comment puts text in the place of an earlier review's, or else at the end of
// the node's comment.
func comment(node *record.Node, text string) {
	earlier, fresh := node.Get(sealProperty), seal(text)
	text = commentMark + text
	parts := strings.Split(node.Get("C"), commentMark)
	for i := 1; i < len(parts); i++ {
		if end := reviewLength(parts[i], earlier); end > 0 {
			parts[i], text = text+parts[i][end:], ""
		} else {
			parts[i] = commentMark + parts[i]
		}
	}
	node.Set("C", strings.TrimSpace(strings.TrimSpace(strings.Join(parts, ""))+"\n\n"+text))
	node.Set(sealProperty, fresh)
}

// reviewLength returns how much of the text after a commentMark is a review's
// own, or 0 if someone has changed it.
func reviewLength(text, sealed string) int {
	if sealed == "" {
		return releasedLength(text)
	}
	digits, _, _ := strings.Cut(sealed, "-")
	left, _ := strconv.Atoi(digits) // a damaged seal fits nothing
	end := 0
	for end < len(text) && left > 0 {
		r, size := utf8.DecodeRuneInString(text[end:])
		if end += size; !unicode.IsSpace(r) {
			left -= size
		}
	}
	if seal(text[:end]) != sealed {
		return 0
	}
	return end
}

// releasedLength is reviewLength for the comments of releases that set no property.
func releasedLength(text string) int {
	at := sealInText().FindStringIndex(text)
	if at == nil {
		return len(unsealed().FindString(text))
	}
	if "(#"+checksum(text[:at[0]])+")" != text[at[0]:at[1]] {
		return 0
	}
	return at[1]
}
