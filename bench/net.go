package bench

import (
	"context"
	"math/rand/v2"
	"time"

	"hexane/board"
	"hexane/internal/nn"
)

// Network describes the built-in network's work, so that a "net" result can be
// set against a CPU's peak.
type Network struct {
	// Kernel names the code path of the network, as docs/kernels.md lists them.
	Kernel string `json:"kernel"`
	// MultiplyAddsPerCell is the int8 multiply-adds of one evaluation, for each
	// cell of the board.
	MultiplyAddsPerCell int `json:"multiply_adds_per_cell"`
}

func describeNetwork() (Network, error) {
	net, err := nn.Embedded()
	if err != nil {
		return Network{}, err
	}
	return Network{Kernel: nn.Kernel(), MultiplyAddsPerCell: net.MultiplyAdds(1)}, nil
}

// netRate counts whole evaluations, input planes included, of boards that are
// a fifth full. They are many, or the CPU would learn their branches by heart.
func netRate(ctx context.Context, pos board.Position, _ int, span time.Duration) (float64, error) {
	shape := pos.Shape()
	net, err := nn.Embedded()
	if err != nil || !nn.Supports(shape) {
		return 0, err
	}
	random, boards := rand.New(rand.NewPCG(1, 1)), make([][]board.Colour, 256)
	for i := range boards {
		boards[i] = make([]board.Colour, shape.Cells())
		for n, cell := range random.Perm(shape.Cells())[:shape.Cells()/5] {
			boards[i][cell] = board.Black + board.Colour(n%2)
		}
	}
	evaluator := net.Evaluator(shape)
	done, start := 0, time.Now()
	for i := 0; (i == 0 || time.Since(start) < span) && ctx.Err() == nil; i++ {
		if evaluator.Evaluate(boards[i%len(boards)], board.Black).Winner == board.None {
			done++ // a decided position never reaches the network
		}
	}
	return float64(done) / time.Since(start).Seconds(), nil
}
