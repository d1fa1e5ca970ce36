package search

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/nn"
	"hexane/internal/testutil/brute"
	"hexane/internal/testutil/slow"
	"hexane/internal/testutil/treetest"
	"hexane/solve"
)

// idleNetwork knows nothing and only waits, so it stands in for any number of cores.
type idleNetwork struct {
	wait time.Duration
	// working counts the evaluators that have been called.
	working atomic.Int64
}

type idleEvaluator struct {
	network *idleNetwork
	choices []nn.Choice
}

func (n *idleNetwork) Evaluator(*board.Shape) nn.Evaluator { return &idleEvaluator{network: n} }

func (e *idleEvaluator) Evaluate(stones []board.Colour, _ board.Colour) nn.Evaluation {
	if e.choices == nil {
		e.network.working.Add(1)
	}
	time.Sleep(e.network.wait)
	e.choices = e.choices[:0]
	for cell, stone := range stones {
		if stone == board.None {
			e.choices = append(e.choices, nn.Choice{Move: board.Move(cell), Logit: float32(cell % 7)})
		}
	}
	return nn.Evaluation{Winrate: 0.5, Choices: e.choices}
}

func (n *idleNetwork) options(threads int) Options {
	return Options{Threads: threads, Network: &Network{n}, Tuning: map[string]float64{"knowledge": 0}}
}

func TestASmallBudgetUsesEveryWorker(t *testing.T) {
	network := &idleNetwork{wait: 20 * time.Millisecond}
	r := mustSearch(t, New(network.options(16)), treetest.Position(t, "hex 11"), Limits{Playouts: 200, Analyse: true})
	const forPriors = 1
	if working := network.working.Load() - forPriors; working != 16 || r.Playouts != 200 {
		t.Errorf("%d workers made %d simulations", working, r.Playouts)
	}
}

// The wait is long beside the millisecond by which a sleep can overrun.
func BenchmarkWaitingWorkers(b *testing.B) {
	for _, threads := range []int{1, 32} {
		b.Run(fmt.Sprint(threads), func(b *testing.B) {
			s := New((&idleNetwork{wait: 5 * time.Millisecond}).options(threads))
			r, err := s.Search(b.Context(), treetest.Position(b, "hex 13"), Limits{Playouts: b.N, Analyse: true})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(r.Playouts)/r.Elapsed.Seconds(), "simulations/s")
		})
	}
}

func TestWorkersFitInTheMemory(t *testing.T) {
	for memory, want := range map[int64]int{4 << 20: 1, 64 << 30: 64} {
		s := New(Options{Threads: 64, Memory: memory})
		if err := s.prepare(treetest.Position(t, "hex 26").Shape()); err != nil || s.workers != want {
			t.Errorf("%d workers in %d bytes, want %d; error %v", s.workers, memory, want, err)
		}
	}
}

// unpreempted is a context whose timer never fires, as under WebAssembly.
type unpreempted struct {
	context.Context
	end time.Time
}

func (c unpreempted) Deadline() (time.Time, bool) { return c.end, true }

func TestADeadlineIsKeptWithoutATimer(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		for _, pos := range tree.positions(t, "hex 11", "hex 11 a1 b1", "unlur 6") {
			const backstop = time.Minute
			parent, cancel := context.WithTimeout(t.Context(), backstop)
			ctx := unpreempted{parent, time.Now().Add(50 * time.Millisecond)}
			if _, err := tree.searcher(2, 1).Search(ctx, pos, Limits{Analyse: true, Swap: true}); err != nil || parent.Err() != nil {
				t.Errorf("%s: error %v, backstop %v", pos.Shape(), err, parent.Err())
			}
			cancel()
		}
	})
}

func TestAMoveTimeIsUsedInFull(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		const moveTime = 100 * time.Millisecond
		// Mending the bridge stands out at once.
		if r := mustSearch(t, tree.searcher(1, 1), treetest.Position(t, "hex 13 g7 d4 f9 g8"), Limits{MoveTime: moveTime}); r.Elapsed < moveTime {
			t.Errorf("stopped after %v", r.Elapsed)
		}
	})
}

func TestEveryNamedMoveGetsAValueInAnAnalysis(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		pos := treetest.Position(t, "hex 11 a4 d8")
		limits := Limits{Playouts: 4000 / tree.worth, Analyse: true, Moves: []board.Move{1, 60}}
		for _, c := range mustSearch(t, tree.searcher(1, 1), pos, limits).Candidates {
			if c.Visits == 0 {
				t.Errorf("%s has no visit", pos.Shape().Name(c.Move))
			}
		}
	})
}

func TestSettleAllAgreesWithBruteForceOnEveryMove(t *testing.T) {
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		random, referee, wins := rand.New(rand.NewPCG(6, 6)), brute.Solver{}, 0
		for _, start := range tree.positions(t, "hex 4", "hex 5", "hex 4x5", "rectangle 4x5", "atoll 11", "unlur 4 pass") {
			s := tree.searcher(2, 1)
			for range 10 {
				pos := treetest.Endgame(start, 10, random)
				r := mustSearch(t, s, pos, Limits{Playouts: 2_000_000, Analyse: true, SettleAll: true})
				if r.Proven != referee.Winner(pos) || r.Proven == pos.ToPlay() && len(r.Candidates) != len(pos.Legal()) {
					t.Fatalf("proved %v with %d moves\n%v", r.Proven, len(r.Candidates), pos)
				}
				for _, c := range r.Candidates {
					if want := referee.Winner(pos.After(c.Move)); c.Proven != want {
						t.Fatalf("%s is proved for %v, want %v\n%v", pos.Shape().Name(c.Move), c.Proven, want, pos)
					}
				}
				if r.Proven == pos.ToPlay() {
					wins++
				}
			}
		}
		if wins < 15 {
			t.Errorf("saw only %d wins", wins)
		}
	})
}

