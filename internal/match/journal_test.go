package match

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hexane/internal/match/stats"
	"hexane/internal/support/shard"
)

func seededSettings(t *testing.T, games int) *Settings {
	return newSettings(t, "hex", "5", games, mockEngine("a", "seed={seed}"), mockEngine("b", "seed={seed}"))
}

// untimed returns the report without the figures that differ from run to run.
func untimed(tally *Tally) Report {
	r := tally.Report()
	for i := range r.Engines {
		e := &r.Engines[i]
		e.SecondsPerMove, e.SecondsPerGame, e.CPUSecondsPerMove, e.seconds, e.cpuSeconds = 0, 0, nil, 0, 0
	}
	return r
}

func TestShardsMergeToOneRun(t *testing.T) {
	t.Parallel()
	settings := seededSettings(t, 4)
	settings.Engines = append(settings.Engines, mockEngine("c", "seed={seed}"))
	want := untimed(mustRun(t, settings, Options{Concurrency: 3}))

	parts, out := []string{t.TempDir(), t.TempDir()}, t.TempDir()
	for i, dir := range parts {
		mustRun(t, settings, Options{Out: dir, Shard: shard.Shard{Index: i + 1, Count: 2}})
	}
	if half, err := Merge(parts[1:], out); err != nil || half.played != 6 || half.Finished() {
		t.Fatalf("one shard gives %v, %v", half, err)
	}
	for _, paths := range [][]string{parts, {parts[1], parts[0], parts[1]}, {filepath.Join(out, journalName)}} {
		merged, err := Merge(paths, out)
		if err != nil {
			t.Fatal(err)
		}
		if got := untimed(merged); !reflect.DeepEqual(got, want) {
			t.Errorf("merged:\n%v\none run:\n%v", got, want)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(out, "*.sgf")); len(files) != 12 {
		t.Errorf("the merge wrote %d records", len(files))
	}

	again := t.TempDir()
	mustRun(t, settings, Options{Out: again, Shard: shard.Shard{Index: 1, Count: 6}})
	_, err := Merge([]string{parts[0], again}, "")
	wantError(t, err, "game 1 was also played in another journal")
	_, err = Merge([]string{parts[0], "testdata/v1.jsonl"}, "")
	wantError(t, err, "is from another match")
}

func TestResume(t *testing.T) {
	t.Parallel()
	settings, out := seededSettings(t, 6), t.TempDir()
	path := filepath.Join(out, journalName)
	ctx, interrupt := context.WithCancel(t.Context())
	first, err := Run(ctx, settings, Options{Out: out, Progress: func(tally *Tally) {
		if tally.played == 3 {
			_, err := Run(t.Context(), settings, Options{Out: out})
			wantError(t, err, "another runner is using")
			interrupt()
		}
	}})
	if wantError(t, err, "canceled"); first.played != 3 {
		t.Fatalf("%d games before the interrupt", first.played)
	}
	before := readText(t, path)
	torn := before + `{"number":4,"sea`
	writeText(t, path, torn)
	lost := filepath.Join(out, "game-0002.sgf")
	sgf := readText(t, lost)
	os.Remove(lost)

	for want, change := range map[string]func(*Settings, *Options){
		"(--games is 6 there and 4 here)":                                          func(s *Settings, _ *Options) { s.Games = 4 },
		"(--seed is 1 there and 2 here)":                                           func(s *Settings, _ *Options) { s.Seed, s.Openings = 2, []string{"a1"} },
		"(engine 2: --playouts is 0 there and 5 here)":                             func(s *Settings, _ *Options) { s.Games, s.Engines[1].Time.Playouts = 8, 5 },
		`(opening 3 is "` + settings.Openings[2] + `" there and "a1" here)`:        func(s *Settings, _ *Options) { s.Games, s.Openings = 8, append(s.Openings[:2], "a1", "b1") },
		"(--shard is 1/1 there and 1/2 here)":                                      func(_ *Settings, o *Options) { o.Shard = shard.Shard{Index: 1, Count: 2} },
		"(--swap is false there and true here; --stall is 1m0s there and 1s here)": func(s *Settings, _ *Options) { s.Swap, s.Stall = true, time.Second },
		`"seed={seed}"] there and [`:                                               func(s *Settings, _ *Options) { s.Engines[0].Command = append(s.Engines[0].Command, "more") },
		`engine 2: its name is "b" there and "c" here`:                             func(s *Settings, _ *Options) { s.Engines = slices.Insert(s.Engines, 1, mockEngine("c")) },
		"the openings there are from --openings or another --opening-moves":        func(s *Settings, _ *Options) { s.OpeningMoves = new(2) },
	} {
		changed, options := seededSettings(t, 6), Options{Out: out}
		change(changed, &options)
		_, err := Run(t.Context(), changed, options)
		if wantError(t, err, want); readText(t, path) != torn {
			t.Fatal("a refused run changed the journal")
		}
	}

	resumed := mustRun(t, settings, Options{Out: out, Concurrency: 2})
	if after := readText(t, path); !strings.HasPrefix(after, before) || strings.Count(after, "\n") != 7 {
		t.Errorf("the journal is now\n%s", after)
	}
	if readText(t, lost) != sgf {
		t.Error("the lost record was not made again")
	}
	if got, want := untimed(resumed), untimed(mustRun(t, settings, Options{})); !reflect.DeepEqual(got, want) {
		t.Errorf("resumed:\n%v\none run:\n%v", got, want)
	}
}

func TestVersion1Journal(t *testing.T) {
	tally, err := Merge([]string{"testdata/v1.jsonl"}, "")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := tally.Report().String(), readText(t, "testdata/v1.txt"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := tally.Summary(); got != "5-1 Elo +280 [-57, +776] LLR 0.74 for new" {
		t.Errorf("the summary is %q", got)
	}
}

func TestVersion2Journal(t *testing.T) {
	tally, err := Merge([]string{"testdata/v2.jsonl"}, "")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := tally.Report().String(), readText(t, "testdata/v2.txt"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDamagedJournals(t *testing.T) {
	sound, path := readText(t, "testdata/v1.jsonl"), filepath.Join(t.TempDir(), journalName)
	for _, c := range [][3]string{
		{sound, "", "not a match journal"},
		{sound, "shopping\nlist\n", "not a match journal"},
		{`"version":1`, `"version":3`, "is version 3"},
		{`"openings":["a2","c1"]`, `"opening_moves":1`, "no openings"},
		{`"games":6`, `"games":6,"grown_from":[{"engines":2,"games":8}]`, "grown from a larger"},
		{`"games":6`, `"games":-6`, "-6 games"},
		{`"number":2`, `"number":1`, "game 1 is there twice"},
		{`"number":2`, `"number":99`, "not part of this match"},
		{`"number":2`, `"numb`, "line 3: damaged"},
		{`"winner":0`, `"winner":7`, "does not fit"},
		{`"colour":"black"`, `"colour":""`, "does not fit"},
		{`"ending":"crash"`, `"ending":"boredom"`, "does not fit"},
		{`["a2","b2"`, `["a2","a2"`, "move 2: cell a2 is occupied"},
	} {
		writeText(t, path, strings.Replace(sound, c[0], c[1], 1))
		_, err := Merge([]string{path}, "")
		wantError(t, err, c[2])
	}
}

func TestSPRTStopsTheMatch(t *testing.T) {
	t.Parallel()
	settings, out := newSettings(t, "hex", "5", 1000, mockEngine("a"), mockEngine("b", "say=resign")), t.TempDir()
	settings.SPRT = &stats.SPRT{Elo0: 0, Elo1: 100, Alpha: 0.05, Beta: 0.05}
	// Each pair won adds log(0.64/0.5) = 0.247, and the bound is log(19) = 2.94.
	r := mustRun(t, settings, Options{Out: out}).Report()
	if r.SPRT.Verdict != stats.AcceptH1 || r.SPRT.Pairs != 12 || r.Games != 24 {
		t.Errorf("%+v after %d games", r.SPRT, r.Games)
	}
	if again := mustRun(t, settings, Options{Out: out}).Report(); !reflect.DeepEqual(again, r) {
		t.Errorf("a decided match went on:\n%v", again)
	}
	settings.Games, out = 4, t.TempDir()
	if r := mustRun(t, settings, Options{Out: out}).Report(); r.SPRT.Verdict != stats.Inconclusive || r.Games != 4 {
		t.Errorf("%+v after %d games", r.SPRT, r.Games)
	}
	settings.Games = 1000
	if grown := mustRun(t, settings, Options{Out: out}).Report(); *grown.SPRT != *r.SPRT || grown.Games != 24 {
		t.Errorf("an undecided test went on to %+v after %d games", grown.SPRT, grown.Games)
	}
}

func TestSPRTWaitsForEarlierPairs(t *testing.T) {
	settings := seededSettings(t, 100)
	settings.SPRT = &stats.SPRT{Elo0: 0, Elo1: 100, Alpha: 0.05, Beta: 0.05}
	tally := newTally(settings, shard.Shard{})
	for number := 100; number > 0; number-- {
		if tally.Finished() {
			t.Fatalf("decided without game %d", number)
		}
		tally.add(Game{Number: number, Winner: number % 2})
	}
	if tally.verdict != stats.AcceptH0 || tally.tested.Count() != 9 {
		t.Errorf("%s after %v", tally.verdict, tally.tested)
	}
}

func TestSchedule(t *testing.T) {
	settings := &Settings{Games: 3, Engines: make([]Engine, 3), Openings: []string{"a1", "b1"}}
	for gauntlet, want := range map[bool][][2]int{
		false: {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}, {0, 1}, {0, 2}, {1, 2}},
		true:  {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {0, 1}, {0, 2}},
	} {
		settings.Gauntlet = gauntlet
		var got [][2]int
		for i, f := range settings.schedule() {
			got = append(got, f.seats)
			if late := i >= len(want)*2/3; late != (settings.opening(f)[0] == "b1") {
				t.Errorf("game %d opens %v", f.number, settings.opening(f))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("gauntlet %v: got %v, want %v", gauntlet, got, want)
		}
	}
}

func TestAFolderOfOtherGamesIsLeftAlone(t *testing.T) {
	out := t.TempDir()
	mine := filepath.Join(out, "game-0001.sgf")
	writeText(t, mine, "my own game")
	_, err := Run(t.Context(), seededSettings(t, 2), Options{Out: out})
	wantError(t, err, "holds game-0001.sgf but no journal")
	_, err = Merge([]string{"testdata/v1.jsonl"}, out)
	wantError(t, err, "holds game-0001.sgf but no journal")
	if entries, _ := os.ReadDir(out); len(entries) != 1 || readText(t, mine) != "my own game" {
		t.Errorf("the folder now holds %v", entries)
	}
}

func TestResumingRemovesTemporaryFiles(t *testing.T) {
	settings, out := seededSettings(t, 2), t.TempDir()
	left, notes := filepath.Join(out, ".hexane-ABCDEF234567.tmp"), filepath.Join(out, ".hexane-notes.tmp")
	writeText(t, notes, "kept")
	mustRun(t, settings, Options{Out: out})
	writeText(t, left, "(;FF[4]")
	mustRun(t, settings, Options{Out: out})
	if _, err := os.Stat(left); err == nil || readText(t, notes) != "kept" {
		t.Error("the wrong files are left")
	}
}
