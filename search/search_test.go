package search

import (
	"context"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/testutil/brute"
	"hexane/internal/testutil/slow"
	"hexane/internal/testutil/treetest"
)

func searcher(level Level) *Searcher {
	return New(Options{Threads: 1, Seed: 1, Level: level, Evaluator: Playouts, Memory: 64 << 20})
}

// plainSearcher has playouts and no Hex knowledge.
func plainSearcher() *Searcher {
	return New(Options{Threads: 1, Seed: 1, Evaluator: Playouts, Memory: 64 << 20, Tuning: map[string]float64{"knowledge": 0}})
}

// testedTree is a kind of tree, and how many playouts one of its simulations is worth.
type testedTree struct {
	evaluator Evaluator
	worth     int
}

func (tree testedTree) searcher(threads int, seed uint64) *Searcher {
	return New(Options{Threads: threads, Seed: seed, Evaluator: tree.evaluator, Memory: 64 << 20})
}

func (tree testedTree) plays(pos board.Position) bool {
	return tree.evaluator == Playouts || nn.Supports(pos.Shape())
}

// positions reads some positions, and leaves out those that the tree does not play.
func (tree testedTree) positions(t *testing.T, texts ...string) iter.Seq2[string, board.Position] {
	return func(yield func(string, board.Position) bool) {
		for _, text := range texts {
			if pos := treetest.Position(t, text); tree.plays(pos) && !yield(text, pos) {
				return
			}
		}
	}
}

func onBothTrees(t *testing.T, test func(*testing.T, testedTree)) {
	for _, tree := range []testedTree{{Playouts, 1}, {Net, 40}} {
		t.Run(tree.evaluator.String(), func(t *testing.T) { test(t, tree) })
	}
}

func mustSearch(t *testing.T, s *Searcher, pos board.Position, limits Limits) Result {
	t.Helper()
	r, err := s.Search(t.Context(), pos, limits)
	if err != nil {
		t.Fatal(err)
	}
	if pos.Winner() == board.None && (len(r.Candidates) == 0 || r.Candidates[0].Move != r.Move) {
		t.Fatalf("the move is not the first candidate: %+v", r)
	}
	return r
}

func TestSolvesEndgamesLikeBruteForce(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		random, referee := rand.New(rand.NewPCG(2, 2)), brute.Solver{}
		for _, start := range tree.positions(t, "hex 4", "hex 5", "hex 4x5", "rectangle 4x5", "atoll 11", "unlur 4 pass") {
			s := tree.searcher(2, 0)
			for range 15 {
				pos := treetest.Endgame(start, 10, random)
				r, want := mustSearch(t, s, pos, Limits{Playouts: 2_000_000, Analyse: true}), referee.Winner(pos)
				if r.Proven != want || referee.Winner(treetest.After(t, pos, r.Move)) != want {
					t.Fatalf("proved %v with %s, want %v\n%v", r.Proven, pos.Shape().Name(r.Move), want, pos)
				}
			}
		}
	})
}

func TestNeverMissesAOneMoveWinOrBlock(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		random, wins, blocks := rand.New(rand.NewPCG(3, 3)), 0, 0
		for _, start := range tree.positions(t, "hex 6", "hex 6x5", "rectangle 5x7", "atoll 11", "unlur 4 pass") {
			for i := range 60 {
				start := start
				pos := treetest.Endgame(start, start.Shape().Cells()/3, random)
				me := pos.ToPlay()
				winning := func(c board.Colour) []board.Move {
					return slices.DeleteFunc(pos.Legal(), func(m board.Move) bool {
						next := pos
						return next.Play(c, m) != nil || next.Winner() != c
					})
				}
				want, count := winning(me), &wins
				if len(want) == 0 {
					want, count = winning(me.Opponent()), &blocks
					want = slices.DeleteFunc(want, func(m board.Move) bool { return treetest.After(t, pos, m).Winner() != board.None })
				}
				if len(want) == 0 {
					continue
				}
				*count++
				level := []Level{Max, Hard, Medium, Easy}[i%4]
				if r := mustSearch(t, New(Options{Threads: 1, Level: level, Evaluator: tree.evaluator}), pos, Limits{Playouts: 1}); !slices.Contains(want, r.Move) {
					t.Fatalf("%v played %s\n%v", level, pos.Shape().Name(r.Move), pos)
				}
			}
		}
		if wins < 20 || blocks < 20 {
			t.Errorf("saw only %d wins and %d blocks", wins, blocks)
		}
	})
}

