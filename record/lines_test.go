package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hexane/board"
)

// listAll gives each game's moves or its error, and all the warnings.
func listAll(text string, options Options) (games []string, warnings string) {
	for r, err := range gamesIn([]byte(text), options) {
		if err != nil {
			games = append(games, "error")
			continue
		}
		list := r.MoveList()
		games, warnings = append(games, list), warnings+strings.Join(r.warnings, "\n")
	}
	return games, warnings
}

func TestNoGameOfAFileIsLost(t *testing.T) {
	const link, sgf = "https://hexworld.org/board/#11c1,a1b1", "(;GM[11];B[a2];W[b2])"
	for _, c := range []struct{ text, games, warning string }{
		{link + "\n" + sgf + "\na3 b3", "a1 b1|a2 b2|a3 b3", ""},
		{"a3\nb3\n" + sgf + link + " " + link + "\n" + sgf, "a3 b3|a2 b2|a1 b1|a1 b1|a2 b2", ""},
		{"Round 1\n1.\n" + sgf + "\n2. The second, from https://example.org/\n" + sgf + ")\nBye", "a2 b2|a2 b2", ""},
		{sgf + "\na3 b3x", "a2 b2", `the text "a3 b3x" is taken for a title`},
		{sgf + "\na3\noops\nb3", "a2 b2|error", ""},
		{sgf + "W[c3])", "a2 b2", `the text "W[c3])" is taken for a title`},
		{"the opening was a3\nf6\ne7", "f6 e7", `"the opening was a3" is taken for a title`},
		{"c3 d4 " + link, "a1 b1", `"c3 d4" is taken for a title`},
		{"对局\n11x11\n---\nA vs B\na3", "a3", ""},
		{"1. a3\n1. f6\n1.\n1. e7 2. d5", "a3|f6||e7 d5", ""},
		{"ab:a1+pl:w\nab:b2+pl:w", "a1|b2", ""},
		{"a3 f6 e7\na3 f6 d5\na3 g6 e7", "a3 f6 e7|a3 f6 d5|a3 g6 e7", ""},
		{"a3,f6,,\na3,f6,e7,\na3,b2,c1,d1", "a3 f6|a3 f6 e7|a3 b2 c1 d1", ""}, // from a spreadsheet
		{"```text\na3 f6\n```", "a3 f6", ""},
	} {
		games, warnings := listAll(c.text, Options{})
		if strings.Join(games, "|") != c.games || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%q: got %q with warnings %q", c.text, games, warnings)
		}
	}
	if r, _ := parse([]byte(sgf+sgf), Options{}); len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "only the first") {
		t.Errorf("the second game went unmentioned: %q", r.warnings)
	}
}

func TestLinesHaveOneReading(t *testing.T) {
	for _, c := range []struct{ text, plain, wrapped, openings string }{
		{"c3 c2\nb2 d2", "error", "c3 c2 b2 d2", "c3 c2|b2 d2"},
		{"c3,c2,\nb2,d2,", "error", "c3 c2 b2 d2", "c3 c2|b2 d2"},
		{"a3,,\nb2,f5,\nc2,e4,d3", "error", "a3 b2 f5 c2 e4 d3", "a3|b2 f5|c2 e4 d3"},
		{"1. a3 2.\nf6 3. e7", "error", "a3 f6 e7", "a3|error"},
		{"c3 c2\nc3 d2", "c3 c2|c3 d2", "error", "c3 c2|c3 d2"},
		{"1. c3 c2\n1. b2 d2", "c3 c2|b2 d2", "c3 c2|b2 d2", "c3 c2|b2 d2"},
		{"1. a3\n2. b2", "a3 b2", "a3 b2", "a3|b2"},
		{"1,a3,f6\n2,b2,", "a3 f6 b2", "a3 f6 b2", "a3 f6|b2"},
		{"Openings\na3\nb2", "a3 b2", "a3 b2", "a3|b2"},
	} {
		for options, want := range map[Options]string{{}: c.plain, {Wrapped: true}: c.wrapped, {Openings: true}: c.openings} {
			games, warnings := listAll(c.text, options)
			if strings.Join(games, "|") != want || warnings != "" {
				t.Errorf("%q with %+v: got %q with warnings %q", c.text, options, games, warnings)
			}
			first, err := Read(strings.NewReader(c.text), options)
			if (err != nil) != (games[0] == "error") || err == nil && first.MoveList() != games[0] {
				t.Errorf("%q with %+v: Read gives %s", c.text, options, describe(first, err))
			}
		}
	}
}

