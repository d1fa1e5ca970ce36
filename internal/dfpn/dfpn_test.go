package dfpn

import (
	"context"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/testutil/brute"
	"hexane/internal/testutil/slow"
)

func TestNodeBudgetRepeatsAndResumes(t *testing.T) {
	pos := board.New(mustShape(t, "hex", "6")).After(13)
	run := func() (results []Result) {
		solver := New(Options{Threads: 1})
		for len(results) == 0 || results[len(results)-1].Winner == board.None {
			r := solver.Solve(t.Context(), pos, Limits{Nodes: 10})
			if r.Elapsed = 0; r.Winner == board.None && (r.Nodes != 10 || r.Move != board.NoMove) {
				t.Fatalf("an unsolved call gave %+v", r)
			}
			results = append(results, r)
		}
		return results
	}
	first := run()
	if len(first) < 2 || first[len(first)-1].Winner != board.Black || !reflect.DeepEqual(first, run()) {
		t.Errorf("%d calls, ending in %+v, which a second run must repeat", len(first), first[len(first)-1])
	}
}

func TestCancelFromProgress(t *testing.T) {
	for _, game := range [][2]string{{"hex", "11"}, {"hex", "26"}, {"atoll", "19"}, {"unlur", "8"}} {
		pos := board.New(mustShape(t, game[0], game[1]))
		solver := New(Options{Threads: 2})
		for _, solve := range []func(context.Context, board.Position, Limits) Result{solver.Solve, solver.SolveAll} {
			ctx, cancel := context.WithCancel(t.Context())
			r := solve(ctx, pos, Limits{Interval: time.Millisecond, Progress: func(r Result) {
				if r.Nodes > 3 {
					cancel()
				}
			}})
			if r.Winner != board.None || r.Move != board.NoMove || len(r.Unsolved) != len(pos.Legal()) {
				t.Errorf("%v: got %+v", game, r)
			}
			if r = solve(ctx, pos, Limits{}); r.Nodes != 0 {
				t.Errorf("%v: %d nodes after the context was done", game, r.Nodes)
			}
		}
	}
}

func TestAFullTableStillProves(t *testing.T) {
	pos := board.New(mustShape(t, "hex", "6"))
	r := New(Options{Threads: 3, Memory: 48 << 10}).SolveAll(t.Context(), pos, Limits{})
	if len(r.Winning) != 24 || len(r.Losing) != 12 {
		t.Errorf("%d moves win and %d lose", len(r.Winning), len(r.Losing))
	}
}

func TestTableKeepsWithinItsMemory(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const memory = 6 << 20
	for _, words := range []int{1, 2, 11} {
		before, table, random := heap(), newTable(memory, words), rand.NewPCG(1, 1)
		const precious = 12345
		table.save(precious, &node{numbers: won, work: 1000}, true)
		for range 100_000 {
			table.save(random.Uint64(), &node{numbers: lost, work: 1}, true)
		}
		used := heap() - before
		if n := new(node); used > memory || used < memory*2/3 || !table.read(precious, n) || n.numbers != won {
			t.Errorf("%d words: %d bytes used, and the costly entry is %+v", words, used, n.numbers)
		}
	}
}

// The contract's last choice: take the one inner cell that is left, or pass.
func TestContract(t *testing.T) {
	shape := mustShape(t, "unlur", "4")
	solver, pos := New(Options{Threads: 1}), board.New(shape)
	for len(pos.Legal()) > 2 {
		pos = pos.After(pos.Legal()[0])
	}
	all := solver.SolveAll(t.Context(), pos, Limits{})
	for _, m := range pos.Legal() {
		next := pos.After(m)
		wins := New(Options{Threads: 1}).Solve(t.Context(), next, Limits{}).Winner != next.ToPlay()
		if wins != slices.Contains(all.Winning, m) {
			t.Errorf("%s wins: %v, but the winning moves are %v", shape.Name(m), wins, all.Winning)
		}
	}
	// Black is so far ahead that whoever passes first wins.
	if one := New(Options{Threads: 1}).Solve(t.Context(), pos, Limits{}); one.Move != board.Pass || one.Winner != pos.ToPlay() {
		t.Errorf("got %+v, want a win by passing", one)
	}
}

