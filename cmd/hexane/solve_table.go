package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"hexane/board"
	"hexane/internal/support/atomicfile"
	"hexane/solve"
)

// tableFile keeps a solver's table on disk. With no path it does nothing.
type tableFile struct {
	path  string
	every time.Duration
	// force replaces a file that is no table.
	force bool
	// shape is nil until the file has been read.
	shape *board.Shape
	saved time.Time
}

func isTable(head []byte) bool { return bytes.HasPrefix(head, []byte("hexane table")) }

// open reads the file, if there is one, the first time that it is called. It then
// saves, so that a file which cannot be written is found before the work.
func (f *tableFile) open(solver *solve.Solver, shape *board.Shape) error {
	switch {
	case f.path == "" || f.shape == shape:
		return nil
	case f.shape != nil:
		return fmt.Errorf("--table %s: the table is for %q, not %q", f.path, f.shape, shape)
	}
	data, err := f.read()
	if data != nil {
		err = solver.Load(shape, data)
	}
	if err != nil {
		return fmt.Errorf("--table %s: %w", f.path, err)
	}
	f.shape = shape
	return f.save(solver)
}

// read returns nil if there is nothing to keep.
func (f *tableFile) read() ([]byte, error) {
	switch info, err := os.Stat(f.path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size() > solve.MaxTableBytes:
		return nil, errors.New("it is too large for a table")
	}
	data, err := os.ReadFile(f.path)
	if err != nil || len(data) == 0 || f.force && !isTable(data) {
		return nil, err
	}
	return data, nil
}

func (f *tableFile) due() bool { return f.path != "" && time.Since(f.saved) >= f.every }

func (f *tableFile) save(solver *solve.Solver) error {
	if f.path == "" {
		return nil
	}
	defer func() { f.saved = time.Now() }()
	if err := f.merge(solver); err != nil {
		return fmt.Errorf("--table %s: %w", f.path, err)
	}
	return nil
}

// merge adds to what the file holds now, under a lock, since other solvers may share it.
func (f *tableFile) merge(solver *solve.Solver) error {
	path := f.path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The lock has a file of its own, as the table's is replaced. Ctrl-C must not end the wait.
	const patience, retry = time.Minute, 20 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(path+".lock", flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return fmt.Errorf("take the lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	data, err := f.read()
	if err != nil {
		return err
	}
	if data, err = solver.Save(f.shape, data); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}
