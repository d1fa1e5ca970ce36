package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"hexane/internal/support/plaintext"
)

// Read returns the first game in the input, with a warning if there are more.
func Read(in io.Reader, options Options) (*Game, error) {
	data, err := readAll(in)
	if err != nil {
		return nil, err
	}
	return parse(data, options)
}

// ReadFile is [Read] for a file. Its errors name the file.
func ReadFile(path string, options Options) (*Game, error) {
	var game *Game
	data, err := readFile(path)
	if err == nil {
		game, err = parse(data, options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", plaintext.Short(path, 200), err)
	}
	return game, nil
}

// Games reads the whole input, which may mix formats and charsets, and yields
// each game in it. A faulty game yields an error, and the games after it still
// follow. There is always at least one game or error.
func Games(in io.Reader, options Options) iter.Seq2[*Game, error] {
	return gamesFrom(func() ([]byte, error) { return readAll(in) }, options)
}

// GamesInFile is [Games] for a file. Its errors leave naming it to the caller.
func GamesInFile(path string, options Options) iter.Seq2[*Game, error] {
	return gamesFrom(func() ([]byte, error) { return readFile(path) }, options)
}

func gamesFrom(read func() ([]byte, error), options Options) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		data, err := read()
		if err != nil {
			yield(nil, err)
			return
		}
		gamesIn(data, options)(yield)
	}
}

// readAll reads up to [MaxBytes], and fails if there is more.
func readAll(in io.Reader) ([]byte, error) {
	const usual = 1 << 20
	data, err := io.ReadAll(io.LimitReader(in, usual))
	if len(data) == usual && err == nil {
		// Growing by steps would take twice the memory, and untouched room takes none.
		large := bytes.NewBuffer(append(make([]byte, 0, MaxBytes+1+bytes.MinRead), data...))
		_, err = large.ReadFrom(io.LimitReader(in, MaxBytes+1-usual))
		data = large.Bytes()
	}
	if len(data) > MaxBytes {
		return nil, errTooLarge
	}
	return data, withoutPath(err)
}

// readFile is [readAll] for a file. Its errors leave naming it to the caller.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, errTooLarge
	}
	return readAll(file)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
