package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// importLayers runs from the bottom up. No package may reach one in a higher layer,
// directly or by way of a package that is not listed.
var importLayers = [][]string{
	{"board"},
	{"internal/knowledge/vc", "internal/knowledge/inferior"},
	{"internal/dfpn", "internal/nn"},
	{"internal/mcts/uct", "internal/mcts/puct"},
	{"search"},
	{"internal/game"},
	{"internal/analysis"},
	{"gtp", "internal/ui/web"},
	{"cmd/hexane"},
}

// importGraph is what the non-test files of each folder import and whether they print.
type importGraph struct {
	imports map[string][]string
	prints  map[string]bool
}

func readImportGraph(t *testing.T) importGraph {
	s := importGraph{map[string][]string{}, map[string]bool{}}
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata" || name == "runs"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.SkipObjectResolution)
		if err != nil || file.Name.Name == "main" && !strings.HasPrefix(name, "cmd/") { // a generator
			return err
		}
		folder := path.Dir(name)
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			s.imports[folder] = append(s.imports[folder], strings.TrimPrefix(imported, "hexane/"))
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if from, ok := selector.X.(*ast.Ident); ok {
					used := from.Name + "." + selector.Sel.Name
					s.prints[folder] = s.prints[folder] || strings.HasPrefix(used, "fmt.Print") || strings.HasPrefix(used, "os.Std")
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// reach returns a package and all that it imports, directly or not.
func (s importGraph) reach(from string) []string {
	reached := []string{from}
	for i := 0; i < len(reached); i++ {
		for _, next := range s.imports[reached[i]] {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return reached
}

func TestImportsFlowOneWay(t *testing.T) {
	s := readImportGraph(t)
	if !slices.Contains(s.reach("cmd/hexane"), "board") || !s.prints["cmd/hexane"] {
		t.Fatal("the source was not read")
	}
	forbid := func(from string, forbidden ...string) {
		for _, reached := range s.reach(from) {
			if slices.Contains(forbidden, reached) {
				t.Errorf("%s must not depend on %s", from, reached)
			}
		}
	}
	for i, layer := range importLayers {
		for _, name := range layer {
			forbid(name, slices.Concat(importLayers[i+1:]...)...)
		}
	}
	forbid("gtp", "internal/ui/web")
	forbid("internal/ui/web", "gtp")
	forbid("internal/match", "search") // it knows engines only as processes
	for _, quiet := range []string{"board", "search"} {
		forbid(quiet, "log", "log/slog", "github.com/rs/zerolog", "github.com/rs/zerolog/log")
		for _, reached := range s.reach(quiet) {
			if s.prints[reached] {
				t.Errorf("%s prints, in %s", quiet, reached)
			}
		}
	}
}
