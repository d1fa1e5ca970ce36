package gtp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"hexane/internal/mcts/tuning"
	"hexane/internal/testutil/slow"
	"hexane/record"
)

// serve runs a whole session and returns its output.
func serve(t *testing.T, in io.Reader, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := Serve(t.Context(), in, &out, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFraming(t *testing.T) {
	const plain, want = "1 boardsize 2\n2 play b a1\n3 all_legal_moves\n", "=1 \n\n=2 \n\n=3 b1 a2 b2\n\n"
	little, big := "", ""
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"))) {
		little += string([]byte{byte(unit), byte(unit >> 8)})
		big += string([]byte{byte(unit >> 8), byte(unit)})
	}
	for name, input := range map[string]string{
		"plain": plain, "UTF-16LE": little, "UTF-16BE": big,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + plain,
		"no last newline": strings.TrimSpace(plain),
		"capitals":        strings.ToUpper(plain),
		"tabs":            strings.ReplaceAll(plain, " ", "\t \t"),
		"controls":        strings.ReplaceAll(plain, "a", "\x00a\x1b\x7f"),
		"comments":        strings.ReplaceAll(plain, "\n", " # quit \xe9\n\n   \n#\n"),
		"a long comment":  strings.Replace(plain, "\n", "#"+strings.Repeat("x", 3*longestLine)+"\n", 1),
		"after quit":      plain + "quit\nname\n",
	} {
		got := serve(t, iotest.HalfReader(strings.NewReader(input)), quick)
		if name == "after quit" {
			got = strings.TrimSuffix(got, "= \n\n")
		}
		if got != want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

// letters is an endless line.
type letters struct{}

func (letters) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'a'
	}
	return len(p), nil
}

func TestJunkIsRefusedInBoundedMemory(t *testing.T) {
	in := io.MultiReader(
		strings.NewReader("boardsize 2\nplay b a1\n\x89PNG\xff\x00\x01\n4 play w b1 "),
		io.LimitReader(letters{}, 100<<20),
		strings.NewReader("\nall_legal_moves\n"),
	)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := serve(t, in, quick)
	runtime.ReadMemStats(&after)
	want := "= \n\n= \n\n? unknown command: the line is not UTF-8 text\n\n?4 line too long: the limit is 65536 bytes\n\n= b1 a2 b2\n\n"
	if took := after.TotalAlloc - before.TotalAlloc; got != want || took > 10<<20 {
		t.Errorf("%q, with %d bytes allocated", got, took)
	}
}

func TestEndOfInputFinishesEveryCommand(t *testing.T) {
	// A search cut short by the end of input would choose other moves.
	const script = "boardsize 7\ngenmove b\ngenmove w\ngenmove b\n"
	c, want := connect(t, quick), ""
	for line := range strings.Lines(script) {
		c.send(line)
		want += c.next()
	}
	extra := 2 * mostQueued
	if got := serve(t, strings.NewReader(script+strings.Repeat("name\n", extra)), quick); got != want+strings.Repeat("= hexane\n\n", extra) {
		t.Errorf("got %.80q, want it to begin %q", got, want)
	}
}

func TestInterrupts(t *testing.T) {
	for _, interrupt := range []string{"# interrupt", "stop", "gogui-interrupt"} {
		for _, together := range []bool{true, false} {
			c := connect(t, endless)
			c.ok("boardsize 13", "hexane-param live-gfx 1")
			if together {
				c.send("genmove b\n" + interrupt)
			} else {
				c.send("genmove b")
				c.match(c.next(), "gogui-gfx:\nuct\n.*")
				c.send(interrupt)
			}
			c.match(c.reply(), `= [a-m]\d+`)
			if interrupt[0] != '#' {
				c.match(c.reply(), "=")
			}
			// The interrupt is spent: the next search runs.
			c.send("genmove w")
			c.match(c.next()+c.next(), "(gogui-gfx:.*){2}")
			c.cancel()
			if c.rest(); !errors.Is(c.result, context.Canceled) {
				t.Errorf("a cancelled session returned %v", c.result)
			}
		}
	}
}

// BenchmarkInterrupt reports how long a running search takes to answer.
func BenchmarkInterrupt(b *testing.B) {
	c := connect(b, endless)
	c.ok("boardsize 19", "hexane-param live-gfx 1")
	for b.Loop() {
		b.StopTimer()
		c.send("reg_genmove b")
		c.next()
		b.StartTimer()
		c.send("# interrupt")
		c.reply()
	}
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestInputAndOutputErrorsEndTheSession(t *testing.T) {
	open, writer := io.Pipe()
	defer writer.Close()
	in := io.MultiReader(strings.NewReader("kata-analyze 1\n"), open)
	if err := Serve(t.Context(), in, brokenPipe{}, quick); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("with nobody reading: %v", err)
	}
	var out strings.Builder
	in = io.MultiReader(strings.NewReader("name\nplay b a1"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if err := Serve(t.Context(), in, &out, quick); !errors.Is(err, io.ErrUnexpectedEOF) || out.String() != "= hexane\n\n" {
		t.Errorf("with half a command: %v, %q", err, out.String())
	}
}

func TestAnalysisStreamsUntilTheNextCommand(t *testing.T) {
	const share, permyriad = `[01]\.\d+`, `\d+`
	for command, number := range map[string]string{
		"kata-analyze 1": share, "kata-analyze w interval 1 ownership true": share, "lz-analyze b 1": permyriad,
	} {
		info := fmt.Sprintf(`info move [a-k]\d+ visits \d+ winrate %s prior %s lcb %s order \d+ pv( [a-k]\d+)+`, number, number, number)
		c := connect(t, quick)
		c.ok("play b f6")
		before := c.state()
		c.send("5 " + command)
		c.match(c.next(), "=5\n")
		for range 3 {
			c.match(c.next(), info+"( "+info+")*\n")
		}
		c.send("name")
		for text := c.next(); text != "\n"; text = c.next() {
			c.match(text, "info [^\n]*\n")
		}
		if c.reply() != "= hexane" || c.state() != before {
			t.Errorf("%s disturbed the session", command)
		}
	}
}

func TestAnalysisOptions(t *testing.T) {
	const winInOne = "boardsize 3\nset_position b b1 b b2\n"
	for command, want := range map[string]string{
		"kata-analyze b 1 maxmoves 1":         `info move (a3|b3) visits \d+ winrate 1.000000 [^\n]* order 0 pv (a3|b3)`,
		"lz-analyze b 1 avoid b a3 1":         `info move b3 visits \d+ winrate 10000 .*`,
		"kata-analyze w 1 allow w c3,a9 1":    `\? cell a9 is off the board.*`,
		"kata-analyze w 1 allow w b1 1":       `\? no legal move is left to analyse`,
		"kata-analyze w 1 allow w c3 1":       `info move c3 [^i]*visits[^\n]* order 0 pv c3[ a-c1-3]*`,
		"kata-analyze purple":                 `\? unknown colour, interval or key "purple"`,
		"kata-analyze -5":                     `\? bad interval "-5".*`,
		"kata-analyze 10 maxmoves":            `\? maxmoves needs a value`,
		"play b b3\ngogui-gfx-analyze white ": `= INFLUENCE \nTEXT black has won`,
	} {
		c := connect(t, quick)
		c.send(winInOne + command)
		text := c.next()
		for text == "= \n\n" || text == "=\n" {
			text = c.next()
		}
		c.match(strings.TrimSpace(text), want)
	}
}

func TestAnalysisEndsWithTheInput(t *testing.T) {
	for _, command := range []string{"kata-analyze", "lz-analyze 1000", "gogui-gfx-analyze", "boardsize 1\nplay b a1\nkata-analyze"} {
		if got := serve(t, strings.NewReader(command), endless); !strings.HasSuffix(got, "\n\n") || strings.Contains(got, "?") {
			t.Errorf("%s: %q", command, got)
		}
	}
}

// TestHexGui follows what HexGui sends from attaching to closing.
func TestHexGui(t *testing.T) {
	c := connect(t, quick)
	c.ok("name", "version")
	for line := range strings.Lines(c.ok("hexgui-analyze_commands")) {
		c.match(line, `(group|gfx|inferior|move|plist|pspairs|param|vc|string|var)/[^/]+/[^/]+`)
		name := strings.Fields(strings.Split(line, "/")[2])[0]
		c.match(c.ok("known_command "+name), "true")
	}
	c.ok("boardsize 11 11", "clear_board", "clear_board", "showboard", "play black f6", "showboard")

	// Live analysis until the stop button, then the last picture as the reply.
	c.send("gogui-gfx-analyze white")
	const cell = ` [a-k]\d+`
	const influence = `INFLUENCE(` + cell + ` [01]\.\d\d)+`
	c.match(c.next(), `gogui-gfx:\nuct\nVAR W`+cell+`( [BW]`+cell+`)*\n`+influence+`\nLABEL(`+cell+` \w+)+\nTEXT [^\n]+\n\n`)
	c.send("# interrupt")
	c.match(c.reply(), `= `+influence+`\nTEXT [^\n]+`)

	// A new game with set-up stones in any order, played to the end and taken back.
	c.ok("boardsize 5 5", "clear_board", "play white a1", "play white e5")
	moves := 2
	for ; c.ok("genmove "+[]string{"black", "white"}[moves%2]) != "resign"; moves++ {
		c.ok("showboard")
	}
	c.match(c.ok("final_score"), `[BW]\+`)
	for range moves {
		c.ok("undo")
	}
	c.match(c.ask("undo"), `\? cannot undo.*`)

	// It sends no undo for the engine's swap-sides.
	c.ok("hexane-param swap 1", "boardsize 4 3", "clear_board", "play black b2")
	c.match(c.ok("genmove white"), "swap-sides")
	c.match(c.ok("undo", "showboard"), `[^XO]*`)
	if c.ok("quit"); c.rest() != "" || c.result != nil {
		t.Errorf("quit returned %v", c.result)
	}
}

func TestHexGuiKeepsTheLastPicture(t *testing.T) {
	c := connect(t, quick)
	_, item, found := strings.Cut(c.ok("hexgui-analyze_commands"), "\nstring/Live analysis/")
	if !found {
		t.Fatal("live analysis is not of type string, which alone leaves the board as it is")
	}
	item, _, _ = strings.Cut(item, "\n")
	c.send(strings.Replace(item, "%m", "b", 1))
	c.match(c.next(), "gogui-gfx:\nuct\n.*")
	c.send("# interrupt")
	c.match(c.reply(), `= best [a-k]\d+: [^\n]+`)
	c.match(c.ok("gogui-analyze_commands"), `.*\ngfx/Live analysis/gogui-gfx-analyze %m\n.*`)
}

func TestHexGuiRunAnalysis(t *testing.T) {
	const button = "param_dfpn use_guifx 1"
	c := connect(t, quick)
	c.match(c.ok("param_dfpn timelimit 0.01", button, "dfpn-solve-state black"), "empty") // a script
	c.ok("hexgui-analyze_commands")
	c.match(c.ok("dfpn-solve-state black"), "empty") // the Solve item of the menu

	c.ok("param_dfpn timelimit 0", "boardsize 19 19", button)
	c.match(c.ask("dfpn-solve-state black"), `\? unsolved after 1 s`)
	c.send("gogui-gfx-analyze black")
	c.match(c.next(), "gogui-gfx:\nuct\n.*")
	c.send("# interrupt")
	c.match(c.reply(), `= best [^\n]+`)

	// Stop means stop, and what can be solved is solved.
	c.ok("param_dfpn timelimit 600", button)
	c.send("dfpn-solve-state black\n# interrupt")
	c.match(c.reply(), "= empty")
	c.match(c.ok("boardsize 4 4", button, "dfpn-solve-state black"), "black")
}

func TestAResignationDoesNotPassTheTurn(t *testing.T) {
	for _, resigner := range []string{"b", "w"} {
		c, path := connect(t, quick), filepath.Join(t.TempDir(), "resigned.sgf")
		c.match(c.ok("boardsize 5 5", "play "+resigner+" resign", "dfpn-solve-state"), "black")
		c.match(c.ok("printsgf "+path, "clear_board", "loadsgf "+path, "dfpn-solve-state"), "black")
	}
}

func TestAGameTooLongToLoadIsNotSaved(t *testing.T) {
	c, path := connect(t, quick), filepath.Join(t.TempDir(), "long.sgf")
	c.ok("play-game"+strings.Repeat(" pass", record.MaxMoves), "printsgf "+path, "loadsgf "+path, "play b a1")
	c.match(c.ask("printsgf "+path), `\? cannot save the game: .*limit of \d+ moves`)
	c.ok("loadsgf " + path)
}

func TestOpeningsThatAreSwapped(t *testing.T) {
	slow.OnOneThread(t)
	options := quick
	options.Swap = true
	c := connect(t, options)
	for size, centre := range map[int]string{10: "e6", 13: "g7", 14: "g8", 19: "j10"} {
		c.match(c.ok(fmt.Sprint("boardsize ", size), "play b "+centre, "genmove w"), "swap-pieces")
		c.match(c.ok("clear_board", "play b a1", "genmove w"), `[a-s]\d+`)
	}
}

func TestEveryGameIsPlayedToItsEnd(t *testing.T) {
	for _, board := range []string{"hex 6x5", "rectangle 5x5", "atoll 11", "unlur 4"} {
		c := connect(t, quick)
		c.ok("hexane-game "+board, "hexane-param playouts 30", "hexane-param swap 1")
		colour := 0
		for c.ok("final_score") == "cannot score" {
			move := c.ok("genmove " + []string{"b", "w"}[colour])
			if colour = 1 - colour; move == "swap-sides" || move == "pass" {
				colour = 1
			}
			c.match(move, `[a-k]\d+|swap-sides|pass`)
		}
		c.match(c.ok("genmove b"), "resign")
	}
}

func TestConstantsReachTheSearch(t *testing.T) {
	s, err := newSession(quick)
	if err != nil {
		t.Fatal(err)
	}
	set := func(name string, value float64) error {
		_, err := s.execute(parseLine(fmt.Appendf(nil, "hexane-param %s %g", name, value)))
		return err
	}
	for _, constant := range tuning.Constants() {
		if err := set(constant.Name, constant.High); err != nil || set(constant.Name, 2*constant.High+1) == nil {
			t.Errorf("%s: its range is not kept: %v", constant.Name, err)
		}
	}
	got := s.game.Settings().Search
	for _, constant := range tuning.Constants() {
		if got.Tuning[constant.Name] != constant.High || got.Seed != quick.Search.Seed {
			t.Errorf("%s is missing from %+v", constant.Name, got)
		}
	}
}
