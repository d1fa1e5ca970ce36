// Command puzzles regenerates the built-in puzzles. It has the engine play
// itself, and keeps positions in which the solver proves that exactly one move
// wins. Run it from the project's root.
package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"hexane/internal/analysis/practice"
	"hexane/internal/support/atomicfile"
)

type options struct {
	sizes                  []int
	count, playouts, games int
	nodes                  int64
	seed                   uint64
	out                    string
}

func main() {
	var o options
	pflag.IntSliceVar(&o.sizes, "sizes", []int{5, 6, 7, 7, 8, 9}, "sides of the boards, played in turn")
	pflag.IntVar(&o.count, "count", 250, "puzzles to find")
	pflag.IntVar(&o.games, "games", 5000, "games after which to give up")
	pflag.IntVar(&o.playouts, "playouts", 16, "simulations for each move of a game")
	pflag.Int64Var(&o.nodes, "nodes", 250, "the most solver nodes that proving a puzzle may take")
	pflag.Uint64Var(&o.seed, "seed", 1, "seed for the games")
	pflag.StringVar(&o.out, "out", "internal/analysis/practice/puzzles.json", "file to write")
	pflag.Parse()
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "puzzles:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.count < 1 || o.playouts < 1 || o.nodes < 1 || o.seed < 1 || len(o.sizes) == 0 {
		return errors.New("--count, --playouts, --nodes and --seed must be positive, and --sizes cannot be empty")
	}
	found, err := newFinder(o).collect(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(found, func(a, b find) int { return cmp.Compare(a.difficulty, b.difficulty) })
	lines := make([][]byte, len(found))
	for i, f := range found {
		f.Grade = 1 + i*practice.Grades/len(found)
		if lines[i], err = json.Marshal(f.Puzzle); err != nil {
			return err
		}
	}
	return atomicfile.Write(o.out, fmt.Appendf(nil, "[\n%s\n]\n", bytes.Join(lines, []byte(",\n"))))
}
