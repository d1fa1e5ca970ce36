package record

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"hexane/board"
)

// describe gives a game's board, stones and turn in one line.
func describe(r *Game, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	if _, _, err := r.Replay(); err != nil {
		return "unplayable: " + err.Error()
	}
	pos := r.Position()
	text := pos.Shape().String()
	for _, c := range []board.Colour{board.Black, board.White} {
		text += " /"
		for _, cell := range pos.Stones(c) {
			text += " " + pos.Shape().Name(cell)
		}
	}
	return text + " / " + pos.ToPlay().String()
}

func describeAll(text string, options Options) []string {
	var games []string
	for r, err := range gamesIn([]byte(text), options) {
		games = append(games, describe(r, err))
	}
	return games
}

const golem = "(;FF[4]EV[hex.ch.1.1.1]PB[%s]PW[%s]SZ[13]RE[B]GC[game #1]SO[https://www.littlegolem.net]%s)"

var goodGames = []struct{ text, want string }{
	{"(;GM[11];B[a1];W[k11])", "hex 11 / a1 / k11 / black"},
	{"(;GM[11]C[a stray \x00];B[a1])", "hex 11 / a1 / / white"},
	{"(;GM[11]SZ[7:3];W[g3];;W[a1])", "hex 7x3 / / a1 g3 / black"},
	{"(;GM[11]SZ[5]AB[a1][b1]AW[c1];AE[a1]PL[W])", "hex 5 / b1 / c1 / white"},
	{"(;GM[11]SZ[5]B[a1](;W[b1](;B[c1])(;B[d1]))(;W[e1]))", "hex 5 / a1 c1 / b1 / white"},
	{"(;GM[11]SZ[1\n3];A\nB[a\n13]\n[b1])", "hex 13 / b1 a13 / / black"},
	{"(;GM[11]C[see (;B[a1\\]) \\\\];B[b2];W[pass];B[];W[forfeit])", "hex 11 / b2 / / white"},
	{"(;GM[11];B[b1];W[swap-pieces];B[b1])", "hex 11 / b1 / a2 / white"},
	{"(;GM[11];B[b1];W[swap-pieces];W[a2])", "hex 11 / b1 / a2 / black"},
	{"(;GM[11];B[b1];W[swap-sides];B[c1])", "hex 11 / c1 / a2 / white"},
	{"(;GM[11];B[b1];W[swap-sides])", "hex 11 / b1 / / white"},
	{"(;GM[11];B[b1];W[swap])", "hex 11 / / a2 / black"},
	{"(;GM[11];B[b1];W[swap-pieces]PL[W];W[c1])", "hex 11 / / c1 a2 / black"},
	{"(;GM[11]SZ[3:5];B[a5];W[swap];B[d3])", "hex 5x3 / d3 / e1 / white"},
	{fmt.Sprintf(golem, "a", "b", ";W[am];B[swap];W[bc];B[resign]"), "hex 13 / b3 / m1 / white"},
	{fmt.Sprintf(golem, "[x] a]", `b\`, ";W[am]"), "hex 13 / a13 / / white"},
	{fmt.Sprintf(golem, "a", "b", ""), "hex 13 / / / black"},
	{fmt.Sprintf(golem, "a", "b", ";W[resign]"), "hex 13 / / / black"},
	{"https://hexworld.org/board/#11c1,a3f6e7,d8", "hex 11 / a3 e7 / f6 / white"},
	{"<https://hexworld.org/board/#7x5r9mnc2%2Cg5%3Apa1:rb>", "hex 7x5 / a1 g5 / / white"},
	{"hexworld.org/board/#5", "hex 5 / / / black"},
	{"https://trmph.com/hex/board#13,a1b2c13", "hex 13 / a1 c13 / b2 / white"},
	{"a3 f6 e7", "hex 11 / a3 e7 / f6 / white"},
	{"a3,f6, e7,", "hex 11 / a3 e7 / f6 / white"},
	{"a3f6e17", "hex 17 / a3 e17 / f6 / white"},
	{"1. a3 2. swap 3.m6", "hex 13 / m6 / c1 / white"},
	{"1 a3 2 pass 3 f6 resign", "hex 11 / a3 f6 / / white"},
	{"1. a3 2. f6\n3. e7", "hex 11 / a3 e7 / f6 / white"},
	{"1,a3,f6\n2,e7,", "hex 11 / a3 e7 / f6 / white"},
	{"11r9c1,a3f6e7,d8", "hex 11 / a3 e7 / f6 / white"},
	{"7x5,g5a1", "hex 7x5 / g5 / a1 / black"},
	{"13x13, round 2\n11x11,,\na3", "hex 11 / a3 / / white"},
	{"a3\nf6\ne7", "hex 11 / a3 e7 / f6 / white"},
	{"(;GM[11]SZ[5]AB[a1:b2]AW[e5:d5]AE[b2:b2])", "hex 5 / a1 b1 a2 / d5 e5 / black"},
	{"(;GM[11];B[a1!];W[b2??])", "hex 11 / a1 / b2 / black"},
	{"https://trmph.com/hex/board#13,d1d1k10", "hex 13 / k10 / d1 / white"},
	{"https://trmph.com/hex/board#13,d1d10", "hex 13 / d1 / d10 / black"},
	{"https://playhex.org/hexplorer#11c1,a3f6e7,d8", "hex 11 / a3 e7 / f6 / white"},
	{"http://127.0.0.1:4390/#v=1&game=hex&size=9&mode=analyse&moves=e5,d6(f4,g2),c6", "hex 9 / e5 c6 / d6 / white"},
	{"[see](http://localhost:1/#v=1&size=9&at=3&moves=e5,d6(f4,g2),c6)", "hex 9 / e5 / f4 / black"},
	{"https://example.org/hexane/#v=1&game=atoll&size=11&red=O'Neil%20%26%20co", "atoll 11 / / / black"},
	{"#size=7x5&moves=b1,swap,w:c1,ab:a2+pl:w", "hex 7x5 / b1 a2 / c1 / white"},
	{"a3! f6?? e7!?d5 ?!", "hex 11 / a3 e7 / d5 f6 / black"},
	{"b a1,w a2", "hex 11 / a1 / a2 / black"},
	{"white a1 w:a2 Black: a3", "hex 11 / a3 / a1 a2 / white"},
	{"b b1, w swap, w a2", "hex 11 / b1 / a2 / black"},
	{"b b1, w swap, b b1", "hex 11 / b1 / a2 / white"},
	{"1. a3 f6\n2. e7 d5\n3. c4", "hex 11 / a3 c4 e7 / d5 f6 / white"},
	{"1 a3 f6\n2 e7 d5", "hex 11 / a3 e7 / d5 f6 / black"},
	{"1. a3 f6\n3. e7 d5", "hex 11 / a3 e7 / d5 f6 / black"},
	{"1. a3\n1... f6\n2. e7", "hex 11 / a3 e7 / f6 / white"},
	{"1. a3 swap 2. f6 3. e7", "hex 11 / f6 / c1 e7 / black"},
	{"ab:c3+aw:b2+pl:w", "hex 11 / c3 / b2 / white"},
	{"ab:c3+ab:m2+pl:w,1. d4 ae:c3 2. c3", "hex 13 / m2 c3 / d4 / white"},
}

func asUTF16(text string, bigEndian bool) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func TestEveryFormatAsPeopleSaveIt(t *testing.T) {
	saves := map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"BOM and CRLF":     func(s string) string { return "\ufeff" + strings.ReplaceAll(s+"\n", "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s+"\n", "\n", "\r") },
		"UTF-16":           func(s string) string { return asUTF16("\ufeff"+s, false) },
		"UTF-16BE":         func(s string) string { return asUTF16("\ufeff"+s, true) },
		"zero-width space": func(s string) string { return "\u200b" + s + "\u200b" },
		"upper case":       strings.ToUpper,
		"lower case":       strings.ToLower,
		"blank lines":      func(s string) string { return "\n \n" + strings.ReplaceAll(s, "\n", "\n\n") + "\n\n" },
		"quoted":           func(s string) string { return `"` + s + `",,` + "\n,,\n" },
		"title":            func(s string) string { return "Final (round 3), Zo\xeb plays a3\n2024-05-01\n" + s },
	}
	for _, game := range goodGames {
		for name, save := range saves {
			if got := describeAll(save(game.text), Options{}); !slices.Equal(got, []string{game.want}) {
				t.Errorf("%q, %s: got %q, want %q", game.text, name, got, game.want)
			}
		}
	}
}

func TestLinkSwapsAndCursor(t *testing.T) {
	const link = "https://hexworld.org/board/#7x5c1,"
	for moves, want := range map[string]string{"b1:sa7": "hex 5x7 / a7 / a2 / white", "b1:Sa2": "hex 7x5 / b1 / a2 / black"} {
		if got := describe(parse([]byte(link+moves), Options{})); got != want {
			t.Errorf("%s: got %q, want %q", moves, got, want)
		}
	}
	r, _ := parse([]byte(link+"a1,b1c1:fw"), Options{})
	if again, _ := r.Link(); again != link+"a1,b1c1:fw" {
		t.Errorf("wrote %s", again)
	}
	if got := describe(r, r.Cut(2)); got != "hex 7x5 / a1 / b1 / black" {
		t.Errorf("past the cursor: %s", got)
	}
	if r.Cut(3) == nil {
		t.Error("cut past the end")
	}
}

func TestLittleGolemNames(t *testing.T) {
	for _, name := range []string{`a]b\`, `\`, `]`, `[clan] x`, `<script>`, `a\]b`, `a]SZ[5`, `a]AB[a1`, `];W[bb`, `]CA[GBK]`} {
		r, err := parse(fmt.Appendf(nil, golem, name, name, ";W[aa]"), Options{})
		if err != nil || r.Root.Get("PB") != name || r.Root.Get("PW") != name || describe(r, nil) != "hex 13 / a1 / / white" {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}

var badGames = []struct{ text, want string }{
	{" \n", "empty"},
	{"\x89PNG\x00\x00\x01", "not a text file"},
	{"(;GM[11];B[a1];W[b", "after move 1: the record is truncated"},
	{"(;GM[11];B[a1]", "after move 1: the record is truncated"},
	{"(;GM[11];B[a1]);W[b1])", `stray ")"`},
	{"(;GM[11];B[a1]W[b1])", "move 1: two moves in one node"},
	{"(;GM[11]CA[UTF-16];B[a1])", "not saved in that charset"},
	{"c3 c2\nb2 d2", "--wrapped or --game-per-line"},
	{"#played=3&moves=a1,b2(c3)", `played is "3": want a number from 0 to 2`},
	{"(;GM[11];B a1)", `want "[" after "B"`},
	{"(;GM[1]SZ[19];B[pd])", "game of Go"},
	{"(;FF[4]SZ[19];B[pd];W[dp])", "game of Go"},
	{"(;FF[4]SZ[19]AB[pd][dp];W[dd])", "game of Go"},
	{"(;FF[4]EV[twixt.ch.1]SZ[24];W[dd])", "game of \"twixt\""},
	{"(;GM[11]SZ[1000])", "unacceptable size"},
	{"(;GM[11];SZ[13])", "SZ belongs in the first node"},
	{"(;GM[11]HXV[2]HXG[atoll:11])", "reads version 1"},
	{"(;GM[11];B[a1];W[a1])", "move 2: cell a1 is occupied"},
	{"(;GM[11];B[a1](;W[l1])(;W[b1]))", "move 2: cell l1 is off the board"},
	{"(;GM[11]SZ[5]SZ[7])", `SZ is both "5" and "7"`},
	{"(;GM[11]SZ[5]AB[a1:f2])", "cell f2 is off the board"},
	{"(;GM[11]AB[pass])", `set-up before move 1: "pass" is not a cell`},
	{"(;GM[11];B[a1];W[b1];B[swap])", "move 3: a swap is only possible as the second move"},
	{"a3 f6 oops e7", `move 3: unknown move "oops"`},
	{"ff6\na3", `move 1: unknown move "ff6"`},
	{"a3x\nf6\ne7", `move 1: unknown move "a3x"`},
	{"Final\na3x\nf6", `move 1: unknown move "a3x"`},
	{"a3\nf6x\ne7", `move 2: unknown move "f6x"`},
	{"a3f6e7x1y", `move 5: unknown move "y"`},
	{"3a\nf6", `move 1: unknown move "3a"`},
	{"a 3\nf6", `move 1: unknown move "a"`},
	{"as\nf6", `move 1: unknown move "as"`},
	{"(a3)\nf6", `move 1: unknown move "(a3)"`},
	{"\u04303\nf6", "move 1: unknown move \"\u04303\""}, // a Cyrillic letter
	{"1. a3\n3. e7\n4. d5", "move 2 is missing"},
	{"1 a3 3 e7", "move 2 is missing"},
	{"2. f6 3. e7", "move 1 is missing"},
	{"1. a3 f6 2. e7 3. c4 c5", "move 4 is missing"},
	{"1. a3 2. f6 3. e7 3. d5", "move 4: the number 3 is out of order"},
	{"b a1, w", `move 2: unknown move "w"`},
	{"a1 ab:c3+ax:b2", `set-up before move 2: unknown set-up "ax:b2"`},
	{"ab:pass", "set-up takes only cells"},
	{asUTF16("a3 f6", false), "no byte-order mark"},
	{"https://hexworld.org/board/#11c1,d1d1", "move 2: cell d1 is occupied"},
	{"#v=2&game=hex&moves=a1", "reads version 1"},
	{"#moves=a1,b2(c3", "not closed"},
	{"#moves=(a1)", "before any move"},
	{"#at=3&moves=a1,b2", "from 0 to 2"},
	{"a3 2", `move 2: unknown move "2"`},
	{"a3 a99", "move 2: cell a99 is off the board"},
	{"just some words", `move 1: unknown move "just"`},
	{"a1 \x1b[31m", "move 2: unknown move \"\ufffd[31m\""},
	{"https://hexworld.org/board/#11c1,a1:x", `move 2: unknown move ":x"`},
	{"HTTPS://HEXWORLD.ORG/BOARD/#11C1,A1:SB3", "ambiguous"},
	{"https://hexworld.org/board/#big,a1", "want a size"},
	{"https://www.littlegolem.net/jsp/game/game.jsp?gid=1", "holds no Hex moves"},
}

func TestErrorsNameTheMoveAndTheCause(t *testing.T) {
	for _, game := range badGames {
		if _, err := parse([]byte(game.text), Options{}); err == nil || !strings.Contains(err.Error(), game.want) {
			t.Errorf("%q: got %v, want %q", game.text, err, game.want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("(;", maxNesting+1),
		"(" + strings.Repeat(";", MaxItems+1) + ")",
		"(;GM[11]" + strings.Repeat(";B[pass]", MaxMoves+1) + ")",
		strings.Repeat("pass ", MaxMoves+1),
		"#11," + strings.Repeat(":p", MaxMoves+1),
		string(make([]byte, MaxBytes+1)),
		strings.Repeat("a1\n", 2*maxLines),
		strings.Repeat("words\n", 2*maxLines),
		strings.Repeat("a", maxLine+1),
		strings.Repeat("ab:a1 ", MaxMoves+1),
		"#moves=" + strings.Repeat("pl:w,", 10_001),
		"(;GM[11]SZ[26]AB" + strings.Repeat("[a1:z26]", 300) + ")",
	} {
		if _, err := parse([]byte(text), Options{}); err == nil || !strings.Contains(err.Error(), "the limit of") {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}

// The refusal costs the text and little else, however many lines follow.
func TestAHugeListIsRefusedAtTheLimit(t *testing.T) {
	data := bytes.Repeat([]byte("a1\r\n"), 2<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var errs []error
	for _, err := range gamesIn(data, Options{}) {
		errs = append(errs, err)
	}
	runtime.ReadMemStats(&after)
	if len(errs) != 1 || !errors.Is(errs[0], errTooLong) {
		t.Errorf("got %v", errs)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 2*uint64(len(data)) {
		t.Errorf("%d bytes were allocated for %d of input", used, len(data))
	}
}

func TestReadAllKeepsEveryByte(t *testing.T) {
	for _, size := range []int{0, 1 << 20, 1<<20 + 1, 3 << 20} {
		want := bytes.Repeat([]byte("abc"), size)[:size]
		if got, err := readAll(bytes.NewReader(want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d bytes became %d: %v", size, len(got), err)
		}
	}
}

func TestBatchGoesOnAfterAFaultyGame(t *testing.T) {
	whole := fmt.Sprintf(golem, "a", "b", ";W[aa];B[bb]")
	const good = "hex 13 / a1 / b2 / black"
	for cut := 2; cut < len(whole); cut++ {
		got := describeAll(whole+"\n"+whole[:cut]+"\n"+whole, Options{})
		if len(got) != 3 || got[0] != good || !strings.HasPrefix(got[1], "error") || got[2] != good {
			t.Errorf("cut at %q: got %q", whole[:cut], got)
		}
	}
	got := describeAll("a1 b2\na1 a1\n# a note\n#13,a1b2\nb2 c3", Options{Size: "13"})
	want := []string{good, "error: move 2: cell a1 is occupied", good, "hex 13 / b2 / c3 / black"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestVersion1StillReads(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.sgf")
	want := []string{"rectangle 4x5 / b3 / e4 / black", "atoll 11 / b10 / k9 / black", "unlur 4 / c4 d4 / d1 / black"}
	if got := describeAll(string(data), Options{}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
