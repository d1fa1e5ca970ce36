package gtp

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hexane/search"
)

// quick is an engine that moves at once and the same way in every run.
var quick = Options{Playouts: 100, Search: search.Options{Threads: 1, Seed: 1, Memory: 16 << 20}}

// endless is an engine that moves only when it is interrupted.
var endless = Options{MoveTime: time.Hour, Search: search.Options{Threads: 2, Memory: 16 << 20}}

// client talks to a session, and sees each of its writes apart.
type client struct {
	testing.TB
	in     *io.PipeWriter
	writes chan string
	// result holds what Serve returned, once writes is closed.
	result error
	cancel context.CancelFunc
}

func (c *client) Write(p []byte) (int, error) {
	c.writes <- string(p)
	return len(p), nil
}

func connect(t testing.TB, options Options) *client {
	reader, writer := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	c := &client{TB: t, in: writer, writes: make(chan string, 1000), cancel: cancel}
	go func() {
		c.result = Serve(ctx, reader, c, options)
		close(c.writes)
	}()
	t.Cleanup(func() {
		writer.Close()
		c.rest()
	})
	return c
}

func (c *client) send(text string) {
	c.Helper()
	if _, err := io.WriteString(c.in, text+"\n"); err != nil {
		c.Fatal(err)
	}
}

// next returns the next write, or "" once the session has ended.
func (c *client) next() string {
	c.Helper()
	select {
	case text := <-c.writes:
		return text
	case <-time.After(2 * time.Minute):
		c.Fatal("the engine is silent")
		return ""
	}
}

// rest returns all that is written until the session ends.
func (c *client) rest() string {
	var all strings.Builder
	for text := c.next(); text != ""; text = c.next() {
		all.WriteString(text)
	}
	return all.String()
}

// oneReply is a whole reply, with no blank line or control character inside.
var oneReply = regexp.MustCompile(`^[=?]\d* \P{Cc}*(\n *[^\p{Cc} ]\P{Cc}*)*\n\n$`)

// reply skips live graphics and returns the next reply without its ending.
func (c *client) reply() string {
	c.Helper()
	text := c.next()
	for strings.HasPrefix(text, "gogui-gfx:") {
		text = c.next()
	}
	if !oneReply.MatchString(text) {
		c.Fatalf("%q is not one whole reply", text)
	}
	return strings.TrimRight(text, " \n")
}

func (c *client) ask(command string) string {
	c.Helper()
	c.send(command)
	return c.reply()
}

// ok sends commands that must succeed, and returns the last one's text.
func (c *client) ok(commands ...string) (text string) {
	c.Helper()
	for _, command := range commands {
		if text = c.ask(command); text[0] != '=' {
			c.Fatalf("%s: %s", command, text)
		}
	}
	return strings.TrimPrefix(text[1:], " ")
}

func (c *client) match(text, pattern string) {
	c.Helper()
	if !regexp.MustCompile(`^(?s:` + pattern + `)$`).MatchString(text) {
		c.Fatalf("got %q, want %q", text, pattern)
	}
}

// state is all that a client can find out about a session.
func (c *client) state() string {
	return c.ok("hexane-game") + c.ok("all_legal_moves") + c.ok("showboard") + c.ok("time_left") + c.ok("hexane-param") + c.ok("param_game") + c.ok("param_dfpn")
}

// TestTranscripts runs testdata/*.gtp. A command must succeed, unless " -> "
// and a pattern for the whole reply follow it. One that fails must change nothing.
func TestTranscripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.gtp")
	if err != nil || len(files) == 0 {
		t.Fatal("no transcripts:", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			c, folder := connect(t, quick), t.TempDir()
			for i, line := range strings.Split(string(text), "\n") {
				if line == "" || line[0] == '#' {
					continue
				}
				command, pattern, given := strings.Cut(strings.ReplaceAll(line, "$TMP", folder), " -> ")
				if !given {
					pattern = "=.*"
				}
				before, mustFail := c.state(), pattern[0] == '?'
				got := c.ask(command)
				if got[0] != pattern[0] || !regexp.MustCompile(`^(?s:`+pattern[1:]+`)$`).MatchString(got[1:]) {
					t.Fatalf("%s:%d: %s\ngot %q", file, i+1, line, got)
				}
				if mustFail && c.state() != before {
					t.Fatalf("%s:%d: %s changed the session", file, i+1, command)
				}
			}
		})
	}
}
