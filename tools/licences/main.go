// Command licences gathers the licences of the modules in a program, which ask to
// be passed on with it:
//
//	go run ./tools/licences OUT PACKAGE OS/ARCH...
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 4 {
		log.Fatal("usage: licences OUT PACKAGE OS/ARCH...")
	}
	var modules []string
	for _, target := range os.Args[3:] {
		system, arch, _ := strings.Cut(target, "/")
		cmd := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", os.Args[2])
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+arch), os.Stderr
		modules = slices.AppendSeq(modules, strings.Lines(string(must(cmd.Output()))))
	}
	slices.Sort(modules)
	text := []byte("The Go runtime and standard library have the same licence as the golang.org/x modules below.\n")
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)
	for _, module := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(strings.TrimSpace(module), " ")
		files := slices.DeleteFunc(must(os.ReadDir(folder)), func(e os.DirEntry) bool { return !isLicence.MatchString(e.Name()) })
		if len(files) == 0 {
			log.Fatalf("%s has no licence file", name)
		}
		for _, file := range files {
			text = fmt.Appendf(text, "\n==== %s\n\n%s", name, must(os.ReadFile(filepath.Join(folder, file.Name()))))
		}
	}
	if err := os.WriteFile(os.Args[1], text, 0o666); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
