package nn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/nn/kernel"
)

var testShapes = [][2]string{
	{"hex", "1"}, {"hex", "2"}, {"hex", "1x5"}, {"hex", "5x1"}, {"hex", "3x2"}, {"hex", "5"}, {"hex", "7x4"},
	{"hex", "11"}, {"hex", "26"}, {"rectangle", "2x3"}, {"rectangle", "6x7"}, {"rectangle", "13x15"},
}

func mustShape(t testing.TB, game, size string) *board.Shape {
	t.Helper()
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

func mustEmbedded(t testing.TB) *Network {
	t.Helper()
	net, err := Embedded()
	if err != nil {
		t.Fatal(err)
	}
	return net
}

// scatter plays so many random stones in turn.
func scatter(shape *board.Shape, stones int, random *rand.Rand) (board.Position, []board.Colour) {
	pos, colours := board.New(shape), make([]board.Colour, shape.Cells())
	for _, cell := range random.Perm(shape.Cells())[:stones] {
		colours[cell] = pos.ToPlay()
		_ = pos.Play(pos.ToPlay(), board.Move(cell))
	}
	return pos, colours
}

func onKernel(t testing.TB, file []byte, k *kernel.Kernel) *Network {
	t.Helper()
	net, err := parse(file, k)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func TestKernelsAgree(t *testing.T) {
	kernels := kernel.Usable()
	if len(kernels) == 1 {
		t.Skip("this CPU runs only the Go kernel")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, file := range [][]byte{embedded, sample(t, "v2"), sample(t, "v3")} {
		var nets []*Network
		for _, k := range kernels {
			nets = append(nets, onKernel(t, file, k))
		}
		for _, name := range testShapes {
			shape := mustShape(t, name[0], name[1])
			var evaluators []Evaluator
			for _, net := range nets {
				evaluators = append(evaluators, net.Evaluator(shape))
			}
			for range 1 + min(200/shape.Cells(), 5) {
				pos, stones := scatter(shape, random.IntN(shape.Cells()/2+1), random)
				want := evaluators[len(evaluators)-1].Evaluate(stones, pos.ToPlay())
				for i, e := range evaluators[:len(evaluators)-1] {
					got := e.Evaluate(stones, pos.ToPlay())
					if got.Winrate != want.Winrate || !slices.Equal(got.Choices, want.Choices) {
						t.Fatalf("%s differs from Go on\n%s\ngot %v\nwant %v", kernels[i].Set, pos, got, want)
					}
				}
			}
		}
	}
}

func TestTheBuiltInNetworkIsLight(t *testing.T) {
	watcher := *kernel.Best()
	watcher.Filter = func(weights []int8) kernel.Filter {
		if !kernel.IsLight(weights) {
			t.Error("a filter would take the slow kernel")
		}
		return nil
	}
	onKernel(t, embedded, &watcher)
}

func winningCells(pos board.Position, c board.Colour) []board.Move {
	return slices.DeleteFunc(pos.Legal(), func(m board.Move) bool {
		next := pos
		return next.Play(c, m) != nil || next.Winner() != c
	})
}

func TestTacticsAgreeWithTheBoard(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, name := range testShapes {
		shape := mustShape(t, name[0], name[1])
		e := mustEmbedded(t).Evaluator(shape)
		for range 3 + 4000/(shape.Cells()+20) {
			pos, stones := scatter(shape, random.IntN(shape.Cells()+1), random)
			me := pos.ToPlay()
			got := e.Evaluate(stones, me)
			winner, moves, count := pos.Winner(), []board.Move(nil), 0
			if winner == board.None {
				wins, threats := winningCells(pos, me), winningCells(pos, me.Opponent())
				switch {
				case len(wins) > 0:
					winner, moves, count = me, wins, 1
				case len(threats) > 1:
					winner, moves, count = me.Opponent(), threats, 1
				case len(threats) == 1:
					moves, count = threats, 1
				default:
					moves, count = pos.Legal(), len(pos.Legal())
				}
			}
			stray := slices.ContainsFunc(got.Choices, func(c Choice) bool { return !slices.Contains(moves, c.Move) })
			if got.Winner != winner || len(got.Choices) != count || stray {
				t.Fatalf("%s to play on\n%s\ngot %v, want winner %s and %d of %v", me, pos, got, winner, count, moves)
			}
		}
	}
}

func TestColoursAreAlike(t *testing.T) {
	shape := mustShape(t, "hex", "9")
	e := mustEmbedded(t).Evaluator(shape)
	_, stones := scatter(shape, 14, rand.New(rand.NewPCG(3, 3)))
	mirrored := make([]board.Colour, len(stones))
	for cell, stone := range stones {
		p := shape.Point(board.Move(cell))
		mirrored[shape.Cell(board.Point{X: p.Y, Y: p.X})] = stone.Opponent()
	}
	if black, white := e.Evaluate(stones, board.Black).Winrate, e.Evaluate(mirrored, board.White).Winrate; black != white {
		t.Errorf("Black gets %v, but White gets %v in the mirror image", black, white)
	}
}

func TestEvaluateAllocatesNothing(t *testing.T) {
	shape := mustShape(t, "hex", "7")
	e := mustEmbedded(t).Evaluator(shape)
	_, stones := scatter(shape, 6, rand.New(rand.NewPCG(4, 4)))
	if n := testing.AllocsPerRun(3, func() { e.Evaluate(stones, board.Black) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkEvaluate(b *testing.B) {
	for _, size := range []string{"11", "13", "19"} {
		shape := mustShape(b, "hex", size)
		random := rand.New(rand.NewPCG(5, 5))
		var positions [256][]board.Colour // enough to defeat the branch predictor
		for i := range positions {
			_, positions[i] = scatter(shape, shape.Cells()/5, random)
		}
		for _, k := range kernel.Usable() {
			b.Run(size+"/"+string(k.Set), func(b *testing.B) {
				net := onKernel(b, embedded, k)
				e := net.Evaluator(shape)
				for i := 0; b.Loop(); i++ {
					e.Evaluate(positions[i%len(positions)], board.Black)
				}
				b.ReportMetric(float64(net.MultiplyAdds(shape.Cells())*b.N)/b.Elapsed().Seconds()/1e9, "GMAC/s")
			})
		}
	}
}
