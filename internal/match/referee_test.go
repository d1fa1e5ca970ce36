package match

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hexane/board"
	"hexane/record"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		habit  string
		ending Ending
		detail string
	}{
		{"crash=genmove", Crash, "exit status 3; stderr: last words"},
		{"panic", Crash, "stderr: panic: out of ideas"},
		{"crash=play", Crash, `died on "play black`},
		{"hang=genmove", Stall, `no reply to "genmove`},
		{"slow=1100ms", OnTime, "with 1.000 s left"},
		{"occupied", Illegal, "is occupied"},
		{"say=z9", Illegal, "off the board"},
		{"say=", Illegal, "unknown move"},
		{"say=swap-sides", Illegal, "the swap rule is off"},
		{"refuse=genmove", Illegal, `refused "genmove`},
		{"refuse=play", Illegal, `refused "play`},
		{"say=resign", Resignation, ""},
		{"flood", Connection, ""},
		{"split", Connection, ""},
		{"chatter", Connection, ""},
		{"linger", Connection, ""},
	} {
		t.Run(c.habit, func(t *testing.T) {
			t.Parallel()
			settings := newSettings(t, "hex", "5", 2, mockEngine("odd", c.habit), mockEngine("plain"))
			switch c.ending {
			case Stall:
				settings.Stall = 2 * time.Second
			case OnTime:
				settings.Engines[0].Time.Base = time.Second
			}
			// The second game shows that a dead engine is started again.
			tally := mustRun(t, settings, Options{})
			for _, g := range tally.games {
				if g.Ending != c.ending || !strings.Contains(g.Detail, c.detail) || strings.Contains(g.Detail, "\x1b") {
					t.Errorf("game %d ended %s %q, want %s %q", g.Number, g.Ending, g.Detail, c.ending, c.detail)
				}
			}
			odd, plain := tally.Report().Engines[0], tally.Report().Engines[1]
			if c.ending != Connection && plain.Wins != 2 || plain.Faults != 0 {
				t.Errorf("the sound engine has %d wins and %d faults", plain.Wins, plain.Faults)
			}
			if c.ending.isFault() != (odd.FaultKinds[c.ending] == 2 && plain.WithoutFaults.Pairs.Count() == 0) {
				t.Errorf("faults %v, pairs without %v", odd.FaultKinds, plain.WithoutFaults.Pairs)
			}
		})
	}
}

func TestOnlyClocksAreStrict(t *testing.T) {
	t.Parallel()
	const pause = 30 * time.Millisecond
	for name, control := range map[string]TimeControl{
		"a time a move": {MoveTime: time.Millisecond},
		"a margin":      {Base: time.Millisecond},
	} {
		settings := newSettings(t, "hex", "3", 1, mockEngine("slow", fmt.Sprint("slow=", pause)), mockEngine("quick"))
		if settings.Engines[0].Time = control; control.Base > 0 {
			settings.TimeMargin = time.Minute
		}
		slow := mustRun(t, settings, Options{}).Report().Engines[0]
		if slow.Faults != 0 || slow.SecondsPerMove < pause.Seconds() {
			t.Errorf("with %s: %d faults, %g s a move", name, slow.Faults, slow.SecondsPerMove)
		}
		if cpu := slow.CPUSecondsPerMove; cpu != nil && *cpu > slow.SecondsPerMove/2 {
			t.Errorf("sleeping took %g s of CPU a move", *cpu)
		}
	}
}

