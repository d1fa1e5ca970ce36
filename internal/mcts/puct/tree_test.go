package puct

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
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
	if taken := int64(len(tr.arena.pages)) * pageBytes; taken > memory || reachable(t, tr, &tr.root, pos) > 3000*4 {
		t.Errorf("%d bytes of nodes", taken)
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
	if visits < 3000 {
		t.Errorf("the root kept %d visits", visits)
	}
}

// reachable counts the nodes below one, and checks that each family is sound.
func reachable(t *testing.T, tr *Tree, n *node, pos board.Position) int {
	count, visits := int(n.count), int32(0)
	for _, child := range tr.arena.children(n) {
		if child.pending != 0 || child.stage == moved || pos.At(child.move) != board.None {
			t.Fatalf("bad node %+v", child)
		}
		visits += child.visits
		count += reachable(t, tr, &child, pos.After(child.move))
	}
	if visits > n.visits {
		t.Fatalf("%d visits below a node with %d", visits, n.visits)
	}
	return count
}

func TestCollectingKeepsTheBestOfAFullTree(t *testing.T) {
	tr, pos := newTree(t, 4, 1<<20), emptyBoard(t, "hex", "7")
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	for tr.arena.used < tr.arena.limit()*9/10 {
		grow(tr, 40)
	}
	before := tr.Candidates(3)[0]
	tr.arena.collect(&tr.root)
	kept := reachable(t, tr, &tr.root, pos)
	if limit := int(tr.arena.limit()); kept < limit/4 || kept > limit*2/3 {
		t.Errorf("kept %d nodes of %d", kept, limit)
	}
	if after := tr.Candidates(3)[0]; !reflect.DeepEqual(before, after) {
		t.Errorf("the best move changed from %+v to %+v", before, after)
	}
}

func TestCollectingSparesTheMainLine(t *testing.T) {
	tr, pos := newTree(t, 1, 1<<19), emptyBoard(t, "hex", "7")
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	for range 10 {
		grow(tr, 300)
		before := tr.Candidates(49)[0].PV
		tr.arena.collect(&tr.root)
		if after := tr.Candidates(49)[0].PV; !reflect.DeepEqual(before, after) {
			t.Fatalf("the main line went from %v to %v", before, after)
		}
	}
}

func TestCollectingLosesNothingWhileThereIsRoom(t *testing.T) {
	tr, pos := newTree(t, 1, 8<<20), emptyBoard(t, "hex", "7")
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	grow(tr, 1500)
	pos = pos.After(tr.Candidates(0)[0].Move)
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	used, nodes, before := tr.arena.used, reachable(t, tr, &tr.root, pos), tr.Candidates(49)
	tr.arena.collect(&tr.root)
	if tr.arena.used >= used || reachable(t, tr, &tr.root, pos) != nodes || !reflect.DeepEqual(before, tr.Candidates(49)) {
		t.Errorf("%d nodes in use, %d before; %d were reachable", tr.arena.used, used, nodes)
	}
}

// favourite is a network that knows one thing: it likes the first empty cell
// twice as much as any other.
type favourite struct{ choices []nn.Choice }

func (favourite) Evaluator(*board.Shape) nn.Evaluator { return &favourite{} }

func (f *favourite) Evaluate(stones []board.Colour, _ board.Colour) nn.Evaluation {
	f.choices = f.choices[:0]
	for cell, stone := range stones {
		if stone == board.None {
			f.choices = append(f.choices, nn.Choice{Move: board.Move(cell)})
		}
	}
	f.choices[0].Logit = math.Ln2
	return nn.Evaluation{Winrate: 0.5, Choices: f.choices}
}

func TestLeavesKeepTheirSharesOfThePolicyInBothViews(t *testing.T) {
	values := tuning.Defaults()
	values.NetSoftness = 1
	tr, pos := New(favourite{}, mcts.Config{Workers: 1, Memory: 8 << 20, Tuning: values}), emptyBoard(t, "hex", "19")
	tr.SetRoot(mcts.Root{Position: pos, Moves: pos.Legal()})
	liked := map[board.Move]bool{}
	for i := 10; i < 40; i++ {
		tr.Visit(i)
		family := tr.arena.children(&tr.arena.children(&tr.root)[i])
		if liked[family[0].move] = true; len(family) != mostLeafMoves || math.Abs(float64(family[0].prior)*361-2) > 0.01 {
			t.Fatalf("%d moves, the first with prior %v", len(family), family[0].prior)
		}
	}
	if len(liked) != 2 || !liked[0] || !liked[360] {
		t.Errorf("liked %v, want the two acute corners", liked)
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