// The tree alone proves these, so whatever the solver knows came from it.
func TestTheTreesProofsReachASharedSolver(t *testing.T) {
	random, referee, found := rand.New(rand.NewPCG(7, 7)), solve.New(solve.Options{Threads: 1}), 0
	for range 12 {
		pos := treetest.Endgame(treetest.Position(t, "hex 6"), 32, random)
		s := New(Options{Threads: 2, Solver: solve.New(solve.Options{Threads: 1}), Tuning: map[string]float64{"solver-share": 0}})
		for _, c := range mustSearch(t, s, pos, Limits{Playouts: 1500, Analyse: true}).Candidates {
			next := pos.After(c.Move)
			if winner, _ := s.prover.proofs.Find(knowledge.Stones(nil, next), next.ToPlay()); winner != board.None {
				if found++; winner != solvedWinner(t, referee, next) {
					t.Fatalf("stored a win for %v\n%v", winner, next)
				}
			}
		}
	}
	if found == 0 {
		t.Error("no proof was stored")
	}
}

func solvedWinner(t *testing.T, solver *solve.Solver, pos board.Position) board.Colour {
	t.Helper()
	r, err := solver.Solve(t.Context(), pos, solve.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return r.Winner
}

func TestASharedSolversProofNeedsNoSearch(t *testing.T) {
	slow.OnOneThread(t)
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		pos, solver := treetest.Position(t, "hex 7 a1"), solve.New(solve.Options{Threads: 1})
		want := solvedWinner(t, solver, pos)
		s := New(Options{Threads: 1, Evaluator: tree.evaluator, Solver: solver})
		if r := mustSearch(t, s, pos, Limits{Playouts: 1}); r.Proven != want || r.Playouts != 0 {
			t.Errorf("proved %v in %d simulations, want %v in none", r.Proven, r.Playouts, want)
		}
	})
}

func TestAReportedWinIsFoundAgainOnAnyBudget(t *testing.T) {
	slow.OnOneThread(t)
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		s, opened := tree.searcher(1, 1), treetest.Position(t, "hex 7 a4")
		if err := s.prepare(opened.Shape()); err != nil {
			t.Fatal(err)
		}
		s.prover.lastWin = opened // as if the table had since lost the proof
		if r := mustSearch(t, s, treetest.Position(t, "hex 7 a4 d4"), Limits{Playouts: 1}); r.Proven != board.Black {
			t.Errorf("proved %v", r.Proven)
		}
	})
}

func TestSeedsGiveDifferentGames(t *testing.T) {
	slow.OnOneThread(t)
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		var ends []uint64
		for _, seed := range []uint64{1, 2, 3, 1} {
			s := tree.searcher(1, seed)
			end := playOut(t, treetest.Position(t, "hex 13 a10 d10 j4"), [2]*Searcher{s, s}, Limits{Playouts: 1200 / tree.worth}, nil)
			ends = append(ends, end.Hash())
		}
		if ends[0] != ends[3] || len(slices.Compact(slices.Sorted(slices.Values(ends)))) != 3 {
			t.Errorf("games %x: want equal ones for equal seeds only", ends)
		}
	})
}

func TestReadsANetworkFromAReader(t *testing.T) {
	const path = "../internal/nn/testdata/v1.net"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	winrate := func(network *Network, err error) float64 {
		if err != nil {
			t.Fatal(err)
		}
		s := New(Options{Threads: 1, Seed: 1, Network: network})
		return mustSearch(t, s, treetest.Position(t, "hex 11"), Limits{Playouts: 5}).Winrate
	}
	if read := winrate(ReadNetwork(bytes.NewReader(data))); read != winrate(LoadNetwork(path)) || read == winrate(nil, nil) {
		t.Errorf("win rate %v, want that of the file and not of the built-in network", read)
	}
	if _, err := ReadNetwork(bytes.NewReader(data[:1000])); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("half a file: error %v", err)
	}
}

func TestTheMainLineIsAsLongAsTheTreeIsDeep(t *testing.T) {
	// With no reason to try a second move or to study a node, each simulation adds one to the line.
	greedy := map[string]float64{"knowledge": 0, "net-explore": 0, "net-caution": 1, "net-study-visits": 1000}
	options := Options{Threads: 1, Seed: 1, Network: &Network{&idleNetwork{}}, Tuning: greedy}
	pos := treetest.Position(t, "hex 19")
	line := mustSearch(t, New(options), pos, Limits{Playouts: 50, Analyse: true}).Candidates[0].PV
	for _, move := range line {
		pos = treetest.After(t, pos, move)
	}
	if len(line) != 50 {
		t.Errorf("the line has %d moves, want 50", len(line))
	}
}
