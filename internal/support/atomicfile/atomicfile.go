// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// Write replaces the file at path with data. On an error, or after a crash,
// the file is as it was. It follows a symbolic link and keeps the permissions
// of the file that it replaces. A device or a pipe is simply written to.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // the temporary file's name would only confuse
		}
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// temporaryName matches the names that write gives its temporary files.
var temporaryName = regexp.MustCompile(`^\.hexane-[A-Z2-7]{12}\.tmp$`)

// RemoveLeftovers deletes the temporary files that a killed [Write] has left in
// a folder. Call it only while nobody else writes there.
func RemoveLeftovers(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if temporaryName.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // one that stays does no harm
		}
	}
}

func write(path string, data []byte) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if exists && old.Mode().Perm()&0o222 == 0 {
		return fs.ErrPermission
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// os.CreateTemp would ignore the umask.
	name := filepath.Join(filepath.Dir(path), ".hexane-"+rand.Text()[:12]+".tmp")
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	defer temp.Close()
	if exists {
		_ = temp.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return os.Rename(name, path)
}
