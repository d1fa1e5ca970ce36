package game

import (
	"strings"
	"testing"
	"time"

	"hexane/board"
	"hexane/search"
)

const (
	black, white = board.Black, board.White
	second       = time.Second
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newGame(t *testing.T, name, size, moves string, settings Settings) *Game {
	t.Helper()
	shape, err := board.ParseShape(name, size)
	must(t, err)
	settings.Search = search.Options{Threads: 1, Seed: 1, Memory: 8 << 20}
	g := New(board.New(shape), settings)
	t.Cleanup(g.Rest)
	_, err = g.PlayAll(strings.Fields(moves))
	must(t, err)
	return g
}

func play(t *testing.T, g *Game, c board.Colour, name string) {
	t.Helper()
	m, err := g.ParseMoveFor(c, name)
	must(t, err)
	must(t, g.Play(c, m))
}

func TestUndoSurvivesAReset(t *testing.T) {
	g := newGame(t, "hex", "3", "b1 swap c3 pass", Settings{})
	copied := New(g.Position(), Settings{})
	for _, want := range []board.Move{board.Pass, 8, board.SwapPieces, 1} {
		if _, last := copied.Position().Last(); last != want || copied.Start() != g.Start() {
			t.Fatalf("the last move is %d, want %d", last, want)
		}
		must(t, copied.Undo())
	}
	if copied.Undo() == nil || copied.Position() != g.Start() {
		t.Error("undo went past the start")
	}
}

func TestPlayAllIsAllOrNone(t *testing.T) {
	g := newGame(t, "hex", "3", "a1", Settings{})
	before := g.Position()
	if i, err := g.PlayAll([]string{"b1", "c1", "a1"}); i != 2 || err == nil {
		t.Errorf("fault at %d: %v", i, err)
	}
	if g.Position() != before || len(g.past) != 1 {
		t.Errorf("the game changed:\n%s", g.Position())
	}
}

func TestTheNextMoverSettlesASwap(t *testing.T) {
	for _, c := range []struct {
		dialect Dialect
		next    board.Colour
		want    board.Move
	}{
		{Auto, black, board.SwapPieces}, {Auto, white, board.SwapSides},
		{MoHex, black, board.SwapSides}, {MoHex, white, board.SwapSides},
	} {
		g := newGame(t, "hex", "5x3", "b1 swap-pieces", Settings{Dialect: c.dialect})
		before := g.Position()
		if g.Play(c.next, 99) == nil || g.Position() != before {
			t.Errorf("%v: an illegal move settled the swap", c)
		}
		play(t, g, c.next, "c3")
		sides := c.want == board.SwapSides
		swapped := g.Position()
		must(t, swapped.Undo())
		if _, got := swapped.Last(); got != c.want || (g.ColourOf(black) == white) != sides || (g.Position().Shape().Size() == "5x3") != sides {
			t.Errorf("%v: the swap was %d\n%s", c, got, g.Position())
		}
	}
}

func TestWhoMaySwap(t *testing.T) {
	for _, c := range []struct {
		name  string
		first board.Colour
		rule  bool
		want  bool
	}{
		{"hex", black, true, true}, {"hex", black, false, false},
		{"hex", white, true, false}, // a swap-pieces, replayed as a stone
		{"rectangle", white, true, true},
	} {
		g := newGame(t, c.name, "5", "", Settings{Swap: c.rule})
		play(t, g, c.first, "c3")
		if g.CanSwap() != c.want || g.Play(c.first, board.SwapSides) == nil {
			t.Errorf("%v: CanSwap is %v, or the first player could swap", c, g.CanSwap())
		}
	}
}

func TestClockCharges(t *testing.T) {
	for name, c := range map[string]struct {
		control TimeControl
		spent   []time.Duration
		want    search.Clock
	}{
		"sudden death":   {TimeControl{Main: 10 * second}, []time.Duration{3, 4}, search.Clock{Main: 3 * second}},
		"flag fallen":    {TimeControl{Main: 2 * second}, []time.Duration{3}, search.Clock{}},
		"Fischer":        {TimeControl{Main: 5 * second, Increment: 2 * second}, []time.Duration{4, 1}, search.Clock{Main: 4 * second, Increment: 2 * second}},
		"capped":         {TimeControl{Main: 5 * second, Increment: 2 * second, Cap: 6 * second}, []time.Duration{0, 0}, search.Clock{Main: 6 * second, Increment: 2 * second}},
		"into byo-yomi":  {TimeControl{Main: 2 * second, Period: 9 * second, Stones: 3}, []time.Duration{1, 3}, search.Clock{Period: 7 * second, Stones: 2}},
		"a new period":   {TimeControl{Period: 9 * second, Stones: 2}, []time.Duration{4, 4}, search.Clock{Period: 9 * second, Stones: 2}},
		"time each move": {TimeControl{Period: 5 * second, Stones: 1}, []time.Duration{4, 4}, search.Clock{Period: 5 * second, Stones: 1}},
	} {
		g := newGame(t, "hex", "3", "", Settings{})
		g.SetTimeControl(c.control)
		for _, seconds := range c.spent {
			g.clocks.of(black).charge(seconds*second, c.control)
		}
		if got, _ := g.TimeLeft(black); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

func mainTime(g *Game, c board.Colour) time.Duration { return g.Limits(c).Clock.Main }

func TestGenerateChargesItsOwnClockOnce(t *testing.T) {
	g := newGame(t, "hex", "5", "", Settings{Playouts: 50})
	g.SetTimeControl(TimeControl{Main: time.Hour})
	began := time.Now()
	_, err := g.Generate(t.Context(), black, nil)
	must(t, err)
	if spent := time.Hour - mainTime(g, black); spent <= unseenLag || spent > time.Since(began)+unseenLag || mainTime(g, white) != time.Hour {
		t.Errorf("black was charged %v, and white has %v", spent, mainTime(g, white))
	}
	g.SetTimeLeft(black, time.Minute, 0)
	play(t, g, white, "pass")
	if mainTime(g, black) != time.Minute {
		t.Errorf("black has %v after being told of a minute", mainTime(g, black))
	}
	must(t, g.Undo())
	must(t, g.Undo())
	if mainTime(g, black) != time.Hour {
		t.Errorf("undo left black %v", mainTime(g, black))
	}
}

func TestClocksFollowThePlayers(t *testing.T) {
	for _, c := range []struct{ name, size, first, trade string }{
		{"hex", "5", "c3", "swap-sides"}, {"hex", "5", "c3", "swap-pieces"}, {"unlur", "4", "d4", "pass"},
	} {
		g := newGame(t, c.name, c.size, c.first, Settings{})
		g.SetTimeLeft(black, 10*second, 0)
		g.SetTimeLeft(white, 20*second, 0)
		play(t, g, white, c.trade)
		if got := mainTime(g, white); got != 10*second {
			t.Errorf("%v: the first player, now white, has %v", c, got)
		}
		g.SetTimeLeft(white, 9*second, 0)
		play(t, g, white, "d2")
		if mainTime(g, white) != 9*second || mainTime(g, black) != 20*second {
			t.Errorf("%v: white has %v and black %v", c, mainTime(g, white), mainTime(g, black))
		}
	}
}

func TestLimits(t *testing.T) {
	onClock := TimeControl{Main: time.Minute}
	for _, c := range []struct {
		settings Settings
		control  TimeControl
		want     time.Duration
	}{
		{Settings{}, TimeControl{}, DefaultMoveTime},
		{Settings{Playouts: 9}, TimeControl{}, 0},
		{Settings{Playouts: 9, MoveTime: second}, TimeControl{}, second},
		{Settings{MoveTime: second}, onClock, 0},
		{Settings{MoveTime: second, CapsClock: true}, onClock, second},
		{Settings{}, TimeControl{Main: time.Minute, MoveCap: 10 * second}, 9 * second},
	} {
		g := newGame(t, "hex", "3", "", c.settings)
		g.SetTimeControl(c.control)
		if got := g.Limits(black); got.MoveTime != c.want || got.Playouts != c.settings.Playouts || (got.Clock == nil) != (c.control.Main == 0) {
			t.Errorf("%+v: limits %+v", c, got)
		}
	}
}

func TestResigningIsOptional(t *testing.T) {
	for _, threshold := range []float64{0, 0.1} {
		// Black has two ways to finish, so White is lost.
		g := newGame(t, "hex", "3", "b1 a1 b2", Settings{Playouts: 2000, ResignBelow: threshold})
		result, err := g.Generate(t.Context(), white, nil)
		must(t, err)
		if resigned := threshold > 0; (result.Move == board.Resign) != resigned || (g.Winner() == black) != resigned || (g.Position().Moves() == 3) != resigned {
			t.Errorf("below %v: move %d, winner %s after %d moves", threshold, result.Move, g.Winner(), g.Position().Moves())
		}
		if must(t, g.Undo()); g.Winner() != board.None {
			t.Error("the resignation outlived an undo")
		}
	}
}

// With the race detector this also shows that pondering stops in time.
func TestPonderingThroughWholeGames(t *testing.T) {
	for name, size := range map[string]string{"hex": "5", "rectangle": "4x5", "atoll": "11", "unlur": "4"} {
		g := newGame(t, name, size, "", Settings{Playouts: 20, Ponder: true, Swap: true})
		for g.Winner() == board.None {
			_, err := g.Generate(t.Context(), g.Position().ToPlay(), nil)
			must(t, err)
			if pondering := g.stopPondering != nil; pondering != (g.Winner() == board.None) {
				t.Fatalf("%s: pondering is %v\n%s", name, pondering, g.Position())
			}
		}
	}
}
