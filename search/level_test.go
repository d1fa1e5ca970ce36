package search

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/slow"
	"hexane/internal/testutil/treetest"
)

func TestLevelsAreReadAsTheyAreWritten(t *testing.T) {
	want := map[string]Level{"max": 0, "hard": Hard, "medium": Medium, "easy": Easy}
	for i, l := range Ladder() {
		want[strconv.Itoa(i+1)] = l
	}
	if len(Ladder()) < 10 {
		t.Errorf("only %d numbered levels", len(Ladder()))
	}
	for name, level := range want {
		if got, err := ParseLevel(strings.ToUpper(name)); got != level || err != nil || level.String() != name {
			t.Errorf("%q reads as %d (%v), and %d is written %q", name, got, err, level, level)
		}
	}
	for _, name := range []string{"", "0", "-1", "1.5", "101", strconv.Itoa(len(Ladder()) + 1), "unknown"} {
		if _, err := ParseLevel(name); err == nil || !strings.Contains(err.Error(), "want 1 to") {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestNamesArePlacesOnTheLadder(t *testing.T) {
	game := func(level Level) string {
		s := atLevel(level, 1)
		return finish(t, treetest.Position(t, "hex 7"), Limits{}, s, s).String()
	}
	for name, number := range map[Level]Level{Easy: 1, Medium: 9} {
		if name.Place() != int(number) || game(name) != game(number) || game(name) == game(number+1) {
			t.Errorf("%v does not play as level %v", name, number)
		}
	}
	if top := len(Ladder()); Hard.Place() <= top || Max.Place() <= Hard.Place() {
		t.Errorf("hard is at %d and max at %d, on a ladder of %d", Hard.Place(), Max.Place(), top)
	}
}

func atLevel(level Level, seed uint64) *Searcher {
	return New(Options{Level: level, Seed: seed, Memory: 16 << 20})
}

// finish plays a game out. Black's searcher comes first.
func finish(t *testing.T, pos board.Position, limits Limits, players ...*Searcher) board.Position {
	t.Helper()
	for pos.Winner() == board.None {
		if err := pos.Play(pos.ToPlay(), mustSearch(t, players[pos.ToPlay()-board.Black], pos, limits).Move); err != nil {
			t.Fatal(err)
		}
	}
	return pos
}

// With no limits given, a level that failed to bound some decision would hang.
func TestNumberedLevelsFinishEveryGame(t *testing.T) {
	slow.OnOneThread(t)
	for _, text := range []string{"hex 1", "hex 6", "hex 4x5", "rectangle 5x5", "atoll 11", "unlur 4"} {
		finish(t, treetest.Position(t, text), Limits{Swap: true}, atLevel(Ladder()[0], 1), atLevel(Ladder()[8], 2))
	}
}

func TestHigherLevelsWin(t *testing.T) {
	slow.OnOneThread(t)
	const games, apart = 10, 4
	ladder := Ladder()
	for low := 0; low <= apart; low += apart {
		wins := 0
		for game := range uint64(games) {
			players, strong := []*Searcher{atLevel(ladder[low+apart], game+1), atLevel(ladder[low], game+1)}, board.Black
			if game%2 == 1 {
				slices.Reverse(players)
				strong = board.White
			}
			if finish(t, treetest.Position(t, "hex 9"), Limits{}, players...).Winner() == strong {
				wins++
			}
		}
		if wins < 8 {
			t.Errorf("level %s won %d of %d against level %s", ladder[low+apart], wins, games, ladder[low])
		}
	}
}

func TestWeakLevelsVaryAndASeedRepeatsThem(t *testing.T) {
	slow.OnOneThread(t)
	game := func(seed uint64) uint64 {
		s := atLevel(Ladder()[7], seed)
		return finish(t, treetest.Position(t, "hex 11"), Limits{}, s, s).Hash()
	}
	seen := map[uint64]bool{}
	for seed := range uint64(8) {
		seen[game(seed+1)] = true
	}
	if len(seen) < 8 || !seen[game(3)] {
		t.Errorf("8 seeds gave %d games, and a seed repeats its game: %v", len(seen), seen[game(3)])
	}
}

// White has just cut into the bridge from d3 to c5, and only d4 mends it.
func TestWeakLevelsMissAThreatButStayNearTheFight(t *testing.T) {
	pos := treetest.Position(t, "hex 7 d3 b4 c5 e4 e1 d5 b7 c4")
	mend, _ := pos.Shape().ParseMove("d4")
	const tries = 200
	count := func(level Level) (mended, near int) {
		s := atLevel(level, 1)
		for range tries {
			r := mustSearch(t, s, pos, Limits{})
			if r.Proven == board.White {
				t.Fatalf("level %s calls a won position lost", level)
			}
			if r.Move == mend {
				mended++
			}
			if chancesToNotice(pos.Shape(), r.Move, latestStones(pos)) > 1 {
				near++
			}
		}
		return mended, near
	}
	// Two empty cells in five are near the last two stones.
	if mended, near := count(Ladder()[0]); mended == 0 || mended > tries/2 || near < tries*11/20 {
		t.Errorf("level 1 mended the bridge %d times in %d, and stayed near %d times", mended, tries, near)
	}
	if mended, _ := count(Level(numberedLevels)); mended != tries {
		t.Errorf("the top level mended the bridge %d times in %d", mended, tries)
	}
}