func TestCommandsSent(t *testing.T) {
	const start = "boardsize 3|clear_board|param_game allow_swap 0|"
	clock := TimeControl{Base: 100500 * time.Millisecond, Increment: 100 * time.Second}
	for _, c := range []struct {
		engine       Engine
		refuse, want string
	}{
		{Engine{Init: []string{"one 1", "two 2"}}, "", "one 1|two 2|" + start + "genmove black|play white .."},
		{Engine{Time: TimeControl{MoveTime: time.Second / 4}}, "", start + "param_mohex max_time 0.25|genmove"},
		{Engine{Time: TimeControl{MoveTime: time.Second}}, "param_mohex", start + "param_mohex max_time 1|time_settings 0 1 1|genmove"},
		{Engine{Time: TimeControl{Playouts: 7}}, "param_mohex", ".*|kata-set-param maxVisits 7|param.*|kata-set-param maxTime 86400|genmove"},
		{Engine{Time: TimeControl{Playouts: 7}}, "", start + "known_command hexane-playouts|param_mohex max_games 7|param_mohex max_time 86400|genmove"},
		{Engine{Time: TimeControl{Playouts: 7}}, "known_command", start + "known_command hexane-playouts|param_mohex max_games 7"},
		{Engine{Time: TimeControl{Playouts: 7}, Command: []string{"hexane-playouts"}}, "",
			start + "known_command hexane-playouts|hexane-playouts 7|param_mohex max_time 86400|genmove"},
		{Engine{Time: clock}, "", start + `kata-time_settings fischer 100.5 100|time_left black 100.5 0|genmove black|` +
			`play white ..|time_left black (19\d|200\.[0-4])`},
		{Engine{Time: clock}, "kata-time_settings", ".*|time_settings 100 0 0|time_left black 100 0|genmove"},
		{Engine{Time: clock}, "time_left", ".*|time_left black 100.5 0|genmove black|play white ..|genmove"},
		{Engine{Time: clock, Preset: MoHex}, "", "param_mohex max_memory 1000000000|" + start +
			"param_mohex use_time_management 1|time_left black 100.5|genmove"},
	} {
		log := filepath.Join(t.TempDir(), "log")
		c.engine.Name, c.engine.Command = "logged", mockEngine("", append(c.engine.Command, "log="+log, "refuse="+c.refuse)...).Command
		settings := newSettings(t, "hex", "3", 1, c.engine, mockEngine("other"))
		settings.Openings = []string{""}
		mustRun(t, settings, Options{})
		want := regexp.MustCompile("(?s)^" + regexp.MustCompile(`\|([a-z])`).ReplaceAllString(c.want, "\n$1"))
		if got := readText(t, log); !want.MatchString(got) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestEngineThatCannotStartStopsTheMatch(t *testing.T) {
	for want, engine := range map[string]Engine{
		"executable file not found":    {Name: "odd", Command: []string{"no-such-hex-engine"}},
		"last words":                   mockEngine("odd", "crash=boardsize"),
		`refused "boardsize 5 5"`:      mockEngine("odd", "refuse=boardsize"),
		`refused "typo 1"`:             {Name: "odd", Command: mockEngine("", "refuse=typo").Command, Init: []string{"typo 1"}},
		`refused "param_mohex max_gam`: {Name: "odd", Command: mockEngine("", "refuse=param_mohex,kata-set-param").Command, Time: TimeControl{Playouts: 9}},
	} {
		tally, err := Run(t.Context(), newSettings(t, "hex", "5", 4, mockEngine("plain"), engine), Options{Concurrency: 2})
		if wantError(t, err, want); tally.played != 0 {
			t.Errorf("%d games were scored", tally.played)
		}
	}
}

// A mock keeps its own board and refuses what does not fit it, so a game that
// is played out shows that each side was told the game in its own terms.
func TestSwapDialects(t *testing.T) {
	dialects := map[string]Engine{
		"both":   mockEngine("", "swap=swap-sides"),
		"pieces": mockEngine("", "swap=swap-pieces", "knows=swap-pieces"),
		"sides":  mockEngine("", "swap=swap-sides", "knows=swap-sides"),
		"mohex":  {Command: mockEngine("", "swap=swap-pieces", "knows=swap-pieces", "mohex").Command, SwapDialect: MoHex},
	}
	for _, size := range []string{"5", "6x4"} {
		settings := newSettings(t, "hex", size, 2)
		for name, engine := range dialects {
			engine.Name = name
			settings.Engines = append(settings.Engines, engine)
		}
		settings.Swap, settings.Openings = true, []string{"b1"}
		out := t.TempDir()
		for _, g := range mustRun(t, settings, Options{Out: out}).games {
			form, black := "swap-sides", g.Seats[1].Name
			if g.Seats[1].Name == "pieces" {
				form, black = "swap-pieces", g.Seats[0].Name
			}
			if g.Ending != Connection || g.Moves[1] != form {
				t.Errorf("%s: %+v", size, g)
			}
			checkSGF(t, out, g, black)
		}
	}
}

// checkSGF reads a game's record back, and holds it to the journal.
func checkSGF(t *testing.T, dir string, g *Game, black string) {
	t.Helper()
	r, err := record.ReadFile(filepath.Join(dir, fmt.Sprintf("game-%04d.sgf", g.Number)), record.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_, end, err := r.Replay()
	initial := strings.ToUpper(end.Winner().String()[:1])
	if err != nil || end.Moves() != len(g.Moves) || r.Root.Get("RE") != initial+"+" ||
		r.Root.Get("P"+initial) != g.Seats[g.Winner].Name || r.Root.Get("PB") != black {
		t.Errorf("%s (%v) is not %+v", r.SGF(), err, g)
	}
}

func TestEveryShape(t *testing.T) {
	for _, c := range [][2]string{{"hex", "1"}, {"hex", "26"}, {"hex", "3x7"}, {"rectangle", "4x5"}, {"atoll", "11"}, {"unlur", "4"}} {
		games := 2
		if c[0] == "unlur" {
			games = 16 // so that each player takes the contract
		}
		settings := newSettings(t, c[0], c[1], games, mockEngine("a]\\", "seed=1"), mockEngine("b", "seed=2"))
		out, blackSeats := t.TempDir(), map[int]bool{}
		for _, g := range mustRun(t, settings, Options{Out: out}).games {
			black := 0
			for i, move := range g.Moves {
				if move == "pass" {
					black = i % 2
				}
			}
			blackSeats[black] = true
			checkSGF(t, out, g, g.Seats[black].Name)
		}
		if contract := settings.shape().Rules().Contract; contract != blackSeats[1] || !blackSeats[0] {
			t.Errorf("%v: the seats that had Black are %v", c, blackSeats)
		}
	}
}

func TestForfeitInSGF(t *testing.T) {
	g := Game{Number: 7, Seats: [2]Seat{{Name: "a"}, {Name: "b"}}, Winner: 1, Colour: board.Black.String(),
		Ending: OnTime, Detail: "late", Moves: []string{"b2", "swap-sides"}}
	text, err := g.sgf(mustShape(t, "hex", "3"))
	for _, want := range []string{"PB[b]", "PW[a]", "RE[B+Time]", "W[forfeit]", "game 7: a loses (time): late"} {
		if !strings.Contains(text, want) {
			t.Errorf("%s (%v) lacks %s", text, err, want)
		}
	}
}

// BenchmarkMove times whole moves between instant engines, with the journal:
// an upper bound on what the runner costs.
func BenchmarkMove(b *testing.B) {
	settings := newSettings(b, "hex", "11", 100, mockEngine("a"), mockEngine("b"))
	for i := range settings.Engines {
		settings.Engines[i].Time.Base = time.Hour
	}
	moves := 0
	for b.Loop() {
		for _, e := range mustRun(b, settings, Options{Out: b.TempDir()}).Report().Engines {
			moves += e.Moves
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(moves), "µs/move")
}
