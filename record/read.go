package record

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"hexane/internal/support/plaintext"
)

// The limits on input.
const (
	// MaxBytes bounds a file.
	MaxBytes = 64 << 20
	// MaxMoves bounds one line of play.
	MaxMoves = 2000
	// MaxItems bounds the nodes and property values of one SGF game.
	MaxItems = 200_000
	// maxNesting bounds the depth of SGF variations. It leaves room for a
	// variation at every move.
	maxNesting = MaxMoves + 2
	// maxLine bounds a line outside SGF, in bytes.
	maxLine = 1 << 20
	// maxLines bounds the lines of one list, and those skipped in a row.
	maxLines = 5 * MaxMoves
	// maxWarnings is how many of a game's warnings are spelt out.
	maxWarnings = 10
)

var (
	errTooLong  = fmt.Errorf("the game is longer than the limit of %d moves", MaxMoves)
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)
	errNoGame   = errors.New("no game found: the input is empty")
)

// Options say what a plain move list cannot. The other formats ignore them.
type Options struct {
	// Game and Size are as for [board.ParseShape]. The game is Hex if empty.
	// With no Size, a Hex board is 11 or the largest coordinate, whichever is
	// greater, and the other games have their usual size.
	Game, Size string
	// Wrapped reads the lines of a move list as one game, and Openings as a game
	// a line. Without either, lines that could be both are an error.
	Wrapped, Openings bool
	// RowsFromBottom counts the cells of each column upwards, as Abstract Play
	// does, and RowsFromTop as hexane does. They are for Atoll only. Without
	// either, a list whose last move wins only from the bottom is an error.
	RowsFromBottom, RowsFromTop bool
}

// gamesIn is [Games] for input that has been read.
func gamesIn(data []byte, options Options) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		if len(data) > MaxBytes {
			yield(nil, errTooLarge)
			return
		}
		r := reader{options: options, yield: yield}
		for p, err := range pieces(data) {
			if err != nil {
				r.emit(nil, err)
			} else {
				r.piece(p)
			}
			if r.stopped {
				return
			}
		}
		if !r.started {
			r.emit(nil, errNoGame)
		}
		if r.held != nil {
			r.held.warn(r.warnings...)
		}
		r.release()
	}
}

// reader passes on the games of one input.
type reader struct {
	options Options
	yield   func(*Game, error) bool
	// held is the latest game. It is kept back until the next, since the last
	// game also carries the warnings about the text below it.
	held *Game
	// warnings wait for the next game.
	warnings         []string
	started, stopped bool
}

func (r *reader) emit(game *Game, err error) {
	r.started = true
	if r.release(); err != nil {
		r.stopped = r.stopped || !r.yield(nil, err)
		return
	}
	game.warn(r.warnings...)
	r.held, r.warnings = game, nil
}

func (r *reader) release() {
	if r.held != nil {
		r.stopped = r.stopped || !r.yield(r.held, nil)
	}
	r.held = nil
}

// giveUp ends the input at a limit, past which even skipping would be slow.
func (r *reader) giveUp(err error) {
	r.emit(nil, fmt.Errorf("%w; the rest of the input is not read", err))
	r.stopped = true
}

// piece reads SGF games, and the links and lists around them, until the text
// ends or the syntax of a game fails.
func (r *reader) piece(p piece) {
	text := p.text
	if findTree(text) >= 0 {
		p.besideSGF, text = true, withPlainLineEnds(text)
	}
	for start := findTree(text); start >= 0 && !r.stopped; start = findTree(text) {
		r.lines(text[:start], true)
		parser := sgfParser{rest: text[start:], doubtful: p.doubtful}
		root, err := parser.game()
		if err != nil {
			r.emit(nil, err)
			return
		}
		game, err := interpret(root)
		if err == nil {
			game.warn(append(parser.warnings, p.warnings...)...)
		}
		r.emit(game, err)
		text = parser.rest
	}
	r.lines(text, p.besideSGF)
}

func withPlainLineEnds(text string) string {
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, end, "\n")
	}
	return text
}

// warn adds to a game's warnings, and stops when nobody would read on.
func (g *Game) warn(warnings ...string) {
	for _, warning := range warnings {
		if len(g.warnings) == maxWarnings {
			warning = "there are more warnings than these"
		}
		if len(g.warnings) <= maxWarnings {
			g.warnings = append(g.warnings, warning)
		}
	}
}

// parse is [Read] for input that has been read.
func parse(data []byte, options Options) (*Game, error) {
	var first *Game
	for r, err := range gamesIn(data, options) {
		if first != nil {
			first.warnings = append(first.warnings, "the input holds more than one game, and only the first is read")
			break
		}
		if err != nil {
			return nil, err
		}
		first = r
	}
	return first, nil
}

// quote makes a piece of the input short and printable for an error.
func quote(text string) string { return `"` + plaintext.Short(text, 24) + `"` }
