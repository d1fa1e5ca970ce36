package uct

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"hexane/board"
	"hexane/internal/mcts"
	"hexane/internal/mcts/tuning"
	"hexane/internal/mcts/uct/simd"
	"hexane/internal/testutil/brute"
	"hexane/internal/testutil/slow"
	"hexane/internal/testutil/treetest"
)

func newTree(workers int, memory int64, pos board.Position) *Tree {
	t := New(mcts.Config{Workers: workers, Memory: memory, Seed: 1, Tuning: tuning.Defaults()})
	t.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	return t
}

// run has every worker make so many simulations, or stop at a proof.
func run(tb testing.TB, t *Tree, each int) {
	var workers sync.WaitGroup
	for worker := range t.config.Workers {
		workers.Go(func() {
			for left := each; left > 0 && t.Proven() == board.None; {
				left -= t.Run(tb.Context(), worker, left)
			}
		})
	}
	workers.Wait()
}

func visits(t *Tree) (sum int64) {
	for _, c := range t.Candidates(0) {
		sum += c.Visits
	}
	return sum
}

func TestProofsEqualBruteForce(t *testing.T) {
	random, referee := rand.New(rand.NewPCG(1, 1)), brute.Solver{}
	for _, name := range []string{"hex 4", "hex 5x4", "hex 5", "rectangle 4x5", "atoll 11", "unlur 4 pass"} {
		for i := range 24 {
			pos := treetest.Endgame(treetest.Position(t, name), 10, random)
			values := tuning.Defaults()
			values.KnowledgeVisits, values.Expand = 8, 2
			tr := New(mcts.Config{Workers: 1 + i%3, Memory: 1 << 26, Seed: 1, Tuning: values})
			tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal(), Knowledge: i%2 == 0})
			run(t, tr, 2_000_000)
			if got, want := tr.Proven(), referee.Winner(pos); got != want {
				t.Fatalf("proved %v, want %v\n%v", got, want, pos)
			}
			for rank, c := range tr.Candidates(0) {
				want := referee.Winner(treetest.After(t, pos, c.Move))
				if c.Proven != want && (c.Proven != board.None || rank == 0) {
					t.Fatalf("%s is proved for %v, want %v\n%v", pos.Shape().Name(c.Move), c.Proven, want, pos)
				}
			}
		}
	}
}

func TestTheSlowestLossComesFirst(t *testing.T) {
	// All but c3 lose at once; after c3, d3 wins by a double threat.
	pos := treetest.Position(t, "hex 5 b:c1 b:c2 b:c4 b:c5 b:d1 b:e1")
	tr := newTree(1, 1<<26, pos)
	run(t, tr, 1_000_000)
	if best := tr.Candidates(0)[0]; tr.Proven() != board.Black || pos.Shape().Name(best.Move) != "c3" {
		t.Errorf("proved %v, best %s; want black and c3", tr.Proven(), pos.Shape().Name(best.Move))
	}
}

func TestNoSimulationIsLostBetweenWorkers(t *testing.T) {
	tr := newTree(4, 1<<28, treetest.Position(t, "hex 9"))
	run(t, tr, 5000)
	if got := visits(tr); got != 20000 {
		t.Errorf("the root has %d visits, want 20000", got)
	}
	tr.arena.each(func(id int32) {
		table := tr.arena.table(id)
		for cell, n := range table.Column(simd.Visits) {
			if wins := table.Column(simd.Wins)[cell]; wins < 0 || wins > n {
				t.Fatalf("node %d has %d wins in %d visits", id, wins, n)
			}
		}
	})
}

func TestAFullTreeIsRecycled(t *testing.T) {
	const memory = 1 << 20
	for _, workers := range []int{1, 3} {
		pos := treetest.Position(t, "hex 7")
		tr := newTree(workers, memory, pos)
		run(t, tr, 60000/workers)
		if taken := int64(len(tr.arena.used)) * chunkNodes * tr.arena.tableBytes(); taken > memory || tr.recycled == 0 {
			t.Errorf("took %d bytes and recycled %d times, want at most %d and some", taken, tr.recycled, memory)
		}
		if got := visits(tr); got != 60000 {
			t.Errorf("the root has %d visits, want 60000", got)
		}
		for _, c := range tr.Candidates(20) { // a stale link would repeat a cell
			line := pos
			for _, move := range c.PV {
				line = treetest.After(t, line, move)
			}
		}
	}
}

func TestCountsAreHalvedBeforeTheyOverflow(t *testing.T) {
	tr := newTree(1, 1<<26, treetest.Position(t, "hex 7"))
	run(t, tr, 5000)
	before := tr.Candidates(0)[0]
	tr.arena.node(tr.root).visits = mostVisits
	tr.Run(t.Context(), 0, 1)
	if after := tr.Candidates(0)[0]; after.Move != before.Move || after.Visits != (before.Visits+1)/2 {
		t.Errorf("the best move went from %+v to %+v", before, after)
	}
}

func TestTheTreeIsReused(t *testing.T) {
	pos := treetest.Position(t, "hex 7")
	tr := newTree(1, 1<<26, pos)
	run(t, tr, 30000)
	line := tr.Candidates(2)[0].PV
	pos = treetest.After(t, treetest.After(t, pos, line[0]), line[1])
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	if visits(tr) < 100 {
		t.Errorf("kept %d visits along the expected line", visits(tr))
	}

	few := pos.Legal()[:2]
	for _, moves := range [][]board.Move{few, pos.Legal()} {
		tr.SetRoot(mcts.Root{Position: pos, Moves: moves})
		run(t, tr, 1000)
		var got []board.Move
		for _, c := range tr.Candidates(0) {
			got = append(got, c.Move)
		}
		if slices.Sort(got); !slices.Equal(got, moves) {
			t.Errorf("candidates are %v, want %v", got, moves)
		}
	}

	_ = pos.Set(few[0], board.White)
	if tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()}); visits(tr) != 0 {
		t.Errorf("kept %d visits for a position with another stone", visits(tr))
	}
}

func TestASimulationAllocatesNothing(t *testing.T) {
	slow.OnOneThread(t)
	for _, name := range []string{"hex 11", "atoll 11", "unlur 6 pass"} {
		tr, ctx := newTree(2, 1<<20, treetest.Position(t, name)), t.Context()
		for tr.recycled == 0 { // until it has taken all its memory
			run(t, tr, 1000)
		}
		if got := testing.AllocsPerRun(1, func() {
			for range 20 {
				tr.Run(ctx, 0, mostInBatch)
			}
		}); got != 0 {
			t.Errorf("%s: %v allocations", name, got)
		}
	}
}

func BenchmarkSimulation(b *testing.B) {
	for _, name := range []string{"hex 11", "hex 19", "rectangle 13x15", "atoll 11", "unlur 6 pass"} {
		b.Run(name, func(b *testing.B) { run(b, newTree(1, 1<<30, treetest.Position(b, name)), b.N) })
	}
}
