// Command batches turns files of self-play games into the trainer's batches,
// on stdout. It encodes positions with the engine's own code.
//
// A batch is four int32 (samples, rows, columns, cells), the planes as bytes
// by sample, row and column, and then float32 targets: two values for each
// sample (the win rate and its short-term twin), and four for each place
// (policy, the opponent's next policy, and whether each side goes on to play there).
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"hexane/internal/selfplay"
)

type options struct {
	count, size, threads int
	seed                 uint64
	horizon, quick       float64
}

func main() {
	var o options
	pflag.IntVar(&o.count, "count", 1, "number of batches")
	pflag.IntVar(&o.size, "size", 128, "samples in a batch")
	pflag.IntVar(&o.threads, "threads", 1, "batches made at once")
	pflag.Uint64Var(&o.seed, "seed", 1, "random seed")
	pflag.Float64Var(&o.horizon, "horizon", 0.4, "how many moves ahead the win rate looks, as a share of the cells")
	pflag.Float64Var(&o.quick, "quick", 0, "share of samples from unsearched moves, which teach no policy")
	pflag.Parse()
	if err := run(pflag.Args(), o); err != nil {
		fmt.Fprintln(os.Stderr, "batches:", err)
		os.Exit(1)
	}
}

func run(paths []string, o options) error {
	if o.size < 1 || o.threads < 1 || !(o.horizon > 0) {
		return errors.New("--size, --threads and --horizon must be positive")
	}
	games, err := selfplay.Load(paths...)
	if err != nil {
		return err
	}
	correct(games)
	pool := newPool(games)
	if pool.searched == 0 {
		return errors.New("no positions to learn from")
	}
	// A batch depends on its number alone, so the threads change nothing.
	made := make([]chan []byte, o.threads)
	for i := range made {
		made[i] = make(chan []byte, 1)
		go func() {
			maker := &maker{pool, o, samplers{}}
			for number := i; number < o.count; number += o.threads {
				made[i] <- maker.draw(number).encode()
			}
		}()
	}
	for number := range o.count {
		if _, err := os.Stdout.Write(<-made[number%o.threads]); err != nil {
			return err
		}
	}
	return nil
}

func (b batch) encode() (out []byte) {
	for _, part := range []any{b.sizes, b.planes, b.values, b.targets} {
		out, _ = binary.Append(out, binary.LittleEndian, part) // slices of numbers cannot fail
	}
	return out
}
