package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// running is the real program, kept open on its pipes.
type running struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startHexane(t *testing.T, args ...string) running {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "hexane", args...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	return running{cmd, in, bufio.NewReader(out)}
}

// ask sends some input, and returns the first line of output that holds a text.
func (r running) ask(t *testing.T, input, until string) string {
	t.Helper()
	var line string
	_, err := io.WriteString(r.in, input)
	for err == nil {
		if line, err = r.out.ReadString('\n'); err == nil && strings.Contains(line, until) {
			return line
		}
	}
	t.Fatalf("no %q after %q: %v", until, input, err)
	return ""
}

func (r running) signal(t *testing.T, signal os.Signal) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix signals")
	}
	if err := r.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

func TestPlaySavesWhenTheTerminalCloses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "game.sgf")
	play := startHexane(t, "play", "--size", "3", "--handicap", "3", "--save", file)
	play.ask(t, "b2\nhelp\n", "show this list")
	play.signal(t, syscall.SIGHUP)
	err := play.Wait()
	if saved, _ := os.ReadFile(file); !strings.Contains(string(saved), "B[b2]") {
		t.Errorf("saved %q: %v", saved, err)
	}
}

func TestAFileThatComesDuringTheWorkIsKept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "game.sgf")
	play := startHexane(t, "play", "--size", "3", "--handicap", "3", "--save", file)
	play.ask(t, "b2\nhelp\n", "show this list")
	if err := os.WriteFile(file, []byte("a1"), 0o600); err != nil {
		t.Fatal(err)
	}
	play.ask(t, "quit\n", "Moves:")
	err := play.Wait()
	if saved, _ := os.ReadFile(file); string(saved) != "a1" || err == nil {
		t.Errorf("the file holds %q: %v", saved, err)
	}
}

func TestTwoSolversShareATable(t *testing.T) {
	flags := []string{"solve", "--size", "6", "--threads", "1", "--json", "--table", filepath.Join(t.TempDir(), "six.table")}
	solveOnce := func(position string) string {
		out, err := exec.CommandContext(t.Context(), "hexane", append(flags, position)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	// The first solver has read the table before the second starts, and saves after it ends.
	first := startHexane(t, append(flags, "a1", "-")...)
	first.ask(t, "", "winner")
	const known = `"nodes":0,`
	if answer := solveOnce("b1"); strings.Contains(answer, known) {
		t.Fatalf("it needs no proof: %s", answer)
	}
	_, err := io.WriteString(first.in, "c1\n")
	if err := errors.Join(err, first.in.Close(), first.Wait()); err != nil {
		t.Fatal(err)
	}
	for _, position := range []string{"a1", "b1", "c1"} {
		if answer := solveOnce(position); !strings.Contains(answer, known) {
			t.Errorf("the proof of %s is gone: %s", position, answer)
		}
	}
}

func TestLittleMemoryDoesNotShrinkATable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "unlur.table")
	sizeAfter := func(memory, nodes string) int {
		err := exec.CommandContext(t.Context(), "hexane", "solve", "--game", "unlur", "--size", "4", "--threads", "1",
			"--memory", memory, "--playouts", nodes, "--table", file).Run()
		table, readErr := os.ReadFile(file)
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		return len(table)
	}
	if large, small := sizeAfter("256MiB", "15000"), sizeAfter("1MiB", "1"); large <= 1<<20 || small < large {
		t.Errorf("%d bytes became %d", large, small)
	}
}
