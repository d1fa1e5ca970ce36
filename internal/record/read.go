package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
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
	// MaxNesting bounds the depth of SGF variations. It leaves room for a
	// variation at every move.
	MaxNesting = MaxMoves + 2
)

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)
	errTooLong  = fmt.Errorf("the game is longer than the limit of %d moves", MaxMoves)
	errNoGame   = errors.New("no game found: the input is empty")
)

// Options say what a plain move list cannot. The other formats ignore them.
type Options struct {
	// Game is "hex" if empty. With no Size, a Hex board is 11 or the largest
	// coordinate, and the other games have their usual size.
	Game, Size string
	// Wrapped reads all the lines of a move list as one game.
	Wrapped bool
	// Openings reads lines of one move each as a game a line, not as one game.
	Openings bool
}

// Games yields each game in data, which may be in any format and encoding. A
// faulty game yields an error, and the games after it still follow. There is
// always at least one game or error.
func Games(data []byte, options Options) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		if len(data) > MaxBytes {
			yield(nil, errTooLarge)
			return
		}
		text, err := plaintext.Decode(data)
		switch {
		case err != nil:
			yield(nil, err)
		case strings.TrimSpace(text) == "":
			yield(nil, errNoGame)
		case findTree(text) >= 0:
			readSGF(text, yield)
		default:
			readLines(text, options, yield)
		}
	}
}

// Parse returns the first game in data. A move list is one game, however many
// lines it takes.
func Parse(data []byte, options Options) (*Record, error) {
	options.Wrapped = true
	for r, err := range Games(data, options) {
		return r, err
	}
	return nil, errNoGame
}

// ParseFile is [Parse] for a file. Its errors name the file.
func ParseFile(path string, options Options) (*Record, error) {
	var r *Record
	data, err := ReadFile(path)
	if err == nil {
		r, err = Parse(data, options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", plaintext.Short(path, 200), err)
	}
	return r, nil
}

// ReadAll reads up to [MaxBytes], and fails if there is more.
func ReadAll(in io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, errTooLarge
	}
	return data, withoutPath(err)
}

// ReadFile is [ReadAll] for a file. Its errors leave naming it to the caller.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, errTooLarge
	}
	return ReadAll(file)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// quote makes a piece of the input short and printable for an error.
func quote(text string) string { return `"` + plaintext.Short(text, 24) + `"` }
