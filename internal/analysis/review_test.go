package analysis

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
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
			mover, bad := m.Node.Colour, m.Verdict == Inaccuracy || m.Verdict == Mistake || m.Verdict == Blunder
			switch {
			case m.Proven == board.None:
				open++
			case wins(m.After) != (m.Proven != mover):
				t.Errorf("%s: move %d is proven for the wrong player", r.Record.SGF(), m.Number)
			}
			if lostBefore := i > 0 && r.Moves[i-1].Proven == mover.Opponent(); lostBefore && (bad || m.Proven != mover.Opponent()) {
				t.Errorf("%s: move %d was made in a lost position, but got %+v", r.Record.SGF(), m.Number, m)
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

func TestAProofAgainstAnEstimateIsUnsure(t *testing.T) {
	guess := func(winrate float64) value { return value{winrate: winrate, bestWinrate: winrate, effort: 1} }
	proof := func(winrate float64) value { return value{winrate: winrate, bestWinrate: winrate, proven: true} }
	nearlyLost := guess(0.4)
	nearlyLost.nodes, nearlyLost.toWin, nearlyLost.toLose = 500, 9000, 200
	step := stepsOf(t, "7", "a1 b1 c1")[2]
	for i, c := range []struct {
		before, after value
		want          Verdict
	}{
		{guess(0.55), proof(1), Unsure},
		{guess(0.95), proof(1), Blunder},
		{proof(1), guess(0.55), Unsure},
		{proof(1), guess(0.95), Blunder},
		{proof(1), proof(1), Blunder},
		{proof(0), proof(1), Lost},
		{guess(0.4), guess(0.75), Mistake},
		{nearlyLost, guess(0.75), Unsure},
	} {
		c.before.pos, c.after.pos, c.before.line = step.Before, step.After, []board.Move{24}
		r := Review{Final: step.After}
		r.Moves = append(r.Moves, r.judge(3, turn{step, &c.before, &c.after}))
		if got := r.Moves[0].Verdict; got != c.want || got == Unsure && len(r.Mistakes()) > 0 {
			t.Errorf("case %d: %s, want %s", i, got, c.want)
		}
	}
}

func TestReasons(t *testing.T) {
	for _, c := range []struct {
		size, moves, best, reply string
		kind                     ReasonKind
		// cell is one that the reason must show.
		cell string
	}{
		{"19", "d5 a19 e4 b19 f4 s1 f5 e5", "c3", "c3", DeadCell, ""},
		{"9", "d2 e1", "e5", "e5", CapturedCell, ""},
		{"5", "a1 b3 e4", "d2", "d2", OutsideMustPlay, "c3"},
		{"5", "c3 b2 d2 d1 b4", "e1", "e1", OutsideMustPlay, "c1"}, // c1 is filled in, but wins
		{"11", "f5 a1 e7 f6 k11", "e6", "e6", BreaksConnection, "e6"},
		{"11", "f5 a1 e7 f6 k11", "g5", "g6", Refuted, ""},
	} {
		turns := newTurns(stepsOf(t, c.size, c.moves))
		last := turns[len(turns)-1]
		shape := last.Before.Shape()
		best, _ := shape.ParseMove(c.best)
		reply, _ := shape.ParseMove(c.reply)
		last.before.line, last.after.line = []board.Move{best}, []board.Move{reply}
		got := explain(knowledge.New(shape), last)
		names := shape.Names(got.Cells)
		if got.Kind != c.kind || c.cell != "" && !slices.Contains(names, c.cell) || slices.Contains(got.Cells, last.Node.Move) {
			t.Errorf("%s: %s with %v, want %s with %v", c.moves, got.Kind, names, c.kind, c.cell)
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
