// Command site writes the browser board as static files, with the engine as
// WebAssembly. Run it in a checkout:
//
//	go run ./tools/site FOLDER
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/site FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "site:", err)
		os.Exit(1)
	}
}

func run(folder string) error {
	if err := checkFolder(folder); err != nil {
		return err
	}
	files, err := build()
	if err != nil {
		return err
	}
	size := 0
	// The service worker goes last: it is what tells browsers of a new version.
	for _, name := range append(files.names(), serviceWorker) {
		to := filepath.Join(folder, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, files[name], 0o666)); err != nil {
			return err
		}
		size += len(files[name])
	}
	fmt.Printf("wrote %d files, %.1f MB, to %s\n", len(files), float64(size)/1e6, folder)
	return nil
}

// checkFolder keeps the site from replacing someone's own index.html.
func checkFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, notASite := os.Stat(filepath.Join(folder, program))
	if notASite != nil && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' }) {
		return fmt.Errorf("%s holds other files: name a new or empty folder, or one that this command wrote", folder)
	}
	return nil
}

const (
	serviceWorker = "offline.js" // at the top, since it serves only what lies below it
	program       = "engine/program.bin"

	// head goes into every page. The policy is the server's, which a static host
	// would not send, with room for the worker.
	head = `<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; ` +
		`style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'">
<meta name="referrer" content="same-origin">
<meta name="hexane-engine" content="engine/transport.js">`
)

// site holds files by their paths.
type site map[string][]byte

// names lists the files but for the service worker.
func (s site) names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return name == serviceWorker })
}

func build() (site, error) {
	places, err := exec.Command("go", "env", "GOMOD", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	goMod, goRoot, _ := strings.Cut(strings.TrimSpace(string(places)), "\n")
	root, files := filepath.Dir(goMod), site{}
	if err := files.addPage(os.DirFS(filepath.Join(root, "internal/web/page"))); err != nil {
		return nil, err
	}
	scripts := filepath.Join(root, "tools/site/files")
	for name, from := range map[string]string{
		serviceWorker: scripts, "engine/transport.js": scripts, "engine/worker.js": scripts, "engine/link.js": scripts,
		"engine/wasm_exec.js": filepath.Join(goRoot, "lib/wasm"),
	} {
		if files[name], err = os.ReadFile(filepath.Join(from, path.Base(name))); err != nil {
			return nil, err
		}
	}
	if err := files.addEngine(root); err != nil {
		return nil, err
	}
	files.listInServiceWorker()
	return files, nil
}

func (s site) addPage(page fs.FS) error {
	return fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name()[0] == '.' {
			return err
		}
		content, err := fs.ReadFile(page, name)
		if path.Ext(name) == ".html" && bytes.Contains(content, []byte("<head>")) { // others are parts of pages
			charset, _, _ := strings.Cut(head, "\n")
			if !bytes.Contains(content, []byte(charset)) {
				return fmt.Errorf("%s lacks %s", name, charset)
			}
			content = bytes.Replace(content, []byte(charset), []byte(head), 1)
		}
		s[name] = content
		return err
	})
}

func (s site) addEngine(root string) error {
	scratch, err := os.MkdirTemp("", "hexane-site")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	out := filepath.Join(scratch, "out")
	for _, step := range []struct {
		name, env string
		args      []string
	}{
		{program, "GOOS=js GOARCH=wasm", []string{"build", "-trimpath", "-ldflags=-s", "-tags=wasmsimd", "-o", out, "./cmd/hexane-wasm"}},
		{"engine/kernels.bin", "", []string{"run", "-C", "tools/kernels", "./wasm", out}},
		{"licences.txt", "", []string{"run", "./tools/licences", out, "./cmd/hexane-wasm", "js/wasm"}},
	} {
		cmd := exec.Command("go", step.args...)
		cmd.Dir, cmd.Env, cmd.Stderr = root, append(os.Environ(), strings.Fields(step.env)...), os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("making %s: %w", step.name, err)
		}
		if s[step.name], err = os.ReadFile(out); err != nil {
			return err
		}
		// Named .gz, it would be unpacked on the way by some hosts and not by others.
		if path.Ext(step.name) == ".bin" {
			s[step.name] = gzipped(s[step.name])
		}
		if err := os.Remove(out); err != nil {
			return err
		}
	}
	return nil
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer takes everything
	w.Close()
	return packed.Bytes()
}

func (s site) listInServiceWorker() {
	version := sha256.New()
	for _, name := range append(s.names(), serviceWorker) {
		fmt.Fprintf(version, "%s %x\n", name, sha256.Sum256(s[name]))
	}
	list, _ := json.Marshal(s.names())
	s[serviceWorker] = fmt.Appendf(nil, "const VERSION = '%.8x';\nconst FILES = %s;\n\n%s", version.Sum(nil), list, s[serviceWorker])
}
