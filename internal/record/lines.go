package record

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lineReader sorts the lines outside SGF into links, lists and titles. Each
// list is a game, except that
//   - lines that start with "#" are skipped, and so are titles above the first
//     game or beside SGF;
//   - a line continues the game if it starts with a move number other than 1,
//     or the line before ends in a comma;
//   - lines of one move each are one game, in which only "1." starts another.
type lineReader struct {
	*reader
	besideSGF, joined bool
	// list is the game so far, and title the last line skipped since.
	list  []string
	title string
	// skipped counts the lines since the last that belonged to a game.
	skipped int
}

var (
	errLongLine  = fmt.Errorf("a line is longer than the limit of %d MiB", maxLine>>20)
	errManyLines = fmt.Errorf("no game within the limit of %d lines", maxLines)
	// cellName matches a word that could be a move.
	cellName = lazyRegexp(`(?i)\b(?:[a-z]\d{1,2})+\b`)
)

func (r *reader) lines(text string, besideSGF bool) {
	if strings.TrimLeftFunc(text, isSpace) == "" {
		return
	}
	l := lineReader{reader: r, besideSGF: besideSGF, joined: r.options.Wrapped}
	if !l.joined && !r.options.Openings {
		var wrapped bool
		if l.joined, wrapped = layout(text); wrapped {
			r.note("each line is read as a game, but they look like one game: give --wrapped if they are")
		}
	}
	for line := range filledLines(text) {
		if l.read(line); r.stopped {
			return
		}
	}
	l.endList()
	if r.started || besideSGF || l.title == "" {
		return
	}
	// There was no game below the title, so it is the title that is wrong.
	if links, _ := cutLinks(l.title); links != nil {
		r.emit(links[0].read())
	} else {
		r.emit(readList([]string{l.title}, r.options))
	}
}

// note leaves a warning for the next game.
func (r *reader) note(warning string) {
	if len(r.warnings) <= maxWarnings {
		r.warnings = append(r.warnings, warning)
	}
}

// filledLines yields the lines that hold more than separators, trimmed.
func filledLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			if text = strings.TrimLeftFunc(text, isSeparator); text == "" {
				return
			}
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				end = len(text)
			}
			if !yield(strings.TrimRightFunc(text[:end], isSpace)) {
				return
			}
			text = text[end:]
		}
	}
}

func (l *lineReader) read(line string) {
	if len(line) > maxLine {
		l.endList()
		l.emit(nil, errLongLine)
		return
	}
	mayBeTitle := l.besideSGF || !l.started && l.list == nil
	links, around := cutLinks(line)
	switch {
	case slices.ContainsFunc(links, link.readable):
		l.endList()
		l.leaveOut(around)
		for _, link := range links {
			if link.readable() {
				l.emit(link.read())
			}
		}
		l.skipped = 0
	case line[0] == '#':
		l.skip()
	case links != nil && !mayBeTitle:
		l.endList()
		l.emit(links[0].read())
	case mayBeTitle && (links != nil || isTitle(line, l.besideSGF)):
		l.title = line
		l.leaveOut(around)
		l.skip()
	default:
		l.extend(line)
	}
}

func (l *lineReader) skip() {
	if l.skipped++; l.skipped > maxLines {
		l.endList()
		l.giveUp(errManyLines)
	}
}

// leaveOut warns if text that belongs to no game may hold moves.
func (l *lineReader) leaveOut(text string) {
	if len(l.warnings) <= maxWarnings && cellName().MatchString(text) {
		l.note("the text " + quote(strings.TrimSpace(text)) + " is taken for a title, not for moves")
	}
}

func (l *lineReader) extend(line string) {
	starts, continues := numberedAs(line)
	if l.list == nil || starts || !l.joined && !continues && !strings.HasSuffix(l.list[len(l.list)-1], ",") {
		l.endList()
	} else if l.title != "" { // inside a game it was no title, but a mistake
		l.list = append(l.list, l.title)
	}
	l.list, l.title, l.skipped = append(l.list, line), "", 0
	if len(l.list) > maxLines {
		_, err := readList(l.list, l.options)
		if err == nil {
			err = errTooLong
		}
		l.giveUp(err)
	}
}

func (l *lineReader) endList() {
	if l.list != nil {
		l.emit(readList(l.list, l.options))
	}
	l.list = nil
}

// numberedAs reports whether a line opens with the number of a game's first
// move, or with that of a later one.
func numberedAs(line string) (starts, continues bool) {
	number, _, ok := cutNumber(line)
	if end := leadingDigits(line); !ok && end > 0 && end < len(line) && isSeparator(rune(line[end])) {
		number, _, ok = cutNumber(line[:end] + ".")
	}
	starts = ok && number == 1 && !strings.HasPrefix(line, "1..")
	return starts, ok && !starts
}

// layout looks at as many lines as one game could take. They are a column if
// none holds two moves or a set-up. Otherwise, if they would be read as several
// games that hardly share a cell, they are most likely one game wrapped.
func layout(text string) (column, wrapped bool) {
	const fewestMoves = 5 // below this, games that share no cell are no surprise
	column = true
	var lines, games, moves, repeats int
	seen, comma := map[string]bool{}, false
	for line := range filledLines(text) {
		if lines++; lines > maxLines || !column && moves > MaxMoves {
			break
		}
		starts, continues := numberedAs(line)
		steps, err := splitSteps([]string{line[:min(len(line), maxLine)]}, nil)
		if err != nil || len(steps) == 0 {
			continue
		}
		column = column && len(steps) == 1 && !isSetup(steps[0])
		if moves == 0 || !starts && !continues && !comma {
			games++
		}
		for _, step := range steps {
			if moves++; seen[step] && step != "pass" {
				repeats++
			}
			seen[step] = true
		}
		comma = strings.HasSuffix(line, ",")
	}
	return column, !column && games > 1 && moves >= fewestMoves && repeats <= moves/10
}

// isTitle tells words from a list with a mistake in it, which must be reported.
// Beside SGF, where all kinds of text are usual, a list must also have a move.
func isTitle(line string, besideSGF bool) bool {
	if steps, err := splitSteps([]string{line}, nil); err == nil {
		return besideSGF && len(steps) == 0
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
	if besideSGF {
		return words >= moves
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
