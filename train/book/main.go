// Command book regenerates the table of first moves in internal/book, by
// searching the position after each. Run it from the project's root.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/pflag"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/atomicfile"
	"hexane/search"
)

func main() {
	sizes := pflag.IntSlice("sizes", []int{8, 9, 10, 11, 12, 13, 14, 15}, "sides of the boards")
	playouts := pflag.Int("playouts", 1000, "simulations for each first move")
	out := pflag.String("out", "internal/book/openings.txt", "file to write")
	pflag.Parse()
	if err := run(*sizes, *playouts, *out); err != nil {
		fmt.Fprintln(os.Stderr, "book:", err)
		os.Exit(1)
	}
}

func run(sizes []int, playouts int, out string) error {
	var table []byte
	searcher := search.New(search.Options{Threads: 1, Seed: 1, Evaluator: search.Net})
	for _, size := range sizes {
		shape, err := board.ParseShape("hex", strconv.Itoa(size))
		if err != nil {
			return err
		}
		openings, err := analysis.Openings(context.Background(), searcher, board.New(shape), search.Limits{Playouts: playouts}, nil)
		if err != nil {
			return err
		}
		table = fmt.Appendf(table, "%s:", shape)
		for _, opening := range openings {
			table = fmt.Appendf(table, " %.0f", 100*opening.Winrate)
		}
		table = append(table, '\n')
		fmt.Fprintln(os.Stderr, shape, "done")
	}
	return atomicfile.Write(out, table)
}