// playOut has two searchers finish a game, Black's first, and returns its end.
func playOut(t *testing.T, pos board.Position, players [2]*Searcher, limits Limits, seen func(board.Position, Result)) board.Position {
	t.Helper()
	for pos.Winner() == board.None {
		r := mustSearch(t, players[pos.ToPlay()-board.Black], pos, limits)
		if seen != nil {
			seen(pos, r)
		}
		pos = treetest.After(t, pos, r.Move)
	}
	return pos
}

func TestAProvenWinIsConverted(t *testing.T) {
	slow.OnOneThread(t)
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		random, early := rand.New(rand.NewPCG(4, 4)), 0
		for range 6 {
			var claimant board.Colour
			start := treetest.Endgame(treetest.Position(t, "hex 7"), 45, random)
			end := playOut(t, start, [2]*Searcher{tree.searcher(1, 1), tree.searcher(1, 1)}, Limits{Playouts: 2000 / tree.worth}, func(pos board.Position, r Result) {
				if claimant == board.None {
					claimant = r.Proven
				} else {
					early++
				}
			})
			if end.Winner() != claimant {
				t.Fatalf("proved for %v but won by %v\n%v", claimant, end.Winner(), end)
			}
		}
		if early < 12 {
			t.Errorf("only %d moves followed a proof", early)
		}
	})
}

func TestAWonGameIsFinishedPromptly(t *testing.T) {
	slow.OnOneThread(t)
	finishes := func(t *testing.T, s *Searcher, text string, playouts, most int) {
		pos := treetest.Position(t, text)
		for moves := 0; pos.Winner() == board.None; moves++ {
			if moves == most {
				t.Fatalf("has not won in %d moves against passes\n%v", moves, pos)
			}
			pos.SetToPlay(board.Black)
			pos = treetest.After(t, pos, mustSearch(t, s, pos, Limits{Playouts: playouts}).Move)
		}
	}
	finishes(t, plainSearcher(), "hex 11", 3000, 16)
	finishes(t, plainSearcher(), "atoll 11", 3000, 18)
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		finishes(t, tree.searcher(1, 1), "hex 9 b:g2 b:f4 b:e6 b:d8", 3000/tree.worth, 5) // one stone for each bridge
		finishes(t, tree.searcher(1, 1), "hex 11", 3000/tree.worth, 16)
	})
}

func TestMediumBeatsEasy(t *testing.T) {
	slow.OnOneThread(t)
	for _, name := range []string{"hex 7", "atoll 11", "unlur 4"} {
		for _, strong := range []board.Colour{board.Black, board.White} {
			players := [2]*Searcher{searcher(Easy), searcher(Easy)}
			players[strong-board.Black] = searcher(Medium)
			pos := treetest.Position(t, name)
			if pos.InContract() {
				pos = treetest.Position(t, name+" d4 c3 pass")
			}
			if end := playOut(t, pos, players, Limits{}, nil); end.Winner() != strong {
				t.Errorf("easy beat medium\n%v", end)
			}
		}
	}
}

func TestSeededRunsRepeat(t *testing.T) {
	slow.OnOneThread(t)
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		for name, start := range tree.positions(t, "hex 9 a4", "atoll 11", "unlur 5") {
			var runs [3]Result
			for i, seed := range []uint64{5, 5, 6} {
				s := tree.searcher(1, seed)
				runs[i] = mustSearch(t, s, start, Limits{Playouts: 6000 / tree.worth, Analyse: true})
				runs[i].Elapsed = 0
			}
			if !reflect.DeepEqual(runs[0], runs[1]) || reflect.DeepEqual(runs[0], runs[2]) {
				t.Errorf("%s: want equal results for equal seeds only", name)
			}
		}
	})
}

func TestPlayoutsAreCountedExactly(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		for _, threads := range []int{1, 4} {
			s := tree.searcher(threads, 0)
			if r := mustSearch(t, s, treetest.Position(t, "hex 11"), Limits{Playouts: 301, Analyse: true}); r.Playouts != 301 {
				t.Errorf("%d threads made %d playouts, want 301", threads, r.Playouts)
			}
		}
	})
}

