package match

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hexane/board"
)

// stonesOf describes an opening on 9x9 whatever its move order, and upside
// down if that sorts first.
func stonesOf(opening string) string {
	var views [2][]string
	for i, name := range strings.Fields(opening) {
		views[0] = append(views[0], fmt.Sprint(i%2, name))
		views[1] = append(views[1], fmt.Sprint(i%2, string([]byte{'a' + 'i' - name[0], '1' + '9' - name[1]})))
	}
	slices.Sort(views[0])
	slices.Sort(views[1])
	return min(fmt.Sprint(views[0]), fmt.Sprint(views[1]))
}

func TestOpeningsAreVaried(t *testing.T) {
	shape, seen := mustShape(t, "hex", "9"), map[string]bool{}
	for seed := range uint64(2) {
		openings := roughOpenings(shape, seed, 3, 500)
		for _, opening := range openings {
			seen[stonesOf(opening)] = true
		}
		if short := roughOpenings(shape, seed, 3, 50); !slices.Equal(short, openings[:50]) {
			t.Error("a shorter match starts with other openings")
		}
		if slices.Equal(roughOpenings(shape, seed+2, 3, 50), openings[:50]) {
			t.Error("another seed gives the same openings")
		}
	}
	if len(seen) != 1000 {
		t.Errorf("an even and an odd seed give %d different openings of 1000", len(seen))
	}
}

func TestOneStoneOpeningsAvoidTheExtremes(t *testing.T) {
	openings := roughOpenings(mustShape(t, "hex", "9"), 1, 1, 100)
	for _, opening := range openings {
		if slices.Contains([]string{"e5", "d4", "f6", "a1", "i9", "e1", "e9"}, opening) {
			t.Errorf("%s is far from even", opening)
		}
	}
	if len(openings) < 10 {
		t.Errorf("only %v", openings)
	}
}

func TestOpeningsOnEveryShape(t *testing.T) {
	for _, c := range []struct {
		game, size string
		least      int
	}{{"hex", "1", 1}, {"hex", "2x1", 1}, {"hex", "3", 1}, {"hex", "5", 10}, {"hex", "7", 50}, {"hex", "26", 50},
		{"rectangle", "2x3", 1}, {"rectangle", "13x15", 50}, {"atoll", "11", 50}, {"unlur", "4", 5}, {"unlur", "6", 50}} {
		shape := mustShape(t, c.game, c.size)
		openings := roughOpenings(shape, 1, DefaultOpeningStones(shape, false), 50)
		if len(openings) < c.least {
			t.Errorf("%v has only %q", shape, openings)
		}
		for _, opening := range openings {
			after, err := replay(shape, strings.Fields(opening))
			if err != nil || slices.ContainsFunc(after, func(pos board.Position) bool {
				return pos.Winner() != board.None || pos.InContract() != shape.Rules().Contract
			}) {
				t.Errorf("%v: %q leaves the engines too little to decide (%v)", shape, opening, err)
			}
		}
	}
}

func TestReadOpenings(t *testing.T) {
	shape, path := mustShape(t, "hex", "3"), filepath.Join(t.TempDir(), "book")
	for text, want := range map[string]string{
		"\ufeffa1 B2\r\n\r\nc1\r\n":                            "a1 b2|c1",
		"First moves\nb2\n\"C1\"\n# more\n1. a1\nb2\n\n":       "b2|c1|a1|b2",
		"a3,,\nb2,c1,\nc2,a1,b3\n":                             "a3|b2 c1|c2 a1 b3",
		"a3,\nb2,\n":                                           "a3|b2",
		"1. a3\n2. b2\n":                                       "a3|b2",
		"1. a3 c1\n2. b2 c2\n":                                 "a3 c1|b2 c2",
		"(;GM[11]SZ[3];B[a1];W[b2])(;GM[11]SZ[3];B[c1])":       "a1 b2|c1",
		"https://hexworld.org/board/#3c1,b1:sb2\na1 swap b2\n": "b1 swap-pieces b2|a1 swap-pieces b2",
	} {
		writeText(t, path, text)
		if got, err := ReadOpenings(path, shape, func(string) {}); strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"":                           "no game found",
		"a1\nb1 b1\n":                "opening 2",
		"a1 b1 a2 b2 a3":             "already over",
		"a1\noops\nb1":               `unknown move "oops"`,
		"a1 pass":                    "pass is not a legal move",
		"(;GM[11]SZ[5];B[a1])":       "it is for hex 5",
		"(;GM[11]SZ[3];W[a1])":       "Black first",
		"(;GM[11]SZ[3]AW[c1];B[a1])": "no set-up",
	} {
		writeText(t, path, text)
		_, err := ReadOpenings(path, shape, func(string) {})
		wantError(t, err, want)
	}
}

func TestDoubtsAboutOpeningsAreHeard(t *testing.T) {
	path, heard := filepath.Join(t.TempDir(), "openings"), ""
	writeText(t, path, "(;GM[11]SZ[5];B[a1](;W[b2])(;W[a1]))")
	got, err := ReadOpenings(path, mustShape(t, "hex", "5"), func(text string) { heard += text })
	if err != nil || len(got) != 1 || !strings.Contains(heard, "opening 1: warning: ") {
		t.Errorf("%v, %v, heard %q", got, err, heard)
	}
}
