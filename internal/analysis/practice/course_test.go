package practice

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/treetest"
)

// claims has what each exercise's texts say of the cells that they name: that one holds a
// red or a blue stone, is empty, or is an empty cell that wins, and which two make a bridge.
var claims = map[string]struct{ red, blue, empty, wins, bridges string }{
	"keep-a-bridge":         {red: "d2 c4", bridges: "d2-c4"},
	"make-a-bridge":         {red: "d2", bridges: "d2-c4"},
	"cut-two-bridges":       {blue: "b3 d2 c4", bridges: "b3-d2 d2-c4"},
	"ziggurat":              {red: "d3", blue: "c4", wins: "d4 e4", bridges: "d3-e4"},
	"ladder-escape":         {red: "f6"},
	"escape-with-a-threat":  {red: "d3"},
	"block-from-a-distance": {blue: "c3", bridges: "c3-e2"},
	"block-two-threats":     {blue: "b3", empty: "d2 c4", bridges: "b3-d2 b3-c4"},
}

var cellName = regexp.MustCompile(`\b[a-z]\d+\b`)

func TestLessonsNameTheRightCells(t *testing.T) {
	for _, lesson := range Lessons() {
		for _, e := range lesson.Exercises {
			t.Run(e.ID, func(t *testing.T) { checkNamedCells(t, e) })
		}
	}
}

func checkNamedCells(t *testing.T, e Exercise) {
	pos, claim := setUp(t, e.Diagram), claims[e.ID]
	if e.Last != "" {
		pos = treetest.After(t, pos, parse(t, pos, e.Last))
	}
	claimed := map[string]bool{}
	for colour, names := range map[board.Colour]string{board.Black: claim.red, board.White: claim.blue, board.None: claim.empty + " " + claim.wins} {
		for name := range strings.FieldsSeq(names) {
			if claimed[name] = true; pos.At(parse(t, pos, name)) != colour {
				t.Errorf("%s does not hold %v", name, colour)
			}
		}
	}
	named := cellName.FindAllString(e.Task+" "+e.Moral, -1)
	slices.Sort(named)
	if want := slices.Sorted(maps.Keys(claimed)); !slices.Equal(slices.Compact(named), want) {
		t.Errorf("the texts name %v, and the claims are about %v", named, want)
	}
	// The moral follows any winning move, so it must name all of them or none.
	if claim.wins != "" && claim.wins != e.Answers {
		t.Errorf("the texts say that %s win, not %s", claim.wins, e.Answers)
	}
	for pair := range strings.FieldsSeq(claim.bridges) {
		from, to, _ := strings.Cut(pair, "-")
		a, b := pos.Shape().Neighbours(parse(t, pos, from)), pos.Shape().Neighbours(parse(t, pos, to))
		shared := slices.DeleteFunc(slices.Clone(a[:]), func(m board.Move) bool { return !m.IsCell() || !slices.Contains(b[:], m) })
		if len(shared) != 2 || slices.Contains(a[:], parse(t, pos, to)) {
			t.Errorf("%s is not a bridge", pair)
		}
	}
}