func TestAForcedMoveTakesNoSearch(t *testing.T) {
	var pos board.Position
	for random := rand.New(rand.NewPCG(5, 5)); ; {
		pos = treetest.Endgame(treetest.Position(t, "atoll 11"), 40, random)
		if found := findTactics(pos, pos.Legal()); len(found.moves) == 1 && !found.lost {
			break
		}
	}
	if r := mustSearch(t, searcher(Max), pos, Limits{MoveTime: time.Hour}); r.Playouts > mostClaimed {
		t.Errorf("made %d playouts", r.Playouts)
	}
}

func TestOnlyTheNamedMovesAreSearched(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		for text, names := range map[string]string{
			"hex 7":                  "a1 b1",
			"hex 3 b:b1 b:b2 w:a1":   "c1 c2", // passes up a win
			"hex 9 e5":               "a1 swap-sides",
			"hex 9 a1":               "swap-pieces",
			"hex 9 b1":               "e5",
			"unlur 4":                "d4 pass",
			"unlur 4 d4 c4 e4 c5":    "d3",
			"hex 4x3 b:a1 w:b2 b:c1": "d3 a3",
		} {
			pos, limits := treetest.Position(t, text), Limits{Playouts: 800 / tree.worth, Swap: true}
			if !tree.plays(pos) {
				continue
			}
			for name := range strings.FieldsSeq(names) {
				move, _ := pos.Shape().ParseMove(name)
				limits.Moves = append(limits.Moves, move)
			}
			for _, c := range mustSearch(t, tree.searcher(1, 1), pos, limits).Candidates {
				if !slices.Contains(limits.Moves, c.Move) {
					t.Errorf("%s: looked at %s, want only %s", text, pos.Shape().Name(c.Move), names)
				}
			}
		}
	})
}

func TestProgressComesUntilTheContextEnds(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		for name, start := range tree.positions(t, "hex 11", "hex 11 f6", "hex 11 f6 a1", "unlur 6") {
			ctx, cancel := context.WithCancel(t.Context())
			pos, reports := start, 0
			r, err := tree.searcher(2, 0).Search(ctx, pos, Limits{
				Analyse: true, Swap: true, Interval: time.Millisecond,
				Progress: func(r Result) {
					treetest.After(t, pos, r.Move)
					if reports++; r.Playouts > 0 {
						cancel()
					}
				},
			})
			if cancel(); err != nil || reports == 0 {
				t.Fatalf("%s: %d reports, error %v", name, reports, err)
			}
			treetest.After(t, pos, r.Move)
		}
	})
}

func TestADoneContextStillGivesALegalMove(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		for name, start := range tree.positions(t, "hex 1", "hex 2 a1", "hex 26 a1 b1", "hex 5x6", "rectangle 13x15", "atoll 19 j9", "unlur 8") {
			for _, level := range []Level{Max, Hard, Medium, Easy} {
				pos := start
				r, err := New(Options{Level: level, Memory: 1, Evaluator: tree.evaluator}).Search(ctx, pos, Limits{Swap: true})
				if err != nil || r.Move == board.Resign {
					t.Fatalf("%s at %v: move %d, error %v", name, level, r.Move, err)
				}
				treetest.After(t, pos, r.Move)
			}
		}
	})
}

func TestAFinishedGameIsResigned(t *testing.T) {
	if r := mustSearch(t, searcher(Max), treetest.Position(t, "hex 1 a1"), Limits{}); r.Move != board.Resign || r.Proven != board.Black {
		t.Errorf("got %+v", r)
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	pos := treetest.Position(t, "hex 5 a1 b1")
	for want, c := range map[string]struct {
		Options
		board.Position
		Limits
	}{
		"no board":           {},
		"threads":            {Options{Threads: -1}, pos, Limits{}},
		"level":              {Options{Level: Level(len(Ladder()) + 1)}, pos, Limits{}},
		"unknown constant":   {Options{Tuning: map[string]float64{"x": 1}}, pos, Limits{}},
		"negative":           {Options{}, pos, Limits{Playouts: -1}},
		"occupied":           {Options{}, pos, Limits{Moves: []board.Move{0}}},
		"off the board":      {Options{}, pos, Limits{Moves: []board.Move{25}}},
		"second move":        {Options{}, pos, Limits{Moves: []board.Move{board.SwapSides}}},
		"pass is not a move": {Options{}, pos, Limits{Moves: []board.Move{board.Pass}}},
	} {
		if _, err := New(c.Options).Search(t.Context(), c.Position, c.Limits); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
