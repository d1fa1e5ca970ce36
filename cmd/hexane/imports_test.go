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

// importLayers runs from the bottom up, and a folder stands for those inside it too.
// No package may reach one in a higher layer.
var importLayers = [][]string{
	{"internal/support"},
	{"board"},
	{"internal/knowledge", "internal/nn", "internal/book", "record", "internal/testutil"},
	{"internal/dfpn"},
	{"internal/mcts", "solve"},
	{"search"},
	{"internal/game", "internal/analysis", "internal/selfplay", "bench"},
	{"gtp", "internal/web", "internal/report", "internal/terminal", "internal/match"},
	{"cmd"},
}

// layerOf returns -1 for a package that is in no layer.
func layerOf(name string) int {
	return slices.IndexFunc(importLayers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
	})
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
	for from, imports := range s.imports {
		if layerOf(from) < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, imported := range imports {
			if layerOf(imported) > layerOf(from) {
				t.Errorf("%s must not depend on %s", from, imported)
			}
		}
	}
	forbid("cmd/hexane", "internal/testutil/brute", "internal/testutil/treetest")
	forbid("gtp", "internal/web")
	forbid("internal/web", "gtp")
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

func TestInternalStaysSmall(t *testing.T) {
	if entries, err := os.ReadDir("../../internal"); err != nil || len(entries) > 15 {
		t.Errorf("internal/ has %d entries (%v): put a new package inside the one that it serves", len(entries), err)
	}
}
