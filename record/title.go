package record

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isTitle tells words above a list from a list with a mistake in it, which must
// be reported.
func isTitle(line string) bool {
	if _, err := splitSteps([]string{line}, nil); err == nil {
		return false
	}
	words, moves, opensWithMove := 0, 0, false
	for field := range strings.FieldsFuncSeq(strings.ToLower(line), isSeparator) {
		field = strings.TrimLeftFunc(field, unicode.IsPunct)
		if _, rest, ok := cutNumber(field); ok {
			field = rest
		}
		switch {
		case resemblesMove(field):
			opensWithMove = opensWithMove || words == 0
			moves++
		case letters(field) > 2:
			words++
		}
	}
	if _, _, numbered := cutNumber(line); numbered || opensWithMove {
		return false
	}
	// What is no longer than a cell's name, such as "3a" or "as", is a slip.
	isSlip := utf8.RuneCountInString(line) <= 3 && letters(line) <= 2 && strings.ContainsFunc(line, isAlphanumeric)
	return words > moves || moves == 0 && !isSlip
}

// resemblesMove reports whether a lower-case word is a move, or one mistyped.
func resemblesMove(word string) bool {
	if word == "" || !isLetter(word[0]) {
		return false
	}
	move, rest := cutMove(word)
	return move != "" && (rest == "" || isDigit(move[1]) || !isLetter(rest[0])) ||
		isSetup(word) || len(word) <= 4 && isDigit(word[len(word)-1])
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// letters weighs a word by the bytes of its letters, since in Chinese two
// characters make a word.
func letters(text string) (weight int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			weight += max(utf8.RuneLen(r)-1, 1)
		}
	}
	return weight
}
