package collection

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"hexane/board"
	"hexane/record"
)

func read(t testing.TB, files ...string) *Collection {
	t.Helper()
	c := new(Collection)
	for i, text := range files {
		if err := c.Add(t.Context(), fmt.Sprint("file ", i+1), record.Games(strings.NewReader(text), record.Options{})); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func position(t testing.TB, game, size, moves string) board.Position {
	t.Helper()
	r, err := record.Read(strings.NewReader("1. "+moves), record.Options{Game: game, Size: size})
	if err != nil {
		t.Fatal(err)
	}
	return r.Position()
}

func listed(a Answer) string {
	var list []string
	for _, p := range a.Moves {
		list = append(list, fmt.Sprint(a.Position.Shape().Name(p.Move), p.Score, p.Own))
	}
	return strings.Join(list, " ")
}

func TestScoresFollowThePlayersThroughSwaps(t *testing.T) {
	// Ada opens b1 each time, and Bo swaps and wins.
	c := read(t, `(;GM[11]SZ[5]PB[Ada]PW[Bo];B[b1];W[swap-pieces];B[c2];W[e5];B[resign])
		(;GM[11]SZ[5]PB[Bo]PW[Ada]RE[B+];B[b1];W[swap-sides];W[b3])
		(;GM[11]SZ[5]PB[Ada]PW[Bo]US[twogtp.py]RE[W+];B[b1];W[swap-sides];W[b3])`)
	for moves, want := range map[string]string{
		"":        "b1{3 0 3} {3 0 3}",
		"d5":      "swap-pieces{3 3 0} {0 0 0}",
		"b1 swap": "c2{3 0 3} {3 0 3}",
		"d5 swap": "c4{3 0 3} {3 0 3}",
	} {
		if got := listed(Explore(c.Games, Question{Position: position(t, "hex", "5", moves), Player: "ADA"})); got != want {
			t.Errorf("after %q: got %s, want %s", moves, got, want)
		}
	}
}

func TestAContractIsPartOfThePosition(t *testing.T) {
	pos := position(t, "unlur", "4", "d4 pass c4 resign")
	r, _ := record.FromPosition(pos)
	games := read(t, r.SGF()).Games
	for moves, want := range map[string]string{"d4": "pass{1 0 1} {0 0 0}", "d4 pass": "{1 1 0} {0 0 0}"} {
		if got := listed(Explore(games, Question{Position: position(t, "unlur", "4", moves)})); !strings.HasSuffix(got, want) {
			t.Errorf("after %q: got %s, want %s", moves, got, want)
		}
	}
}

func TestOverlappingDownloadsCountAGameOnce(t *testing.T) {
	const named, bare = "(;GM[11]SZ[5]GN[7];B[a1])\n", "(;GM[11]SZ[5];B[a1])\n"
	if c := read(t, named+bare, named+bare+strings.Replace(named, "7", "8", 1)); len(c.Games) != 4 || c.Repeated != 1 {
		t.Errorf("%d games and %d repeats, want 4 and 1", len(c.Games), c.Repeated)
	}
}

func TestNamesMatchWhateverTheirCaseOrEncoding(t *testing.T) {
	c := read(t, "(;GM[11]PB[Zo\u00eb  Wei\u00df]PW[Bo])(;GM[11]PB[bo]PW[ZOE\u0308 WEISS])(;GM[11]PB[Bo]PW[Cy])")
	if own, err := Of(c.Games, "zoe\u0308 weiss"); err != nil || len(own) != 2 {
		t.Errorf("%d games, %v", len(own), err)
	}
	if _, err := Of(c.Games, "zoe"); err == nil || !strings.HasSuffix(err.Error(), "the names are Zo\u00eb  Wei\u00df (2), Bo (3), Cy (1)") {
		t.Errorf("got %v", err)
	}
}

func TestTooManyGamesAreRefused(t *testing.T) {
	c := &Collection{Limit: 1}
	err := c.Add(t.Context(), "", record.Games(strings.NewReader("(;GM[11])(;GM[11])"), record.Options{}))
	if err == nil || len(c.Games) != 1 {
		t.Errorf("%d games, %v", len(c.Games), err)
	}
}

// download has games of up to 70 moves on 13x13, with names.
func download(games int) string {
	random := rand.New(rand.NewPCG(5, 6))
	var text strings.Builder
	for i := range games {
		r := seededGame(random, "13", 70)
		r.SetPlayers(fmt.Sprint("player ", i%50), fmt.Sprint("player ", i%49))
		text.WriteString(r.SGF())
	}
	return text.String()
}

func BenchmarkExplore(b *testing.B) {
	some := download(2000)
	whole := Question{Position: position(b, "hex", "13", "a1"), Player: "player 1"}
	corner := Question{Position: position(b, "hex", "13", "a1 b1")}
	corner.Corner, _ = FindCorner(corner.Position, "acute", 0)
	for _, copies := range []int{1, 10} {
		text := strings.Repeat(some, copies)
		var c *Collection
		b.Run(fmt.Sprintf("read/%d", 2000*copies), func(b *testing.B) {
			for b.Loop() {
				c = read(b, text)
			}
		})
		for name, q := range map[string]Question{"position": whole, "corner": corner} {
			b.Run(fmt.Sprintf("%s/%d", name, 2000*copies), func(b *testing.B) {
				if c == nil {
					c = read(b, text)
				}
				for b.Loop() {
					Explore(c.Games, q)
				}
			})
		}
	}
}
