package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hexane/board"
)

// moveWords are the moves that are not cells, each before its prefixes.
var moveWords = []string{"swap-pieces", "swap-sides", "swap", "pass", "resign", "forfeit"}

// moveMarks are what annotators put after a move.
const moveMarks = "!?"

func isSeparator(r rune) bool { return isSpace(r) || r == ',' || r == ';' || r == '"' || r == '\'' }

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// cutNumber cuts a move number such as "12." or "12)" off the front.
func cutNumber(text string) (number int, rest string, ok bool) {
	n := leadingDigits(text)
	if n == 0 || n > 4 || n == len(text) || !strings.Contains(".):", text[n:n+1]) {
		return 0, text, false
	}
	rest = strings.TrimLeft(text[n+1:], ".")
	number, _ = strconv.Atoi(text[:n])
	return number, rest, leadingDigits(rest) == 0 // a date is no move number
}

// cutMove cuts a lower-case move off the front, or returns "".
func cutMove(text string) (move, rest string) {
	for _, word := range moveWords {
		if rest, ok := strings.CutPrefix(text, word); ok {
			return word, rest
		}
	}
	if len(text) < 2 || !isLetter(text[0]) || !isDigit(text[1]) {
		return "", text
	}
	end := 1 + leadingDigits(text[1:])
	return text[:end], text[end:]
}

func unknownMove(before int, text string) error {
	return fmt.Errorf("move %d: unknown move %s: want a cell such as a1, swap, pass or resign", before+1, quote(text))
}

// numbering is one way in which people number moves.
type numbering struct {
	// movesEach is 2 where one number stands for a move and its reply.
	movesEach int
	skipsSwap bool
}

// numberings holds the ways that fit all the numbers of a list so far.
type numberings []numbering

func allNumberings() *numberings { return &numberings{{1, false}, {2, false}, {1, true}, {2, true}} }

// check takes the number that stands after some moves. It is for a reply if
// written as in "3... f6".
func (all *numberings) check(number, moves int, swapped, reply bool) error {
	due := func(n numbering) (number int, startsTurn bool) {
		counted := moves
		if n.skipsSwap && swapped {
			counted--
		}
		return counted/n.movesEach + 1, counted%n.movesEach == 0
	}
	usual, whole := due((*all)[0])
	*all = slices.DeleteFunc(*all, func(n numbering) bool {
		want, startsTurn := due(n)
		return number != want || !startsTurn && !reply
	})
	switch {
	case len(*all) > 0:
		return nil
	case number > usual || !whole:
		return fmt.Errorf("move %d is missing: the list goes on at number %d", moves+1, number)
	}
	return fmt.Errorf("move %d: the number %d is out of order: want %d", moves+1, number, usual)
}

// listScanner cuts a move list into steps.
type listScanner struct {
	steps   []string
	moves   int
	swapped bool
	// numbers is nil if they are not to be checked.
	numbers *numberings
	// bare is set if the list opened with a number that has no dot.
	bare bool
	// colour and bareNumber stand before a move that has yet to come.
	colour, bareNumber string
}

// splitSteps returns the steps in a list, in lower case, without its move
// numbers and marks.
func splitSteps(lines []string, numbers *numberings) ([]string, error) {
	s := listScanner{numbers: numbers}
	for _, line := range lines {
		line = strings.Map(func(r rune) rune {
			if isInvisible(r) {
				return -1
			}
			return r
		}, strings.ToLower(line))
		for field := range strings.FieldsFuncSeq(line, isSeparator) {
			if err := s.field(field); err != nil {
				return nil, err
			}
		}
	}
	if waiting := s.colour + s.bareNumber; waiting != "" {
		return nil, unknownMove(s.moves, waiting)
	}
	return s.steps, nil
}

func (s *listScanner) field(field string) error {
	number, rest, numbered := cutNumber(field)
	if leadingDigits(field) == len(field) && s.colour == "" && (s.bare || s.moves == 0) {
		number, rest, numbered = cutNumber(field + ".")
		s.bare, s.bareNumber = true, field
	}
	if !numbered {
		return s.word(field)
	}
	if s.numbers != nil {
		if err := s.numbers.check(number, s.moves, s.swapped, strings.Contains(field, "..")); err != nil {
			return err
		}
	}
	return s.word(rest)
}

// word reads a colour, a step of set-up, or moves with nothing between them.
func (s *listScanner) word(word string) error {
	if isSetup(word) && s.colour == "" {
		return s.add(word)
	}
	text := word
	label, rest, _ := strings.Cut(word, ":")
	if c, err := board.ParseColour(label); err == nil && s.colour == "" {
		s.colour, text = stepLetters[c], rest
	}
	for before := s.moves; ; {
		if s.moves > 0 {
			text = strings.TrimLeft(text, moveMarks)
		}
		if text == "" {
			return nil
		}
		move, rest := cutMove(text)
		if move == "" && s.moves > before+1 { // the end of a run of moves
			return unknownMove(s.moves, text)
		} else if move == "" {
			return unknownMove(before, word)
		}
		s.moves, s.swapped = s.moves+1, s.swapped || strings.HasPrefix(move, "swap")
		if s.colour != "" {
			move = s.colour + ":" + move
		}
		if err := s.add(move); err != nil {
			return err
		}
		text = rest
	}
}

func (s *listScanner) add(step string) error {
	if s.moves > MaxMoves || len(s.steps)-s.moves >= MaxMoves {
		return errTooLong
	}
	// As in SGF, a player who moves again after a plain swap has swapped sides.
	if last := len(s.steps) - 1; last >= 0 && s.steps[last] == s.colour+":swap" {
		s.steps[last] += "-sides"
	}
	s.steps, s.colour, s.bareNumber = append(s.steps, step), "", ""
	return nil
}