// However a game is broken into lines, it is read whole or refused.
func TestAWrappedGameIsNeverReadInParts(t *testing.T) {
	shape, _ := board.ParseShape("hex", "5")
	gaps := rapid.SampledFrom([]string{" ", ",", "\n", ",\n", ",,\r\n", "\n\n"})
	rapid.Check(t, func(t *rapid.T) {
		names := shape.Names(rapid.Permutation(board.New(shape).Legal()).Draw(t, "order"))[:rapid.IntRange(1, 25).Draw(t, "length")]
		text := ""
		for _, name := range names {
			text += name + gaps.Draw(t, "gap")
		}
		want := []string{strings.Join(names, " ")}
		if games, _ := listAll(text, Options{}); !slices.Equal(games, want) && !slices.Equal(games, []string{"error"}) {
			t.Fatalf("%q: got %q", text, games)
		}
		if games, _ := listAll(text, Options{Wrapped: true}); !slices.Equal(games, want) {
			t.Fatalf("%q, wrapped: got %q", text, games)
		}
	})
}

func TestAPlayersNameAboveLittleGolemGames(t *testing.T) {
	game := fmt.Sprintf(golem, "a", "b", ";W[aa];B[bb]") + "\n"
	for _, name := range []string{"KK12", "R2D2", "a1", "pass", "R2D2,,", `"R2D2"`, "R2D2 vs C3PO", "R2D2\n2024-05-01", "x:y", "1. place"} {
		if games, _ := listAll(name+"\n"+game+game+name+"\n"+game, Options{}); strings.Join(games, "|") != "a1 b2|a1 b2|a1 b2" {
			t.Errorf("%q: got %q", name, games)
		}
	}
}

func TestLinksWithASwap(t *testing.T) {
	for link, want := range map[string]string{
		"https://trmph.com/hex/board#13,d1d1k10":      "a4 swap-pieces k10",
		"11r9c1,b4:sh4":                               "b4 swap-pieces h4",
		"https://playhex.org/hexplorer#11c1,a3:sf6e7": "a3 swap-pieces f6 e7",
	} {
		if games, _ := listAll(link, Options{}); !slices.Equal(games, []string{want}) {
			t.Errorf("%s: got %q", link, games)
		}
	}
}

func TestAnIllegalMoveCostsItsVariation(t *testing.T) {
	r, err := parse([]byte("(;GM[11];B[a1](;W[b1];B[b2])(;W[c1];B[a1])(;W[d1](;B[l1])(;B[d2])))"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	warnings := []string{
		"a variation from move 2 is left out: move 3: cell a1 is occupied",
		"a variation from move 3 is left out: move 3: cell l1 is off the board (hex 11)",
	}
	if got := strings.ReplaceAll(r.SGF(), "\n", ""); !strings.HasSuffix(got, ";B[a1](;W[b1];B[b2])(;W[d1];B[d2]))") || !slices.Equal(r.warnings, warnings) {
		t.Errorf("got %s with warnings %q", got, r.warnings)
	}
	if r, _ = parse([]byte("(;GM[11];B[a1](;W[b1])"+strings.Repeat("(;W[a1])", 100)+")"), Options{}); len(r.warnings) != maxWarnings+1 {
		t.Errorf("got %d warnings", len(r.warnings))
	}
}

// Atoll's mirror trades the islands' colours. So the same names, counted from
// the bottom and with the colours traded, must give the other winner.
func TestRowsFromBottomIsTheMirroredBoard(t *testing.T) {
	shape, _ := board.ParseShape("atoll", "11")
	rapid.Check(t, func(t *rapid.T) {
		list := strings.Join(shape.Names(rapid.Permutation(board.New(shape).Legal()).Draw(t, "order")), " ")
		mirrored, err := parse([]byte("pl:w "+list), Options{Game: "atoll", RowsFromBottom: true})
		if err != nil {
			t.Fatal(err)
		}
		pos := mirrored.Position()
		if plain := readBack(t, list, shape); plain.Winner() == board.None || pos.Winner() != plain.Winner().Opponent() {
			t.Fatalf("\n%s\nbecame\n%s", plain, pos)
		}
	})
}

func TestAnAtollListThatEndsOnlyFromTheBottomNamesTheFlag(t *testing.T) {
	// Black walks from the top of column g to the bottom of column e, in Abstract Play's names.
	list := "g9 pass " + strings.Join(strings.Fields("f9 f8 f7 f6 f5 f4 f3 f2"), " pass ") + " pass e1"
	if _, err := parse([]byte(list), Options{Game: "atoll"}); err == nil || !strings.Contains(err.Error(), "--rows-from-bottom") {
		t.Errorf("got %v", err)
	}
	if got := mustParse(t, list, Options{Game: "atoll", RowsFromBottom: true}).Winner(); got != board.Black {
		t.Errorf("from the bottom, the winner is %s", got)
	}
	if got := mustParse(t, list, Options{Game: "atoll", RowsFromTop: true}).Winner(); got != board.None {
		t.Errorf("from the top, the winner is %s", got)
	}
	mustParse(t, strings.TrimSuffix(list, " e1"), Options{Game: "atoll"})
}
