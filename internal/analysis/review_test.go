package analysis

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/record"
	"hexane/search"
)

func stepsOf(t *testing.T, size, moves string) []record.Step {
	t.Helper()
	game, err := record.Read(strings.NewReader(moves), record.Options{Size: size})
	if err != nil {
		t.Fatal(err)
	}
	steps, _, err := game.Replay()
	if err != nil {
		t.Fatal(err)
	}
	return steps
}

// The budget is too small to prove whole games, so proofs and estimates meet.
func TestReviewAgreesWithItselfAndTheSolver(t *testing.T) {
	shape, _ := board.ParseShape("hex", "6")
	random, solver, open := rand.New(rand.NewPCG(3, 4)), dfpn.New(dfpn.Options{Threads: 1}), 0
	wins := func(pos board.Position) bool {
		return solver.Solve(t.Context(), pos, dfpn.Limits{}).Winner == pos.ToPlay()
	}
	for range 12 {
		pos := board.New(shape)
		for range 8 {
			pos = pos.After(pos.Legal()[random.IntN(len(pos.Legal()))])
		}
		r, err := NewReviewer(options, search.Limits{Playouts: 10}).Review(t.Context(), gameTo(t, pos), nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, m := range r.Moves {
			mover, bad := m.Node.Colour, m.Verdict.Marked()
			switch {
			case m.Proven == board.None:
				open++
			case wins(m.After) != (m.Proven != mover):
				t.Errorf("%s: move %d is proven for the wrong player", r.Record.SGF(), m.Number)
			}
			if lostBefore := i > 0 && r.Moves[i-1].Proven == mover.Opponent(); lostBefore && (bad || m.Proven != mover.Opponent()) {
				t.Errorf("%s: move %d was made in a lost position, but got %+v", r.Record.SGF(), m.Number, m)
			}
			if lost := r.Losing; lost != nil && m.Number >= lost.Number && r.WinrateOf(lost.Node.Colour, m) >= 0.5 {
				t.Errorf("%s: move %d lost, but the loser leads at %d", r.Record.SGF(), lost.Number, m.Number)
			}
			if last := r.Moves[len(r.Moves)-1]; r.LostBy > 0 && m.Number >= r.LostBy && m.Proven != last.Proven {
				t.Errorf("%s: lost by move %d, but not at %d", r.Record.SGF(), r.LostBy, m.Number)
			}
		}
	}
	if open == 0 || open > 80 {
		t.Errorf("%d positions were left open, which tests little", open)
	}
}

// sketch is a table whose searches are made up, so that no test rests on a network.
type sketch struct {
	*table
	t     *testing.T
	turns []turn
}

const sketchMargin = 0.2

// newSketch takes a game on 11x11.
func newSketch(t *testing.T, moves string) sketch {
	s := sketch{table: &table{byKey: map[tableKey]*node{}}, t: t}
	s.turns = s.addTurns(stepsOf(t, "11", moves))
	for i := range s.turns {
		s.turns[i].margin = sketchMargin
	}
	return s
}

func (s sketch) reach(moves string) *node {
	n := s.turns[0].before
	for name := range strings.FieldsSeq(moves) {
		n = s.play(n, movesOf(s.t, n.pos, name)[0])
	}
	return n
}

// guess says what a search chose after some moves, and how the mover stands.
func (s sketch) guess(moves, best string, winrate float64) *node {
	n := s.reach(moves)
	n.guesses, n.followed = append(n.guesses, guess{movesOf(s.t, n.pos, best), winrate}), true
	return n
}

func (s sketch) verdict(number int) Verdict {
	s.update()
	t := s.turns[number-1]
	return t.verdict(t.loss() - t.margin)
}

func movesOf(t *testing.T, pos board.Position, names string) (moves []board.Move) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		move, err := pos.Shape().ParseMove(name)
		if err != nil {
			t.Fatal(err)
		}
		moves = append(moves, move)
	}
	return moves
}

func TestOnlyAClearLossIsMarked(t *testing.T) {
	for i, c := range []struct {
		// The mover's win rates after the engine's choice and the move played. 0 and 1 are proven.
		best, played float64
		unexamined   bool
		nearRefuted  bool
		want         Verdict
	}{
		{best: 0.5, played: 0.6, want: Best},
		{best: 0.6, played: 0.45, want: Good},
		{best: 0.6, played: 0.35, want: Inaccuracy},
		{best: 0.6, played: 0.25, want: Mistake},
		{best: 0.6, played: 0.15, want: Blunder},
		{best: 0.6, played: 0.15, unexamined: true, want: Unsure},
		{best: 0.6, played: 0.15, nearRefuted: true, want: Unsure},
		{best: 0.7, played: 0, want: Unsure},
		{best: 0.95, played: 0, want: Blunder},
		{best: 1, played: 0.6, want: Unsure},
		{best: 1, played: 0.1, want: Blunder},
		{best: 1, played: 0, want: Blunder},
	} {
		s := newSketch(t, "a1")
		s.guess("", "f6", min(c.best, 0.99))
		rival, played := s.guess("f6", "b2", 1-c.best), s.guess("a1", "b2", 1-c.played)
		for _, n := range []*node{rival, played} {
			if winrate := n.guesses[0].winrate; winrate == 0 || winrate == 1 {
				n.prove(winrate == 1, n.guesses[0].line)
			}
		}
		if rival.followed = !c.unexamined; c.nearRefuted {
			rival.nodes, rival.toWin, rival.toLose = 500, 200, 9000
		}
		if got := s.verdict(1); got != c.want {
			t.Errorf("case %d: %s, want %s", i, got, c.want)
		}
	}
}

