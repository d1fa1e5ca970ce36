package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestWriteReplacesWholeAndKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if os.WriteFile(file, []byte("old"), 0o600) != nil || os.Symlink(file, link) != nil {
		t.Fatal("set-up failed")
	}
	reader, _ := os.Open(file)
	defer reader.Close()
	if err := Write(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	old := make([]byte, 3)
	_, _ = reader.Read(old)
	now, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	entries, _ := os.ReadDir(dir)
	if string(old) != "old" || string(now) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("an open reader saw %q, the file holds %q with mode %v, among %v", old, now, info.Mode(), entries)
	}
}

func TestErrorsNameTheFile(t *testing.T) {
	dir := t.TempDir()
	locked := filepath.Join(dir, "locked")
	if err := os.WriteFile(locked, nil, 0o444); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir, locked, filepath.Join(dir, "missing", "file")} {
		if err := Write(path, []byte("x")); err == nil || !strings.HasPrefix(err.Error(), "write "+path+": ") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
