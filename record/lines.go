package record

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// lineReader sorts the lines outside SGF into links, lists and titles. Each
// list is a game, except that
//   - comments and Markdown's fences are skipped, and so are titles above the
//     first game or beside SGF;
//   - a line continues the game if it starts with a move number other than 1,
//     or the line before ends in a comma;
//   - lines of one move each are one game, in which only "1." starts another.
type lineReader struct {
	*reader
	layout
	besideSGF bool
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
	l := lineReader{reader: r, besideSGF: besideSGF, layout: layout{joined: true}}
	if !r.options.Wrapped {
		l.layout = layoutOf(text)
		l.joined = l.joined && !r.options.Openings
	}
	if l.looksWrapped && !r.options.Openings {
		r.note("each line is read as a game, but they look like one game: give --wrapped if they are")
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
	case line[0] == '#' || strings.HasPrefix(line, "```"):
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
	if l.list != nil && !l.table && strings.HasSuffix(l.list[len(l.list)-1], ",") {
		continues = true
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

// layout is what the lines of a text, taken together, say about each other.
type layout struct {
	// joined makes all the lines one game.
	joined bool
	// table is set for a spreadsheet's rows, whose last commas only pad them.
	table bool
	// looksWrapped is set if the lines are read as several games, but share so
	// few cells that they are more likely one.
	looksWrapped bool
}

// layoutOf looks at as many lines as one game could take. It joins them if
// none holds two moves or a set-up.
func layoutOf(text string) layout {
	const fewestMoves = 5 // below this, games that share no cell are no surprise
	var lines, games, moves, repeats int
	column, comma := true, false
	seen, widths := map[string]bool{}, map[int]bool{}
	for line := range filledLines(text) {
		if lines++; lines > maxLines || !column && moves > MaxMoves {
			break
		}
		steps, err := splitSteps([]string{line[:min(len(line), maxLine)]}, nil)
		if err != nil || len(steps) == 0 {
			continue
		}
		column = column && len(steps) == 1 && !isSetup(steps[0])
		if starts, continues := numberedAs(line); moves == 0 || !starts && !continues && !comma {
			games++
		}
		for _, step := range steps {
			if moves++; seen[step] && step != "pass" {
				repeats++
			}
			seen[step] = true
		}
		comma, widths[strings.Count(line, ",")] = strings.HasSuffix(line, ","), true
	}
	couldBeOneGame := repeats <= moves/10 // it may have a swap, or a slip
	return layout{
		joined:       column,
		table:        len(widths) == 1 && !couldBeOneGame,
		looksWrapped: !column && games > 1 && moves >= fewestMoves && couldBeOneGame,
	}
}
