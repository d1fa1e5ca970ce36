// Command batches turns files of self-play games into the trainer's batches,
// on stdout. It encodes positions with the engine's own code.
//
// A batch is four int32 (samples, rows, columns, planes), the planes as bytes
// by sample, row and column, and then float32 targets: a win rate for each
// sample, and four values for each place (policy, the opponent's next policy,
// and whether each side goes on to play there).
package main

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/spf13/pflag"

	"hexane/internal/selfplay"
)

func main() {
	count := pflag.Int("count", 1, "number of batches")
	size := pflag.Int("size", 128, "samples in a batch")
	seed := pflag.Uint64("seed", 1, "random seed")
	pflag.Parse()
	if err := run(pflag.Args(), *count, *size, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "batches:", err)
		os.Exit(1)
	}
}

func run(paths []string, count, size int, seed uint64) error {
	pool := newPool(rand.New(rand.NewPCG(seed, 0)))
	for _, path := range paths {
		in, err := os.Open(path)
		if err != nil {
			return err
		}
		file, err := selfplay.Read(in)
		if err = errors.Join(err, in.Close()); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		pool.add(file.Games)
	}
	if len(pool.all) == 0 {
		return errors.New("no positions to learn from")
	}
	out := bufio.NewWriterSize(os.Stdout, 1<<20)
	for range count {
		b := pool.draw(size)
		for _, part := range []any{b.sizes, b.planes, b.winrates, b.targets} {
			if err := binary.Write(out, binary.LittleEndian, part); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
