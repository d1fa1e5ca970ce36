package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"hexane/board"
	"hexane/internal/support/atomicfile"
	"hexane/solve"
)

// tableFile keeps a solver's table on disk. With no path it does nothing.
type tableFile struct {
	path  string
	every time.Duration
	// shape is nil until the file has been read.
	shape *board.Shape
	saved time.Time
}

// open reads the file, if there is one, the first time that it is called. It then
// saves, so that a file which cannot be written is found before the work.
func (f *tableFile) open(solver *solve.Solver, shape *board.Shape) error {
	switch {
	case f.path == "" || f.shape == shape:
		return nil
	case f.shape != nil:
		return fmt.Errorf("--table %s: the table is for %q, not %q", f.path, f.shape, shape)
	}
	data, err := readTable(f.path)
	if err == nil {
		err = solver.Load(shape, data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--table %s: %w", f.path, err)
	}
	f.shape = shape
	return f.save(solver)
}

func readTable(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, solve.MaxTableBytes+1))
}

func (f *tableFile) due() bool { return f.path != "" && time.Since(f.saved) >= f.every }

func (f *tableFile) save(solver *solve.Solver) error {
	if f.path == "" {
		return nil
	}
	defer func() { f.saved = time.Now() }()
	return atomicfile.Write(f.path, solver.Save(f.shape))
}
