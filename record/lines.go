package record

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// lineReader reads the links and move lists outside SGF. Unless the options say
// otherwise, each line of moves is a game, except that
//   - a line that starts with a move number other than 1 continues the game;
//   - lines of one move each are one game, in which only "1." starts another;
//   - other lines that would also make one legal game are an error, unless a
//     later one opens as only a game does, with "1." or with set-up.
type lineReader struct {
	*reader
	besideSGF bool
	// joined is set if only "1." starts another game, and ambiguous if nothing
	// tells whether that is so.
	joined, ambiguous bool
	// name is set if the one word of moves beside SGF is a player's, such as R2D2.
	name bool
	// list is the game so far, and title the last line skipped since.
	list  []string
	title string
	// skipped counts the lines since the last that belonged to a game.
	skipped int
}

var (
	errLongLine   = fmt.Errorf("a line is longer than the limit of %d MiB", maxLine>>20)
	errManyLines  = fmt.Errorf("no game within the limit of %d lines", maxLines)
	errWhichLines = errors.New("the lines of moves could be one game or a game each: " +
		`give --wrapped or --game-per-line, or put each game on one line that starts with "1."`)
	// cellName matches a word that could be a move.
	cellName = lazyRegexp(`(?i)\b(?:[a-z]\d{1,2})+\b`)
)

func (r *reader) lines(text string, besideSGF bool) {
	l := lineReader{reader: r, besideSGF: besideSGF}
	l.survey(text)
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

// lineKind is what a line holds.
type lineKind int

const (
	movesLine lineKind = iota
	linksLine
	commentLine
	titleLine
)

// kindOf sorts a line. A title stands above the first game, or anywhere beside
// SGF, where all kinds of text are usual.
func (l *lineReader) kindOf(line string, links []link, first bool) lineKind {
	switch {
	case slices.ContainsFunc(links, link.readable):
		return linksLine
	case line[0] == '#' || strings.HasPrefix(line, "```"):
		return commentLine
	case l.besideSGF:
		if steps, _ := splitSteps([]string{line}, nil); len(steps) == 0 || l.name {
			return titleLine
		}
	case first && (links != nil || isTitle(line)):
		return titleLine
	case links != nil:
		return linksLine
	}
	return movesLine
}

// survey settles what the lines of moves are, from as many as one game could take.
func (l *lineReader) survey(text string) {
	var lists []string
	first, count, moves, column := !l.started, 0, 0, true
	for line := range filledLines(text) {
		if count++; count > maxLines || len(line) > maxLine || !column && moves > MaxMoves {
			break
		}
		links, _ := cutLinks(line)
		kind := l.kindOf(line, links, first)
		if first = first && kind != movesLine && kind != linksLine; kind == movesLine {
			steps, _ := splitSteps([]string{line}, nil)
			column = column && (len(steps) == 0 || len(steps) == 1 && !isSetup(steps[0]))
			lists, moves = append(lists, line), moves+len(steps)
		}
	}
	l.name = l.besideSGF && len(lists) == 1 && len(strings.FieldsFunc(lists[0], isSeparator)) == 1
	l.joined = !l.options.Openings && (l.options.Wrapped || column)
	if l.joined || l.options.Openings || len(lists) < 2 {
		return
	}
	unnumbered := false
	for _, line := range lists[1:] {
		starts, continues := numberedAs(line)
		if starts || isSetup(strings.ToLower(line)) {
			return
		}
		unnumbered = unnumbered || !continues
	}
	if unnumbered {
		_, err := readList(lists, l.options)
		l.ambiguous = err == nil || errors.Is(err, errWhichRows)
		l.joined = l.ambiguous // so that they make one error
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
	links, around := cutLinks(line)
	switch l.kindOf(line, links, !l.started && l.list == nil) {
	case linksLine:
		l.endList()
		l.readLinks(links, around)
	case commentLine:
		l.skip()
	case titleLine:
		l.title = line
		l.leaveOut(around)
		l.skip()
	case movesLine:
		l.extend(line)
	}
}

// readLinks reads the links that hold moves, or says why the first does not.
func (l *lineReader) readLinks(links []link, around string) {
	if slices.ContainsFunc(links, link.readable) {
		l.leaveOut(around)
		links = slices.DeleteFunc(links, func(k link) bool { return !k.readable() })
	} else {
		links = links[:1]
	}
	for _, link := range links {
		l.emit(link.read())
	}
	l.skipped = 0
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
		l.warnings = append(l.warnings, "the text "+quote(strings.TrimFunc(text, isSeparator))+" is taken for a title, not for moves")
	}
}

func (l *lineReader) extend(line string) {
	starts, continues := numberedAs(line)
	if l.options.Openings && continues { // the number is the line's, not a move's
		line, continues = strings.TrimLeft(line[leadingDigits(line):], ".):"), false
	}
	if l.list == nil || starts || !l.joined && !continues {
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
	switch {
	case l.list == nil:
	case l.ambiguous:
		l.emit(nil, errWhichLines)
	default:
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
