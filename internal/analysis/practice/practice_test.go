package practice

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/testutil/brute"
	"hexane/internal/testutil/treetest"
)

func parse(t *testing.T, pos board.Position, name string) board.Move {
	t.Helper()
	m, err := pos.Shape().ParseMove(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func winner(t *testing.T, pos board.Position) board.Colour {
	return newSolver().Solve(t.Context(), pos, dfpn.Limits{}).Winner
}

func winningMoves(t *testing.T, pos board.Position) []string {
	return pos.Shape().Names(newSolver().SolveAll(t.Context(), pos, dfpn.Limits{}).Winning)
}

func answer(t *testing.T, pos board.Position) Reply {
	t.Helper()
	r, err := Answer(t.Context(), pos)
	if err != nil {
		t.Fatalf("%v\n%v", err, pos)
	}
	return r
}

func TestEveryPuzzleHasOneWinningMove(t *testing.T) {
	puzzles, err := Puzzles()
	if err != nil || len(puzzles) < 200 {
		t.Fatalf("%d puzzles: %v", len(puzzles), err)
	}
	ids, positions, grade := map[string]bool{}, map[uint64]bool{}, 1
	for i, p := range puzzles {
		pos := treetest.Position(t, fmt.Sprintf("hex %s %s", p.Size, p.Moves))
		if ids[p.ID] || positions[pos.Hash()] || p.Grade != grade && p.Grade != grade+1 {
			t.Errorf("puzzle %s is a repeat, or out of order", p.ID)
		}
		ids[p.ID], positions[pos.Hash()], grade = true, true, p.Grade
		if testing.Short() && i%25 != 0 {
			continue
		}
		if got := winningMoves(t, pos); !slices.Equal(got, []string{p.Answer}) {
			t.Errorf("puzzle %s is won by %v, not by %s alone", p.ID, got, p.Answer)
		}
	}
	if grade != Grades {
		t.Errorf("the last grade is %d", grade)
	}
}

// setUp returns a diagram without its last move.
func setUp(t *testing.T, d Diagram) board.Position {
	pos := treetest.Position(t, "hex "+d.Size)
	for c, names := range map[board.Colour][]string{board.Black: d.Black, board.White: d.White} {
		for _, name := range names {
			if err := pos.Set(parse(t, pos, name), c); err != nil {
				t.Fatal(err)
			}
		}
	}
	if c, err := board.ParseColour(d.LastColour); err == nil {
		pos.SetToPlay(c)
	}
	return pos
}

func TestLessonsTellTheTruth(t *testing.T) {
	ids := map[string]bool{}
	for _, lesson := range Lessons() {
		for _, e := range lesson.Exercises {
			if ids[e.ID] {
				t.Errorf("two exercises are called %s", e.ID)
			}
			ids[e.ID] = true
			t.Run(e.ID, func(t *testing.T) {
				pos := setUp(t, e.Diagram)
				if e.Last != "" {
					pos = treetest.After(t, pos, parse(t, pos, e.Last))
				}
				checkAnswers(t, e, pos)
				checkLine(t, e, pos)
				checkShading(t, e.Diagram)
			})
		}
	}
}

func checkAnswers(t *testing.T, e Exercise, pos board.Position) {
	got := winningMoves(t, pos)
	if e.Swap && winner(t, treetest.After(t, pos, board.SwapPieces)) == pos.ToPlay() {
		got = append(got, "swap-pieces")
	}
	if len(got) == 0 || strings.Join(got, " ") != e.Answers {
		t.Errorf("the winning moves are %v, not [%s]", got, e.Answers)
	}
}

func checkLine(t *testing.T, e Exercise, pos board.Position) {
	learner := pos.ToPlay()
	for name := range strings.FieldsSeq(e.Line) {
		if pos = treetest.After(t, pos, parse(t, pos, name)); winner(t, pos) != learner {
			t.Errorf("%s throws the win away", name)
		}
	}
}

// checkShading proves that the shaded cells are a template: Black wins through
// them alone with White to move, and needs every one.
func checkShading(t *testing.T, d Diagram) {
	if d.Shaded == nil {
		return
	}
	template := append(slices.Clone(d.Shaded), d.Last)
	without := func(taken string) board.Colour {
		pos := setUp(t, d)
		for _, cell := range pos.Legal() {
			if name := pos.Shape().Name(cell); name == taken || !slices.Contains(template, name) {
				_ = pos.Set(cell, board.White)
			}
		}
		return winner(t, pos)
	}
	if without("") != board.Black {
		t.Error("the shaded cells are not enough")
	}
	for _, name := range template {
		if without(name) != board.White {
			t.Errorf("%s is shaded, but not needed", name)
		}
	}
}

func TestRepliesAgreeWithBruteForce(t *testing.T) {
	random, reference, settled := rand.New(rand.NewPCG(1, 2)), brute.Solver{}, 0
	for i := range 150 {
		pos := brute.Random(random, treetest.Position(t, []string{"hex 4", "hex 5x4"}[i%2]).Shape(), 7+i%4)
		r := answer(t, pos)
		next := treetest.After(t, pos, r.Move)
		if r.Winner != reference.Winner(pos) || r.Winner != reference.Winner(next) {
			t.Fatalf("%+v\n%v", r, pos)
		}
		if !r.Settled || len(r.Bridges) == 0 {
			continue
		}
		// The bridges must hold with the loser on every other cell, and to move.
		if settled++; r.Winner == pos.ToPlay() {
			pos = next
		}
		for _, cell := range pos.Legal() {
			if !slices.Contains(r.Bridges, cell) {
				_ = pos.Set(cell, r.Winner.Opponent())
			}
		}
		if reference.Winner(pos) != r.Winner {
			t.Fatalf("%+v\n%v", r, pos)
		}
	}
	if settled < 10 {
		t.Errorf("only %d positions were won by bridges", settled)
	}
}

func TestTheDefenceFightsWhereItMatters(t *testing.T) {
	for _, c := range []struct{ why, position, want string }{
		{"it blocks a win in one", "hex 4 b:b1 b:b2 w:a4 b:b3 b:d2", "b4"},
		{"it attacks the ziggurat, not a bridge", "hex 5 b:d2 w:c2 w:e2 w:b3 w:c3 w:b4 b:d3", "e3 c4 d4 e4 b5 c5 d5 e5"},
	} {
		pos := treetest.Position(t, c.position)
		if r := answer(t, pos); r.Winner != board.Black || r.Settled || !strings.Contains(c.want, pos.Shape().Name(r.Move)) {
			t.Errorf("%s: %s, %+v\n%v", c.why, pos.Shape().Name(r.Move), r, pos)
		}
	}
}

func TestAnswerRefusesWhatItCannotSolve(t *testing.T) {
	if _, err := Answer(t.Context(), treetest.Position(t, "atoll 11")); err == nil || !strings.Contains(err.Error(), "Hex only") {
		t.Error(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Answer(ctx, treetest.Position(t, "hex 11")); !errors.Is(err, ErrTooHard) {
		t.Error(err)
	}
}
