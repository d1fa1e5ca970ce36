package gtp

import (
	"os"
	"strings"
	"testing"
)

const annotated = "(;FF[4]GM[11]AP[HexGui:0.9]SZ[5]PB[Ann]RE[B+R];B[c3]C[centre](;W[b4];B[d4])(;W[a1]))\n"

// withFile connects in a new folder that holds one file.
func withFile(t *testing.T, name, text string) *client {
	t.Chdir(t.TempDir())
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return connect(t, quick)
}

func (c *client) file(name string) string {
	c.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		c.Fatal(err)
	}
	return string(text)
}

func TestPrintSGFLosesNothingOfAFile(t *testing.T) {
	for name, test := range map[string]struct{ text, commands, why string }{
		"loaded in part":       {annotated, "loadsgf g 2", "moves or notes"},
		"saved, then cut":      {annotated, "loadsgf g, printsgf g, undo", "moves or notes"},
		"another line":         {annotated, "loadsgf g, undo, play b e5", "moves or notes"},
		"without the notes":    {annotated, "boardsize 5, play-game c3 b4 d4", "moves or notes"},
		"without the result":   {"(;GM[11]SZ[5]RE[B+R];B[c3])", "boardsize 5, play b c3", "moves or notes"},
		"another board":        {"(;GM[11]SZ[5];B[a1])", "play b a1", "moves or notes"},
		"other set-up":         {"(;GM[11]SZ[11]AB[a1])", "set_position b a2", "moves or notes"},
		"the previous game":    {"", "play b a1, printsgf g, clear_board, play b b2", "moves or notes"},
		"its own save, loaded": {"", "play-game a1 b2, printsgf g, loadsgf g 2", "moves or notes"},
		"two games":            {annotated + annotated, "loadsgf g", "more than one game"},
		"a faulty second game": {annotated + "(;GM[11];B[z99])", "loadsgf g", "more than one game"},
		"a faulty variation":   {"(;GM[11]SZ[5];B[c3](;W[b4])(;W[c3]))", "loadsgf g", "cannot read"},
		"a title":              {"My best game\n" + annotated, "loadsgf g", "not a game in SGF"},
		"a note below":         {annotated + "Ann was lucky\n", "loadsgf g", "not a game in SGF"},
		"replayed, then cut":   {"(;GM[11];B[a1])", "play-game a1 b2, printsgf g, undo, undo", "moves or notes"},
		"a move list":          {"a3 f6\n", "loadsgf g", "not a game in SGF"},
		"Little Golem":         {"(;FF[4]EV[hex]PB[Ann]PW[Bo]SZ[13];W[am];B[gg])", "loadsgf g", "not a game in SGF"},
		"a game of Go":         {"(;GM[1]SZ[19];B[pd])", "name", "not a game in SGF"},
		"a letter":             {"Dear Ann,\n", "name", "not a game in SGF"},
	} {
		t.Run(name, func(t *testing.T) {
			c := withFile(t, "g", test.text)
			c.ok(strings.Split(test.commands, ", ")...)
			before := c.file("g")
			if c.match(c.ask("printsgf g"), `\? will not replace g: .*`+test.why+`.*--force.*`); c.file("g") != before {
				t.Errorf("the file became %q", c.file("g"))
			}
			if want := c.ok("printsgf g --force", "printsgf"); strings.TrimSpace(c.file("g")) != want {
				t.Errorf("with --force the file became %q, want %q", c.file("g"), want)
			}
		})
	}
}

func TestPrintSGFSavesAGameAsItGoesOn(t *testing.T) {
	for name, test := range map[string]struct{ text, commands string }{
		"as loaded":      {annotated, "loadsgf g"},
		"from Windows":   {"\ufeff" + strings.ReplaceAll(annotated, ";", "\r\n;"), "loadsgf g"},
		"played on":      {annotated, "loadsgf g, play w e1, printsgf g, play b e2"},
		"replayed":       {"(;GM[11]SZ[11];B[a1])", "play-game a1 b2"},
		"with a swap":    {"", "play-game a2 swap, printsgf g, play-game a2 swap c3"},
		"after an undo":  {"", "play-game a1 b2, printsgf g, undo, play w c3"},
		"a copy, cut":    {annotated, "loadsgf g, printsgf copy, undo, printsgf copy, loadsgf g"},
		"a finished one": {"", "boardsize 1, play b a1, printsgf g, play-game a1"},
	} {
		t.Run(name, func(t *testing.T) {
			c := withFile(t, "g", test.text)
			c.ok(strings.Split(test.commands, ", ")...)
			if want := c.ok("printsgf g", "printsgf"); strings.TrimSpace(c.file("g")) != want {
				t.Errorf("the file became %q, want %q", c.file("g"), want)
			}
		})
	}
}

func TestAFileNameMayHoldAHash(t *testing.T) {
	const other = "(;GM[11]SZ[11])"
	c := withFile(t, "game", other)
	for written, name := range map[string]string{
		"game#2.sgf": "game#2.sgf", `"game #3.sgf"`: "game #3.sgf", "game#4 # a comment": "game#4", `"#5"`: "#5",
	} {
		c.ok("play-game a1 b2", "7 PrintSGF "+written, "clear_board", "loadsgf "+written)
		c.match(c.ok("printsgf # no file"), `.*;W\[b2\].*`)
		if c.match(c.file(name), `.*;W\[b2\].*`); c.file("game") != other {
			t.Fatalf("printsgf %s wrote to game", written)
		}
	}
	c.match(c.ok("loadsgf game#2.sgf 2#a comment", "printsgf"), `.*;B\[a1\]\s*\)`)
	c.match(c.ask("printsgf game 2.sgf"), `\? bad argument "2.sgf".*`)
}
