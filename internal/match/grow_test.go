package match

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hexane/internal/support/shard"
)

// growingSettings returns a match whose openings Run generates.
func growingSettings(t *testing.T, games int, names ...string) *Settings {
	settings := newSettings(t, "hex", "5", games)
	for _, name := range names {
		settings.Engines = append(settings.Engines, mockEngine(name, "seed={seed}"))
	}
	settings.Openings, settings.OpeningMoves = nil, new(3)
	return settings
}

// evenList stands in for an engine's choice of openings.
func evenList(openings ...string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, opening := range openings {
			if !yield(opening, nil) {
				return
			}
		}
	}
}

// courses lists who played what, by number.
func courses(tally *Tally) (all []string) {
	for g := range tally.finished() {
		all = append(all, fmt.Sprint(g.Seats[0].Name, g.Seats[1].Name, g.Moves))
	}
	return all
}

func mustMerge(t *testing.T, out string, paths ...string) *Tally {
	t.Helper()
	tally, err := Merge(paths, out)
	if err != nil {
		t.Fatal(err)
	}
	return tally
}

func TestAGrownMatchPlaysTheSameGames(t *testing.T) {
	if testing.Short() {
		t.Skip("starts 240 engines")
	}
	t.Parallel()
	options := Options{Concurrency: 2, EvenOpenings: evenList("a1 b1 c1", "a2 b1 c1", "a3 b1 c1", "a4 b1 c1", "a5 b1 c1", "b2 b1 c1")}
	want := mustRun(t, growingSettings(t, 60, "a", "b"), options)
	options.Out = t.TempDir()
	first := mustRun(t, growingSettings(t, 10, "a", "b"), options)
	mustRun(t, growingSettings(t, 60, "a", "b"), options)
	grown := mustMerge(t, "", options.Out)
	if !reflect.DeepEqual(grown.settings, want.settings) || !slices.Equal(courses(grown), courses(want)) || grown.played != 60 {
		t.Errorf("grown:\n%v\nat once:\n%v", courses(grown), courses(want))
	}
	if !reflect.DeepEqual(grown.games[:10], first.games) {
		t.Error("the first games were played again")
	}
}

func TestAMatchGainsEngines(t *testing.T) {
	t.Parallel()
	for _, gauntlet := range []bool{false, true} {
		out := t.TempDir()
		run := func(dir string, games int, names ...string) *Tally {
			settings := growingSettings(t, games, names...)
			settings.Gauntlet = gauntlet
			return mustRun(t, settings, Options{Out: dir, Concurrency: 2})
		}
		first := run(out, 3, "a", "b")
		writeText(t, filepath.Join(out, "game-0003.sgf"), "annotated")
		run(out, 3, "a", "b", "c")
		run(out, 4, "a", "b", "c")
		grown, want := mustMerge(t, "", out), run("", 4, "a", "b", "c")
		if !slices.Equal(slices.Sorted(slices.Values(courses(grown))), slices.Sorted(slices.Values(courses(want)))) ||
			!reflect.DeepEqual(untimed(grown), untimed(want)) {
			t.Errorf("grown:\n%v\nat once:\n%v", untimed(grown), untimed(want))
		}
		if !reflect.DeepEqual(grown.games[:3], first.games) || readText(t, filepath.Join(out, "game-0003.sgf")) != "annotated" {
			t.Error("the first games have changed")
		}
	}
}

func TestANewEngineCanBeMended(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	run := func(commands ...[]string) (*Tally, error) {
		settings := growingSettings(t, 2)
		for _, command := range commands {
			settings.Engines = append(settings.Engines, Engine{Command: command})
		}
		settings.Engines[1].Name = "b"
		NameEngines(settings.Engines)
		return Run(t.Context(), settings, Options{Out: out})
	}
	mock := mockEngine("").Command
	first, _ := run(mock, mock)
	before := readText(t, filepath.Join(out, journalName))
	_, err := run(mock, mock, []string{"no-such-hex-engine"})
	if wantError(t, err, "not found"); readText(t, filepath.Join(out, journalName)) != before {
		t.Error("the journal has changed")
	}
	// The third runs the first's program, which would give that another name.
	grown, err := run(mock, mock, mock)
	if err != nil || grown.played != 6 || grown.settings.Engines[0].Name != first.settings.Engines[0].Name {
		t.Errorf("%v, %v", grown, err)
	}
}

func TestOpeningsOutliveTheNetwork(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	mustRun(t, growingSettings(t, 3, "a", "b"), Options{Out: out, EvenOpenings: evenList("a1 b1 c1", "a2 b1 c1", "a3 b1 c1")})
	broken := Options{Out: out, EvenOpenings: func(yield func(string, error) bool) { yield("", errors.New("no network")) }}
	mustRun(t, growingSettings(t, 4, "a", "b"), broken)
	_, err := Run(t.Context(), growingSettings(t, 6, "a", "b"), broken)
	wantError(t, err, "no network")

	// The first of these is the first of those, upside down and in another order.
	grown := mustRun(t, growingSettings(t, 8, "a", "b"), Options{Out: out, EvenOpenings: evenList("c5 d5 e5", "b3 b1 c1")})
	want := []string{"a1 b1 c1", "a2 b1 c1", "b3 b1 c1", roughOpenings(grown.settings.shape(), 1, 3, 1)[0]}
	if !slices.Equal(grown.settings.Openings, want) {
		t.Errorf("the openings are %q", grown.settings.Openings)
	}
	shorter := growingSettings(t, 8, "a", "b")
	shorter.OpeningMoves = new(2)
	_, err = Run(t.Context(), shorter, Options{Out: out})
	wantError(t, err, "--opening-moves is 3 there and 2 here")
}

