package match

import (
	"encoding/json"
	"strings"
	"testing"

	"hexane/internal/match/stats"
)

func TestUnratedEnginesGetAStatement(t *testing.T) {
	names := strings.Fields("best a b worst up1 up2 down1 down2 aside1 aside2 far1 far2 idle")
	table := stats.NewTable(len(names))
	for _, result := range [][3]int{
		{0, 1, 2}, {1, 2, 1}, {1, 2, 0}, {2, 3, 2}, {4, 5, 1}, {4, 1, 2}, {6, 7, 1}, {7, 2, 0}, {8, 9, 1}, {0, 8, 2}, {10, 11, 1},
	} {
		table.Add(result[0], result[1], result[2])
	}
	r := newRatings(&Settings{}, names, table, table.BestAnchor(), 1000)
	wants := [][2]string{
		{"best", "won every game"}, {"up1", "above a by"}, {"up2", "above a by"}, {"b", ""}, {"a", ""},
		{"worst", "lost every game"}, {"down1", "below a by"}, {"down2", "below a by"},
		{"aside1", "neither above nor below"}, {"aside2", "neither above nor below"},
		{"far1", "never met a"}, {"far2", "never met a"}, {"idle", "no pair"},
	}
	for i, e := range r.Engines {
		if want := wants[i]; e.Name != want[0] || !strings.Contains(e.Note, want[1]) || (e.Elo != nil) != (want[1] == "") {
			t.Errorf("place %d: %+v", i+1, e)
		}
	}
	// Three wins in four are 191 Elo, whatever the sweeps.
	if b, a := r.Engines[3], r.Engines[4]; *b.Elo != 1190.8 || *a.Elo != 1000 || b.Against["a"] != (Record{4, 3}) {
		t.Errorf("b has %g and a %g, after %v", *b.Elo, *a.Elo, b.Against)
	}
	if text, err := json.Marshal(r.Engines[0]); !strings.Contains(string(text), `"elo":null,"elo_low":null,"elo_high":null`) {
		t.Errorf("%s, %v", text, err)
	}
}

func TestRatingSeveralMatches(t *testing.T) {
	t.Parallel()
	play := func(size string, engines ...Engine) string {
		dir := t.TempDir()
		mustRun(t, newSettings(t, "hex", size, 10, engines...), Options{Out: dir})
		return dir
	}
	a, b, c := mockEngine("a", "seed=1"), mockEngine("b", "seed=2"), mockEngine("c", "seed=3")
	ab, bc, otherB, copied := play("5", a, b), play("5", b, c), play("5", a, mockEngine("b", "seed=4")), t.TempDir()
	mustMerge(t, copied, ab)
	rate := func(options RatingOptions, paths ...string) map[string]Rating {
		r, err := Rate(paths, options)
		if err != nil {
			t.Fatal(err)
		}
		byName := map[string]Rating{}
		for _, e := range r.Engines {
			byName[e.Name] = e
		}
		return byName
	}

	// Along a chain, the differences are those of its matches.
	chain := rate(RatingOptions{Anchor: "b"}, ab, bc, copied, ab)
	wantA, wantC := mustMerge(t, "", ab).Report().Engines[0].Elo, mustMerge(t, "", bc).Report().Engines[1].Elo
	if len(chain) != 3 || chain["b"].Games != 20 || *chain["a"].Elo != wantA || *chain["c"].Elo != wantC {
		t.Errorf("got %+v, want a at %g and c at %g", chain, wantA, wantC)
	}
	if got := rate(RatingOptions{}, ab, otherB); got["b"].Games != 10 || got["b ("+otherB+")"].Games != 10 {
		t.Errorf("two engines of one name give %+v", got)
	}
	if got := rate(RatingOptions{ByName: true}, ab, otherB); got["b"].Games != 20 {
		t.Errorf("by name they give %+v", got)
	}
	_, err := Rate([]string{ab, "testdata/v1.jsonl"}, RatingOptions{})
	wantError(t, err, "a match on hex 5, and testdata/v1.jsonl on hex 3")
	_, err = Rate([]string{ab}, RatingOptions{Anchor: "z"})
	wantError(t, err, "the engines are a, b")
}
