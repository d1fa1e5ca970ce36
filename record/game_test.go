package record

import (
	"fmt"
	"strings"
	"testing"

	"hexane/board"
)

func mustParse(t *testing.T, text string, options Options) *Game {
	t.Helper()
	r, err := parse([]byte(text), options)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r
}

func oneLine(r *Game) string { return strings.ReplaceAll(r.SGF(), "\n", "") }

func TestTheNextMoveSaysWhoseTurnItWas(t *testing.T) {
	for _, c := range []struct {
		text string
		at   int
		want board.Colour
	}{
		{"(;GM[11]SZ[5];AB[a4][e3]AW[d1];W[b2];B[b3])", 0, board.White},
		{"(;GM[11]SZ[5]AB[a4];C[a note];W[b2];B[b3])", 0, board.White},
		{"(;GM[11]SZ[5];W[b2];B[b3])", 0, board.White},
		{"(;GM[11]SZ[5];B[a1];B[b2];W[c3])", 1, board.Black},
		{"(;GM[11]SZ[5];B[a1];AW[b2];B[c3])", 1, board.Black},
		{"ab:a4 w:b2", 0, board.White},
		{"(;GM[11]SZ[5]AB[a4]PL[B];W[b2])", 0, board.Black},
		{"(;GM[11]SZ[5]AB[a4];W[resign])", 0, board.Black},
	} {
		r := mustParse(t, c.text, Options{})
		undone := r.Position()
		for undone.Moves() > c.at {
			_ = undone.Undo()
		}
		if err := r.Cut(c.at); err != nil || undone.ToPlay() != c.want || mustParse(t, r.SGF(), Options{}).Position().ToPlay() != c.want {
			t.Errorf("%s: undoing leaves %s to play, and cutting gives %s, %v", c.text, undone.ToPlay(), r.SGF(), err)
		}
	}
	// The page shows each node by itself.
	if got := mustParse(t, "(;GM[11]AB[a4];W[b2])", Options{}).stepList(); got != "ab:a4+pl:w b2" {
		t.Errorf("got the steps %s", got)
	}
}

func TestWinner(t *testing.T) {
	const open = ";B[b2];W[a1])"
	for text, want := range map[string]board.Colour{
		"(;GM[11]SZ[7]RE[B+Resign];B[d4];W[c5];B[d5])":            board.Black,
		"(;GM[11]RE[W+Time]" + open:                               board.White,
		"(;GM[11]RE[ w+ ]" + open:                                 board.White,
		"(;GM[11]RE[?]" + open:                                    board.None,
		"(;GM[11]RE[Void]" + open:                                 board.None,
		"(;GM[11]" + open:                                         board.None,
		"(;GM[11]SZ[1]RE[W+];B[a1])":                              board.Black,
		"(;GM[11]RE[W+];B[a1];W[resign])":                         board.Black,
		"(;GM[11]RE[B+];B[a1];W[swap-sides];W[b2])":               board.Black,
		"(;GM[11]RE[B+]US[twogtp.py];B[a1];W[swap-pieces];W[b2])": board.White,
		fmt.Sprintf(golem, "a", "b", ";W[aa];B[bb]"):              board.Black,
	} {
		if got := mustParse(t, text, Options{}).Winner(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	r := mustParse(t, "(;GM[11]RE[B+R]"+open, Options{})
	if err := r.Cut(1); err != nil || r.Winner() != board.None {
		t.Errorf("a part of the game has the winner %s, %v", r.Winner(), err)
	}
}

func TestAnUnclosedValueGetsAWarning(t *testing.T) {
	for nodes, lost := range map[string]string{
		";B[a1]C[unclosed;W[b2];B[c3]": `";W[b2]"`,
		";b[a1]c[unclosed\n;w[b2]":     `";w[b2]"`,
		`;B[a1]C[c:\];W[b2]`:           `";W[b2]"`,
		"PB[Ada PW[Bob];B[a1]":         `"PW[Bob]"`,
		`;B[a1]C[see ;W[b2\] too]`:     "",
		`;B[a1]C[a list[1]`:            "",
	} {
		r := mustParse(t, "(;GM[11]SZ[7]"+nodes+")", Options{})
		if warnings := strings.Join(r.Warnings(), ""); !strings.Contains(warnings, lost) || lost == "" && warnings != "" {
			t.Errorf("%s: got the warnings %q", nodes, warnings)
		}
	}
}