func TestUnderSwap(t *testing.T) {
	for _, size := range []string{"3", "3x2", "2x1", "1x2"} {
		empty, reference := board.New(mustShape(t, "hex", size)), brute.Solver{}
		var winning []board.Move
		for _, m := range empty.Legal() {
			pos := empty.After(m)
			r := UnderSwap(pos, func() Result { return New(Options{Threads: 1}).Solve(t.Context(), pos, Limits{}) })
			if pos.Winner() != board.None {
				winning = append(winning, m)
			} else if r.Winner != board.White || r.Move.IsSwap() == reference.Wins(pos) {
				t.Errorf("%s after %d: got %+v", size, m, r)
			}
		}
		if r := UnderSwap(empty, nil); !slices.Equal(r.Winning, winning) || (r.Winner == board.Black) != (winning != nil) {
			t.Errorf("%s: got %+v, want winning %v", size, r, winning)
		}
	}
}

func TestSearchingDoesNotAllocate(t *testing.T) {
	slow.OnOneThread(t)
	pos, solver := board.New(mustShape(t, "hex", "8")), New(Options{Threads: 1, Memory: 64 << 10})
	solver.Solve(t.Context(), pos, Limits{Nodes: 1500})
	const nodes = 500
	if n := testing.AllocsPerRun(1, func() { solver.Solve(t.Context(), pos, Limits{Nodes: nodes}) }); n > nodes/5 {
		t.Errorf("%v allocations in %d nodes", n, nodes)
	}
}

func BenchmarkOpenings7x7(b *testing.B) {
	pos := board.New(mustShape(b, "hex", "7"))
	for b.Loop() {
		b.ReportMetric(float64(New(Options{}).SolveAll(b.Context(), pos, Limits{}).Nodes), "nodes/op")
	}
}

// timerless is a context whose timer never fires, as under WebAssembly.
type timerless struct {
	context.Context
	deadline time.Time
}

func (c timerless) Deadline() (time.Time, bool) { return c.deadline, true }

func TestDeadlineNeedsNoTimer(t *testing.T) {
	const tooMany = 20_000 // some seconds' worth
	solver, pos := New(Options{Threads: 1}), board.New(mustShape(t, "hex", "11"))
	for _, solve := range []func(context.Context, board.Position, Limits) Result{solver.Solve, solver.SolveAll} {
		ctx := timerless{t.Context(), time.Now().Add(10 * time.Millisecond)}
		if r := solve(ctx, pos, Limits{Nodes: tooMany}); r.Nodes == tooMany {
			t.Errorf("it ran for %v", r.Elapsed)
		}
	}
}

func TestProofsPassBothWays(t *testing.T) {
	slow.OnOneThread(t)
	random, shape, added := rand.New(rand.NewPCG(7, 7)), mustShape(t, "hex", "5"), 0
	for range 200 {
		pos, reference := brute.Random(random, shape, 10), brute.Solver{}
		stones, winner, winning := knowledge.Stones(nil, pos), reference.Winner(pos), reference.Winning(pos)
		solver := New(Options{Threads: 1, Memory: 1 << 20})
		proofs := solver.Proofs(shape)
		if found, _ := proofs.Find(stones, pos.ToPlay()); found != board.None {
			t.Fatalf("an empty table says that %v wins", found)
		}
		for _, m := range pos.Legal() {
			if next := pos.After(m); next.Winner() == board.None {
				move := append(reference.Winning(next), board.NoMove)[0]
				proofs.Add(knowledge.Stones(nil, next), next.ToPlay(), reference.Winner(next), move)
				if solver.Solve(t.Context(), next, Limits{}).Nodes == 0 {
					added++
				}
			}
		}
		check(t, solver, reference, pos)
		found, move := proofs.Find(stones, pos.ToPlay())
		if found != winner || found == pos.ToPlay() && move != board.NoMove && !slices.Contains(winning, move) {
			t.Fatalf("%v to play\n%v\nfound %v with %d, want %v with one of %v", pos.ToPlay(), pos, found, move, winner, winning)
		}
	}
	if added < 500 {
		t.Errorf("only %d added results spared the solver its work", added)
	}
}
