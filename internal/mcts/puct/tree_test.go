package puct

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"

	"hexane/board"
	"hexane/internal/mcts"
	"hexane/internal/mcts/tuning"
	"hexane/internal/nn"
	"hexane/internal/testutil/brute"
)

func newTree(t *testing.T, workers int, memory int64) *Tree {
	t.Helper()
	net, err := nn.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	return New(net, mcts.Config{Workers: workers, Memory: memory, Tuning: tuning.Defaults()})
}

func emptyBoard(t *testing.T, game, size string) board.Position {
	t.Helper()
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	return board.New(shape)
}

func grow(tr *Tree, simulations int) {
	var workers sync.WaitGroup
	for w := range tr.workers {
		workers.Go(func() {
			for left := simulations / len(tr.workers); left > 0 && tr.Proven() == board.None; {
				left -= tr.Run(context.Background(), w, left)
			}
		})
	}
	workers.Wait()
}

func TestProofsAgreeWithBruteForce(t *testing.T) {
	random, known := rand.New(rand.NewPCG(1, 1)), brute.Solver{}
	trees := []*Tree{newTree(t, 1, 4<<20), newTree(t, 3, 4<<20)}
	for round := range 120 {
		name := [][2]string{{"hex", "4"}, {"hex", "5x4"}, {"rectangle", "4x5"}}[round%3]
		pos := emptyBoard(t, name[0], name[1])
		for _, cell := range random.Perm(pos.Shape().Cells())[8+random.IntN(2):] {
			pos = pos.After(board.Move(cell))
		}
		if pos.Winner() != board.None {
			continue
		}
		tr := trees[round%2]
		tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal(), Knowledge: round%4 < 2})
		grow(tr, 100_000)
		if got, want := tr.Proven(), known.Winner(pos); got != want {
			t.Fatalf("proved %s, want %s, with %s to play\n%s", got, want, pos.ToPlay(), pos)
		}
		for _, c := range tr.Candidates(0) {
			if c.Proven != board.None && c.Proven != known.Winner(pos.After(c.Move)) {
				t.Fatalf("%s wrongly proved for %s\n%s", pos.Shape().Name(c.Move), c.Proven, pos)
			}
		}
	}
}

func TestFullTreeRecyclesWithinItsMemory(t *testing.T) {
	const memory = 1 << 19
	tr, pos := newTree(t, 2, memory), emptyBoard(t, "hex", "7")
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	grow(tr, 3000)
	if taken := int64(len(tr.arena.pages)+len(tr.arena.spare)) * pageBytes; taken > memory || tr.epoch < 2 {
		t.Errorf("%d bytes of nodes after %d recycles", taken, tr.epoch)
	}
	var visits int64
	for _, c := range tr.Candidates(30) {
		visits += c.Visits
		line := pos
		for _, move := range c.PV {
			if err := line.Play(line.ToPlay(), move); err != nil {
				t.Error(err)
			}
		}
	}
	if visits < 3000-int64(tr.epoch) {
		t.Errorf("the root kept %d visits", visits)
	}
}

func TestTreeIsReused(t *testing.T) {
	tr, pos := newTree(t, 1, 8<<20), emptyBoard(t, "hex", "9")
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	grow(tr, 400)
	best := tr.Candidates(2)[0]
	pos = pos.After(best.Move)
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	if reply := tr.Candidates(0)[0]; reply.Move != best.PV[1] || reply.Visits == 0 {
		t.Errorf("expected reply %d, got %+v", best.PV[1], reply)
	}
}

func TestSimulationAllocatesNothing(t *testing.T) {
	tr, pos := newTree(t, 1, 1<<19), emptyBoard(t, "hex", "8")
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal(), Knowledge: true})
	grow(tr, 2000)
	if n := testing.AllocsPerRun(200, func() { tr.Run(context.Background(), 0, 1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
