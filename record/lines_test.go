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
		{sgf + "\na3 b3x", "a2 b2|error", ""},
		{sgf + "\na3\noops\nb3", "a2 b2|error", ""},
		{sgf + "W[c3])", "a2 b2", `the text "W[c3])" is taken for a title`},
		{"the opening was a3\nf6\ne7", "f6 e7", `"the opening was a3" is taken for a title`},
		{"c3 d4 " + link, "a1 b1", `"c3 d4" is taken for a title`},
		{"对局\n11x11\n---\nA vs B\na3", "a3", ""},
		{"1. a3\n1. f6\n1.\n1. e7 2. d5", "a3|f6||e7 d5", ""},
		{"ab:a1+pl:w\nab:b2+pl:w", "a1|b2", ""},
		{"a3 f6 e7\na3 f6 d5\na3 g6 e7", "a3 f6 e7|a3 f6 d5|a3 g6 e7", ""},
		{"a3,f6,,\na3,f6,e7,\na3,b2,c1,d1", "a3 f6|a3 f6 e7|a3 b2 c1 d1", ""}, // from a spreadsheet
		{"a3,f6,\ne7,d5,", "a3 f6 e7 d5", ""},
		{"```text\na3 f6\n```", "a3 f6", ""},
		{"a3 f6\ne7\nd5 c4", "a3 f6|e7|d5 c4", "--wrapped"},
		{"#size=9&at=1&moves=e5,d6(f4)", "e5", "variations after the move that the link shows are left out"},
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

func TestAGameOnThirtyLines(t *testing.T) {
	text := ""
	for i := range 30 {
		text += fmt.Sprintf("%c%d %c%d\n", 'a'+i%10, 1+i/10, 'a'+i%10, 5+i/10)
	}
	if games, warnings := listAll(text, Options{}); len(games) != 30 || strings.Count(warnings, "--wrapped") != 1 {
		t.Errorf("got %d games with warnings %q", len(games), warnings)
	}
	if games, warnings := listAll(text, Options{Wrapped: true}); !slices.Equal(games, []string{strings.Join(strings.Fields(text), " ")}) || warnings != "" {
		t.Errorf("wrapped: got %q with warnings %q", games, warnings)
	}
	if games, warnings := listAll(text, Options{Openings: true}); len(games) != 30 || warnings != "" {
		t.Errorf("openings: got %d with warnings %q", len(games), warnings)
	}
}

func TestLinksWithASwap(t *testing.T) {
	for link, want := range map[string]string{
		"https://trmph.com/hex/board#13,d1d1k10":      "a4 swap-pieces k10",
		"https://playhex.org/hexplorer#11c1,a3:sf6e7": "a3 swap-pieces f6 e7",
	} {
		if games, _ := listAll(link, Options{}); !slices.Equal(games, []string{want}) {
			t.Errorf("%s: got %q", link, games)
		}
	}
}

func TestAddressKeepsNamesAndVariations(t *testing.T) {
	r, err := parse([]byte("http://127.0.0.1:4390/#v=1&size=9&red=Zo%C3%AB%20%26%20a+b&blue=x&moves=e5,d6(f4,g2(g3)),c6"), Options{})
	if want := "PB[Zoë & a+b]PW[x];B[e5](;W[d6];B[c6])(;W[f4](;B[g2])(;B[g3])))"; err != nil ||
		!strings.HasSuffix(strings.ReplaceAll(r.SGF(), "\n", ""), want) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAddressBecomesALinkAsFarAsOneCanGo(t *testing.T) {
	r, err := parse([]byte("#size=9&at=2&moves=note,e5,note,d6,w:c6,a1"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if link, err := r.Link(); link != "https://hexworld.org/board/#9c1,e5,d6" {
		t.Errorf("got %s, %v", link, err)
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