// The engine likes Black until c3, and only its own moves lead there from a1.
func TestALossIsChargedToTheMoveThatAllowedIt(t *testing.T) {
	s := newSketch(t, "a1 b2 c3")
	s.guess("", "f6", 0.7)
	s.guess("f6", "b2", 0.3)
	s.guess("a1", "b2", 0.3)
	s.guess("a1 b2", "c3", 0.7)
	s.guess("a1 b2 c3", "d4", 0.95)
	if first, third := s.verdict(1), s.verdict(3); !first.Marked() || third != Best {
		t.Errorf("a1 is %s and c3 is %s", first, third)
	}
	run := reviewRun{turns: s.turns}
	if suspect, found := run.suspect(); !found || suspect.Node != s.turns[2].Node {
		t.Fatal("nobody asks whether Black had something better than c3")
	}
	s.guess("a1 b2", "e5", 0.7)
	s.guess("a1 b2 e5", "d4", 0.3)
	if first, third := s.verdict(1), s.verdict(3); first.Marked() || third != Blunder {
		t.Errorf("with e5 to save it, a1 is %s and c3 is %s", first, third)
	}
}

// White's b2 is a surprise to the engine, and may be as good against f6.
func TestAMoveIsNotBlamedForWhatTheEngineOverlooks(t *testing.T) {
	s := newSketch(t, "a1 b2")
	s.guess("", "f6", 0.7)
	s.guess("f6", "k1", 0.3)
	s.guess("a1", "k1", 0.3)
	s.guess("a1 b2", "c3", 0.1)
	if got := s.verdict(1); got != Unsure || s.turns[0].winrate() > 0.11 {
		t.Errorf("a1 is %s, and wins %v", got, s.turns[0].winrate())
	}
}

func TestSpan(t *testing.T) {
	steps := stepsOf(t, "11", "a1 b1 c1 d1 e1 f1")
	for _, c := range []struct {
		// Black's win rates. 0 and 1 are proven.
		winrates []float64
		want     *Span
	}{
		{[]float64{0.5, 1, 0.6, 0.1, 0, 0}, &Span{board.Black, 2, 5, true}},
		{[]float64{0.9, 0.1, 0.85, 0.55, 0.3, 0.1}, &Span{board.Black, 3, 6, false}},
		{[]float64{0.5, 0.6, 0.4, 0.1, 0.1, 0}, &Span{board.Black, 2, 4, false}},
		{[]float64{0.4, 0.3, 0.2, 0.1, 0.1, 0}, nil},
		{[]float64{0.9, 0.8, 0.7, 0.6, 0.5, 0.4}, nil},
	} {
		r := Review{Complete: true, Winner: board.White, Final: steps[5].After}
		for i, winrate := range c.winrates {
			proven := map[float64]board.Colour{0: board.White, 1: board.Black}[winrate]
			r.Moves = append(r.Moves, Move{Step: steps[i], Number: i + 1, BlackWinrate: winrate, Proven: proven})
		}
		if r.findProvenEnding(); !reflect.DeepEqual(r.Span(), c.want) {
			t.Errorf("%v: got %+v, want %+v", c.winrates, r.Span(), c.want)
		}
	}
}

func TestResigningOutOfTurnGivesNoFreeMove(t *testing.T) {
	r := review(t.Context(), t, "3", "(;GM[11]SZ[3];B[a1];B[resign])", nil)
	if r.Losing == nil || r.Losing.Number != 1 || r.Moves[1].Winrate != 0 || r.Moves[1].Proven != board.White {
		t.Errorf("lost by %+v, and then %+v", r.Losing, r.Moves[1])
	}
}

func TestASwapOfSidesLeavesOneLoserAtEachMove(t *testing.T) {
	r := review(t.Context(), t, "4", "b3 swap-sides", nil)
	if first, second := r.Moves[0], r.Moves[1]; first.Verdict != Unrated || first.Proven != board.White || second.Proven != board.Black || r.LostBy != 2 {
		t.Errorf("lost by %d: %+v, then %+v", r.LostBy, first, second)
	}
}

func TestMarginsFollowSizeAndPhase(t *testing.T) {
	table := margins{{100, [Phases]float64{0.1, 0.2, 0.3}}, {300, [Phases]float64{0.3, 0.4, 0.5}}}
	for _, c := range []struct {
		size   string
		stones int
		want   float64
	}{{"5", 0, 0.1}, {"10", 9, 0.1}, {"10", 11, 0.2}, {"10", 60, 0.3}, {"10x20", 25, 0.3}, {"26", 0, 0.3}} {
		shape, _ := board.ParseShape("hex", c.size)
		pos := board.New(shape)
		for cell := range board.Move(c.stones) {
			pos = pos.After(cell)
		}
		if got := table.at(pos); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%d stones on %s: %v, want %v", c.stones, c.size, got, c.want)
		}
	}
}

func gameTo(t *testing.T, pos board.Position) *record.Game {
	t.Helper()
	game, err := record.FromPosition(pos)
	if err != nil {
		t.Fatal(err)
	}
	return game
}
