package record

import (
	"strings"
	"testing"
)

func TestAddressGivesTheTreeThatThePageOpens(t *testing.T) {
	const moves, tree = "moves=e5,d6,c6(g2,g3),d4", ";B[e5];W[d6](;B[c6];W[d4])(;B[g2];W[g3]))"
	const end = "N[End of game]"
	for _, c := range []struct{ fields, tree, shown string }{
		{"at=5&" + moves, tree, "e5 d6 g2 g3"},
		{"mode=analyse&at=5&" + moves, tree, "e5 d6 g2 g3"},
		{"mode=analyse&at=1&" + moves, tree, "e5"},
		{"mode=analyse&" + moves, tree, "e5 d6 c6 d4"},
		{"mode=play&at=5&" + moves, ";B[e5];W[d6](;B[g2];W[g3])(;B[c6];W[d4]))", "e5 d6 g2 g3"},
		{"mode=play&at=1&moves=e5,d6", ";B[e5](;PL[W]" + end + ")(;W[d6]))", "e5"},
		{"mode=analyse&played=3&" + moves, ";B[e5];W[d6](;B[c6](;PL[W]" + end + ")(;W[d4]))(;B[g2];W[g3]))", "e5 d6 c6 d4"},
		{"mode=analyse&played=0&moves=e5", "SZ[9];B[e5])", "e5"},
		{"red=Zo%C3%AB%20%26%20a+b&blue=x&moves=e5,d6(f4,g2(g3)),c6", "PB[Zoë & a+b]PW[x];B[e5](;W[d6];B[c6])(;W[f4](;B[g2])(;B[g3])))", "e5 d6 c6"},
	} {
		r := mustParse(t, "http://127.0.0.1:4390/#v=1&size=9&"+c.fields, Options{})
		shown, _ := FromPosition(r.Position())
		if !strings.HasSuffix(oneLine(r), c.tree) || shown.MoveList() != c.shown || r.warnings != nil {
			t.Errorf("%s: got %s at %s, with warnings %q", c.fields, oneLine(r), shown.MoveList(), r.warnings)
		}
	}
}

func TestAddressBecomesALinkThroughItsCursor(t *testing.T) {
	for fields, want := range map[string]string{
		"at=2&moves=note,e5,note,d6,w:c6,a1": "e5,d6:pc6a1",
		"at=4&moves=e5,d6,c6(g2,g3),d4":      "e5d6g2,g3",
	} {
		if link, err := mustParse(t, "#size=9&"+fields, Options{}).Link(); link != "https://hexworld.org/board/#9c1,"+want {
			t.Errorf("%s: got %s, %v", fields, link, err)
		}
	}
}

func TestRhombusKeepsTheCursor(t *testing.T) {
	padded, err := mustParse(t, "#game=rectangle&size=3x3&at=1&moves=a1,b1", Options{}).Rhombus()
	if err != nil || padded.Position().Moves() != 1 {
		t.Errorf("got %s", describe(padded, err))
	}
}

// The released page wrote these steps for records that go on after a resignation.
func TestVersion1StepsAfterAResignation(t *testing.T) {
	for steps, want := range map[string]string{
		"a1,resign,b2,c3":        ";B[a1];W[resign];B[b2];W[c3])",
		"a1,resign,w:b2":         ";B[a1];W[resign];W[b2])",
		"a1,b:resign,b2":         ";B[a1];B[resign];W[b2])",
		"a1,resign,ab:c3,b2":     ";B[a1];W[resign];AB[c3];B[b2])",
		"a1,resign,pl:w,b2":      ";B[a1];W[resign];PL[W];W[b2])",
		"a1,resign,resign,b2,c3": ";B[a1];W[resign];B[resign];W[b2];B[c3])",
	} {
		for _, text := range []string{"#v=1&game=hex&size=5&moves=" + steps, steps} {
			r := mustParse(t, text, Options{})
			if !strings.HasSuffix(oneLine(r), want) || r.stepList() != strings.ReplaceAll(steps, ",", " ") {
				t.Errorf("%s: got %s, written as %s", text, oneLine(r), r.stepList())
			}
		}
	}
}
