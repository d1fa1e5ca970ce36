// Command book regenerates the table of first moves in internal/book, by
// searching the position after each. Run it from the project's root.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/spf13/pflag"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/support/atomicfile"
	"hexane/search"
)

type options struct {
	sizes                   []int
	playouts, deep, closest int
	out                     string
}

func main() {
	var o options
	pflag.IntSliceVar(&o.sizes, "sizes", []int{8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}, "sides of the boards")
	pflag.IntVar(&o.playouts, "playouts", 300, "simulations for each first move")
	pflag.IntVar(&o.closest, "closest", 12, "how many of the most even first moves to search again")
	pflag.IntVar(&o.deep, "deep", 5000, "simulations for each of those; boards under 14x14 get more")
	pflag.StringVar(&o.out, "out", "internal/book/openings.txt", "file to write")
	pflag.Parse()
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "book:", err)
		os.Exit(1)
	}
}

// depth favours small boards, where simulations are cheap and can see to the end: 8x8 gets 29 times as many.
func depth(playouts, size int) int {
	return int(float64(playouts) * max(math.Pow(14/float64(size), 6), 1))
}

func run(ctx context.Context, o options) error {
	if o.playouts < 1 || o.deep < 1 || o.closest < 0 {
		return errors.New("--playouts and --deep must be positive, and --closest cannot be negative")
	}
	var table []byte
	for _, size := range o.sizes {
		shape, err := board.ParseShape("hex", strconv.Itoa(size))
		if err != nil {
			return err
		}
		searcher, empty := search.New(search.Options{Threads: 1, Seed: 1, Evaluator: search.Net}), board.New(shape)
		openings, err := analysis.Openings(ctx, searcher, empty, search.Limits{Playouts: o.playouts}, nil)
		if err == nil {
			err = analysis.RefineNearestEven(ctx, searcher, empty, search.Limits{Playouts: depth(o.deep, size)}, openings, o.closest)
		}
		if err != nil {
			return err
		}
		table = fmt.Appendf(table, "%s:", shape)
		for _, opening := range openings {
			table = fmt.Appendf(table, " %.1f", 100*opening.Winrate)
		}
		table = append(table, '\n')
		fmt.Fprintln(os.Stderr, shape, "done")
	}
	return atomicfile.Write(o.out, table)
}
