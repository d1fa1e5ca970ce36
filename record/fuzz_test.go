package record

import (
	"strings"
	"testing"

	"hexane/internal/support/plaintext"
)

// fuzz checks that input gives games that survive being written, or errors
// that are one printable line.
func fuzz(f *testing.F, prefix string, isSeed func(string) bool) {
	for _, game := range append(goodGames[:len(goodGames):len(goodGames)], badGames...) {
		if isSeed(game.text) {
			f.Add(strings.TrimPrefix(game.text, prefix), uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		options := Options{Game: []string{"", "rectangle", "atoll", "unlur"}[choice%4], Wrapped: choice&4 != 0, Openings: choice&8 != 0}
		count := 0
		for r, err := range gamesIn([]byte(prefix+text), options) {
			count++
			if err != nil {
				if plaintext.Line(err.Error()) != err.Error() {
					t.Fatalf("unprintable error %q", err)
				}
				continue
			}
			if warnings := strings.Join(r.warnings, ""); plaintext.Line(warnings) != warnings {
				t.Fatalf("unprintable warnings %q", warnings)
			}
			want := describe(r, nil)
			if link, err := r.Link(); err == nil {
				if got := describe(parse([]byte(link), Options{})); got != want {
					t.Fatalf("%s became %s by way of %s", want, got, link)
				}
			}
			r.Cursor = nil // which SGF cannot hold
			want = describe(r, nil)
			if got := describe(parse([]byte(r.SGF()), Options{})); got != want || strings.HasPrefix(want, "unplayable") {
				t.Fatalf("%s became %s by way of %s", want, got, r.SGF())
			}
		}
		if count == 0 {
			t.Fatal("neither a game nor an error")
		}
	})
}

func fuzzAfter(f *testing.F, prefix string) {
	fuzz(f, prefix, func(text string) bool { return strings.HasPrefix(text, prefix) })
}

func FuzzSGF(f *testing.F)         { fuzzAfter(f, "(;GM[11]") }
func FuzzLittleGolem(f *testing.F) { fuzzAfter(f, "(;FF[4]") }
func FuzzHexWorld(f *testing.F)    { fuzzAfter(f, "https://hexworld.org/board/#") }
func FuzzTrmph(f *testing.F)       { fuzzAfter(f, "https://trmph.com/hex/board#") }
func FuzzAddress(f *testing.F)     { fuzzAfter(f, "#") }

// FuzzMoveList has no fixed start, so it also covers encodings and titles.
func FuzzMoveList(f *testing.F) {
	f.Add(asUTF16("\ufeffTitle\r\na1 b2", false), uint8(0))
	fuzz(f, "", func(text string) bool { return !strings.ContainsAny(text, "(/") })
}
