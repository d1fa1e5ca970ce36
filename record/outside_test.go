package record_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hexane/internal/testutil/brute"
	"hexane/record"
	_ "hexane/search" // so that a change to these runs the test again
	_ "hexane/solve"
)

// TestOutsideModule builds the module that the manual shows, away from the
// checkout, and holds its answers to brute force.
func TestOutsideModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	const file = "(;FF[4]EV[hex.ld.DEFAULT]PB[first]PW[second]SZ[5]GC[game #1]SO[https://www.littlegolem.net]" +
		";W[ba];B[swap];W[cc];B[cd];W[bd];B[be];W[ae];B[db];W[ee];B[bc];W[ed];B[ec];W[aa];B[de];W[ce];B[dd])"
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	checkout, err := filepath.Abs("..")
	must(err)
	manual, err := os.ReadFile("../docs/library.md")
	must(err)
	sums, err := os.ReadFile("../go.sum")
	must(err)
	block := func(language string) string {
		_, rest, _ := strings.Cut(string(manual), "```"+language+"\n")
		text, _, _ := strings.Cut(rest, "```")
		return text
	}
	if lines := strings.Count(block("go"), "\n"); lines >= 40 {
		t.Errorf("the program takes %d lines", lines)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.go": block("go"), "go.sum": string(sums),
		"go.mod": strings.Replace(block("go.mod"), "../hexane", strconv.Quote(checkout), 1),
	} {
		must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	run := exec.CommandContext(t.Context(), "go", "run", "-mod=mod", ".")
	var stderr strings.Builder
	run.Dir, run.Stdin, run.Stderr, run.Env = dir, strings.NewReader(file), &stderr, append(os.Environ(), "GOWORK=off")
	out, err := run.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}

	var winner, proved, searched string
	var percent int
	if _, err := fmt.Sscanf(string(out), "%s wins with %s\nthe search plays %s at %d%%", &winner, &proved, &searched, &percent); err != nil {
		t.Fatalf("%v in %q", err, out)
	}
	game, err := record.Read(strings.NewReader(file), record.Options{})
	must(err)
	pos := game.Position()
	var winning []string
	for _, move := range (brute.Solver{}).Winning(pos) {
		winning = append(winning, pos.Shape().Name(move))
	}
	if len(winning) > len(pos.Legal())/3 {
		t.Fatalf("the position is too easy to tell a proof from a guess: %v win", winning)
	}
	if winner != pos.ToPlay().String() || !slices.Contains(winning, proved) || !slices.Contains(winning, searched) || percent <= 50 {
		t.Errorf("%s wins with %v, and the program says:\n%s", pos.ToPlay(), winning, out)
	}
}
