package report

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"strings"
	"testing"
	"unicode"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/terminal"
	"hexane/internal/testutil/slow"
	"hexane/record"
	"hexane/search"
)

func reviewOf(t *testing.T, game *record.Game) Review {
	options := search.Options{Threads: 1, Seed: 1, Memory: 16 << 20, Evaluator: search.Playouts}
	review, err := analysis.NewReviewer(options, search.Limits{Playouts: 100}).Review(t.Context(), game, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Review{Subject{Record: game}, review}
}

func parse(t *testing.T, text string, options record.Options) *record.Game {
	game, err := record.Read(strings.NewReader(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// readXML returns a picture's text and how many of each element it has.
func readXML(t *testing.T, picture string) (text string, elements map[string]int) {
	elements = map[string]int{}
	for decoder := xml.NewDecoder(strings.NewReader(picture)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return text, elements
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements[token.Name.Local]++
		case xml.CharData:
			text += string(token)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for _, name := range []string{"<script>", `a]b\`, `"'&%s`, "\x1b[2J\a\u009b\u202e\x7f"} {
		game := parse(t, "a1 b2 c1", record.Options{Size: "3"})
		game.Root.Set("PB", name)
		r := reviewOf(t, game)
		position := Position{Subject: r.Subject, Position: r.Final}
		named := Review{Subject{Source: name, Record: game}, r.Review}
		page := GamesHTML([]Review{named}) + GamesHTML([]Review{named, r})
		encoded, _ := json.Marshal(r.JSON())
		for _, out := range []string{r.Text(terminal.Screen{}), position.Text(terminal.Screen{}), page, r.SGF(), string(encoded)} {
			if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Errorf("%q: a control character in %q", name, out)
			}
		}
		if strings.Contains(page, "<script") {
			t.Errorf("%q became markup", name)
		}
		printable := name[0] != '\x1b'
		for _, picture := range []string{position.SVG(), r.Subject.Picture(r.Final)} {
			if text, elements := readXML(t, picture); elements["script"] > 0 || printable && !strings.Contains(text, name) {
				t.Errorf("%q is not text in %s", name, picture)
			}
		}
		if got := parse(t, r.SGF(), record.Options{}).Root.Get("PB"); printable && got != name {
			t.Errorf("%q came back from SGF as %q", name, got)
		}
	}
}

func TestEveryGameIsDrawnAndAnnotated(t *testing.T) {
	slow.OnOneThread(t)
	for game, moves := range map[string]string{
		"hex": "b1 swap f6 resign", "rectangle": "c3 swap d3", "atoll": "f5 swap e4", "unlur": "f6 pass f1 g5",
	} {
		r := reviewOf(t, parse(t, moves, record.Options{Game: game}))
		if _, elements := readXML(t, r.Subject.Picture(r.Final)); elements["polygon"] != r.Final.Shape().Cells() {
			t.Errorf("%s has %d cells drawn", game, elements["polygon"])
		}
		if list := parse(t, r.SGF(), record.Options{}).MoveList(); len(strings.Fields(list)) != len(strings.Fields(moves)) {
			t.Errorf("%s: the main line became %s", game, list)
		}
	}
}

func TestAnnotationKeepsCommentsAndCanBeRepeated(t *testing.T) {
	once := reviewOf(t, parse(t, "(;GM[11]SZ[3];B[a1]C[mine]XY[z];W[b2])", record.Options{})).SGF()
	game := parse(t, once, record.Options{})
	if len(game.Root.Children) != 2 {
		t.Fatalf("no better line in %s", once)
	}
	played, better := game.Root.Children[0], game.Root.Children[1]
	if !strings.HasPrefix(played.Get("C"), "mine\n\nhexane review: blunder") || played.Get("XY") != "z" || better.Colour != board.Black {
		t.Errorf("got %s", once)
	}
	if twice := reviewOf(t, game).SGF(); twice != once {
		t.Errorf("%s became %s", once, twice)
	}
}