func TestOpeningsThatRepeatStayAsTheyAre(t *testing.T) {
	old := growingSettings(t, 6, "a", "b")
	old.Openings = []string{"a1 b1 c1", "a2 b1 c1"}
	grown, err := growingSettings(t, 20, "a", "b").plan(old, evenList("a3 b1 c1"))
	if err != nil || !slices.Equal(grown.Openings, old.Openings) {
		t.Errorf("%+v, %v", grown, err)
	}
}

func TestAHugeMatchDoesNotWaitForAllItsOpenings(t *testing.T) {
	read := 0
	_, err := growingSettings(t, MostGames, "a", "b").plan(nil, func(yield func(string, error) bool) {
		for read = 1; read < MostGames && yield("a1 b1 c1", nil); read++ {
		}
	})
	if err != nil || read != 2000 {
		t.Errorf("%d were read: %v", read, err)
	}
}

func TestGrownShardsMerge(t *testing.T) {
	t.Parallel()
	parts, whole := []string{t.TempDir(), t.TempDir()}, t.TempDir()
	run := func(part int, dir string, names ...string) {
		mustRun(t, growingSettings(t, 4, names...), Options{Out: dir, Shard: shard.Shard{Index: part, Count: 2}})
	}
	run(1, parts[0], "a", "b")
	run(2, parts[1], "a", "b")
	mustMerge(t, whole, parts...)
	run(2, parts[1], "a", "b", "c")
	if some := mustMerge(t, whole, parts...); some.played != 8 || some.planned != 12 {
		t.Errorf("with one shard grown: %d of %d games", some.played, some.planned)
	}
	run(1, parts[0], "a", "b", "c")
	mustMerge(t, whole, parts...)
	got, want := untimed(mustMerge(t, "", whole)), untimed(mustRun(t, growingSettings(t, 4, "a", "b", "c"), Options{}))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("merged:\n%v\none run:\n%v", got, want)
	}
	atOnce := t.TempDir()
	run(2, atOnce, "a", "b", "c")
	_, err := Merge([]string{parts[0], atOnce}, "")
	wantError(t, err, "grew by other steps")
}

func TestGrowthKeepsNumbersAndAddsEachGameOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &Settings{Games: 1, Engines: make([]Engine, 2), Gauntlet: rapid.Bool().Draw(t, "gauntlet"), Openings: []string{""}}
		for range 4 {
			old, next := s, *s
			next.Games += rapid.IntRange(0, 3).Draw(t, "games")
			next.Engines = make([]Engine, len(s.Engines)+rapid.IntRange(0, 2).Draw(t, "engines"))
			if s = &next; s.inherit(old) != nil || !s.keepsNumbersOf(old) {
				t.Fatalf("%v does not follow %v", s.schedule(), old.schedule())
			}
			games, pairs := map[[3]int]bool{}, map[int][3]int{}
			for _, f := range s.schedule() {
				round := [3]int{f.pairing()[0], f.pairing()[1], f.turn / 2}
				if known, ok := pairs[f.pair]; ok && known != round || f.turn >= s.Games {
					t.Fatalf("%+v is out of place", f)
				}
				games[[3]int{f.seats[0], f.seats[1], f.turn / 2}], pairs[f.pair] = true, round
			}
			if n := len(s.pairings()); len(games) != n*s.Games || len(s.schedule()) != len(games) || len(pairs) != n*s.rounds() {
				t.Fatalf("%d games in %d pairs for %+v", len(games), len(pairs), s)
			}
		}
	})
}

// A setting that was added but not compared would mix two matches in one journal.
func TestEverySettingIsCompared(t *testing.T) {
	header, _, _ := strings.Cut(readText(t, "testdata/v1.jsonl"), "\n")
	read := func() *Settings {
		tally, _ := readHeader([]byte(header))
		return tally.settings
	}
	settings, fields := read(), map[string]reflect.Value{}
	for _, part := range []any{settings, settings.SPRT, &settings.Engines[0], &settings.Engines[0].Time} {
		for field, value := range reflect.ValueOf(part).Elem().Fields() {
			fields[field.Name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains([]string{"Engines", "SPRT", "Time", "OpeningMoves", "GrownFrom"}, name) {
			continue // made of the others, or tested above
		}
		field, was := fields[name], reflect.New(fields[name].Type()).Elem()
		was.Set(field)
		for _, other := range []string{`3`, `"doubled"`, `["other"]`, fmt.Sprint(field.IsZero())} {
			if changed := reflect.New(field.Type()); json.Unmarshal([]byte(other), changed.Interface()) == nil {
				field.Set(changed.Elem())
			}
		}
		if settings.changesFrom(read()) == nil {
			t.Errorf("a change of %s goes unseen", name)
		}
		field.Set(was)
	}
}
