package record

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"hexane/board"
)

// moveWords are the moves that are not cells, each before its prefixes.
var moveWords = []string{"swap-pieces", "swap-sides", "swap", "pass", "resign", "forfeit"}

// readLines reads links and move lists. Each line is a game, except that
//   - titles above the first game, and lines that start with "#", are skipped;
//   - a line continues the game if it starts with a move number other than 1,
//     or the line before ends in a comma;
//   - lines of one move each are one game.
func readLines(text string, options Options, yield func(*Record, error) bool) {
	var (
		game, title []string
		started     bool
	)
	joined := options.Wrapped || !options.Openings && isColumn(text)
	flush := func() bool {
		lines := game
		game = nil
		return lines == nil || yield(readList(strings.Join(lines, " "), options))
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		link, isLink := findLink(line)
		switch {
		case isLink && (link.readable() || started):
			if started = true; !flush() || !yield(link.read()) {
				return
			}
		case isBlank(line):
		case !started && (isLink || isTitle(line)):
			title = []string{line}
		default:
			continues := game != nil && (joined || startsMidGame(line) || strings.HasSuffix(game[len(game)-1], ","))
			if started = true; !continues && !flush() {
				return
			}
			game = append(game, line)
		}
	}
	if started {
		flush()
		return
	}
	// There was no game below the title, so it is the title that is wrong.
	if title == nil {
		yield(nil, errNoGame)
	} else if link, isLink := findLink(title[0]); isLink {
		yield(link.read())
	} else {
		yield(readList(title[0], options))
	}
}

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'`, r) }

func isBlank(line string) bool {
	return strings.HasPrefix(line, "#") || strings.TrimFunc(line, isSeparator) == ""
}

// isColumn reports whether no line holds two moves.
func isColumn(text string) bool {
	for line := range strings.Lines(text) {
		if moves, err := splitMoves(line); err == nil && len(moves) > 1 {
			return false
		}
	}
	return true
}

// isTitle tells words from a list with a mistake in it, which must be reported.
func isTitle(line string) bool {
	if _, _, numbered := cutNumber(line); numbered {
		return false
	}
	words, moves := 0, 0
	for field := range strings.FieldsFuncSeq(strings.ToLower(line), isSeparator) {
		move, rest := cutMove(field)
		second, _ := cutMove(rest)
		mistyped := len(field) <= 4 && isLetter(field[0]) && isDigit(field[len(field)-1])
		switch {
		case move != "" && (rest == "" || second != ""), mistyped:
			if words == 0 {
				return false
			}
			moves++
		case isDigit(field[0]) && len(field) <= 3:
		default:
			words++
		}
	}
	return words > moves
}

func startsMidGame(line string) bool {
	number, _, numbered := cutNumber(line)
	return numbered && number > 1
}

func leadingDigits(text string) int {
	return len(text) - len(strings.TrimLeft(text, "0123456789"))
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

// splitMoves returns the moves in a list, without its move numbers.
func splitMoves(text string) ([]string, error) {
	var moves []string
	bareNumber := ""
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		if _, rest, ok := cutNumber(field); ok {
			field = rest
		} else if field == strconv.Itoa(len(moves)+1) && (len(moves) == 0 || bareNumber != "") {
			bareNumber = field
			continue
		}
		for field != "" {
			move, rest := cutMove(field)
			if move == "" {
				return nil, unknownMove(len(moves), field)
			}
			if len(moves) == MaxMoves {
				return nil, errTooLong
			}
			moves, field = append(moves, move), rest
		}
	}
	if len(moves) == 0 || bareNumber == strconv.Itoa(len(moves)+1) {
		return nil, unknownMove(len(moves), cmp.Or(bareNumber, text))
	}
	return moves, nil
}

func readList(text string, options Options) (*Record, error) {
	moves, err := splitMoves(text)
	if err != nil {
		return nil, err
	}
	shape, err := board.ParseShape(cmp.Or(options.Game, "hex"), options.Size)
	if err != nil {
		return nil, err
	}
	if options.Size == "" && shape.Rhombus() == shape {
		shape = boardFor(shape, moves)
	}
	b := newBuilder(shape)
	b.record.SizeAssumed = options.Size == ""
	for _, move := range moves {
		if err := b.play(b.pos.ToPlay(), move); err != nil {
			return nil, err
		}
	}
	return b.record, nil
}

// boardFor grows a square board until it holds every move that any board can.
func boardFor(usual *board.Shape, moves []string) *board.Shape {
	size, _ := usual.Grid()
	for _, move := range moves {
		if row, err := strconv.Atoi(move[1:]); err == nil {
			size = max(size, min(row, board.MaxSize), int(move[0]-'a')+1)
		}
	}
	shape, _ := board.ParseShape(usual.Game(), strconv.Itoa(size))
	return shape
}

// builder grows a record's main line from lower-case moves.
type builder struct {
	record *Record
	last   *Node
	pos    board.Position
}

func newBuilder(shape *board.Shape) *builder {
	r := New(shape)
	return &builder{r, r.Root, board.New(shape)}
}

func (b *builder) play(c board.Colour, text string) error {
	if b.pos.Moves() == MaxMoves {
		return errTooLong
	}
	move, err := ParseMove(b.pos.Shape(), text)
	if err != nil {
		return moveError(&b.pos, err)
	}
	b.last = b.last.Add(c, move)
	b.last.Forfeit = text == "forfeit"
	return b.last.Apply(&b.pos)
}
