package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hexane/bench"
	"hexane/board"
)

func newBenchCommand() *cobra.Command {
	var (
		options bench.Options
		name    string
		sizes   []string
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure the engine's speed",
		Long: `Measure the engine's speed on the empty board, on one thread and on all.

"search" counts whole simulations of the default search, "net" whole evaluations
by the network, "uct" whole iterations of the playout search, and "playouts"
bare random games. The two signatures are the same on every machine. One changes
only with the network or its search, the other with the playout search.`,
		Example: `  hexane bench
  hexane bench --size 9,11,13 --time 5s --json
  hexane bench --game unlur`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkThreads(options.Threads); err != nil {
				return err
			}
			if options.Time <= 0 {
				return usagef("--time %v: want a positive time", options.Time)
			}
			if len(sizes) == 0 {
				sizes = []string{""}
			}
			for _, size := range sizes {
				shape, err := (&boardFlags{game: name, size: size}).shape()
				if err != nil {
					return err
				}
				options.Shapes = append(options.Shapes, shape)
			}
			report, err := bench.Run(cmd.Context(), options)
			if cmd.Context().Err() != nil {
				err = errors.New("interrupted")
			}
			if len(report.Results) == 0 {
				return err
			}
			if asJSON {
				return errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(report))
			}
			return errors.Join(err, printBench(cmd.OutOrStdout(), report))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&name, "game", "hex", "game to measure")
	flags.StringSliceVar(&sizes, "size", nil, "board sizes, separated by commas (default: the game's usual size)")
	flags.IntVar(&options.Threads, "threads", 0, "most threads to measure with (default: all CPUs)")
	flags.DurationVar(&options.Time, "time", time.Second, "length of each measurement")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func printBench(out io.Writer, report bench.Report) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "name\tboard\tthreads\tper second")
	for _, r := range report.Results {
		fmt.Fprintf(table, "%s\t%s %s\t%d\t%10s\n", r.Name, r.Game, r.Size, r.Threads, humanize.Comma(int64(r.PerSecond)))
	}
	fmt.Fprintln(table)
	for _, r := range report.Results {
		if shape, err := board.ParseShape(r.Game, r.Size); r.Name == "net" && err == nil {
			perCell := report.Network.MultiplyAddsPerCell
			fmt.Fprintf(table, "net on %s (%s): %.0f a second x %d cells x %d = %.1f G int8 multiply-adds a second\n", shape,
				report.Network.Kernel, r.PerSecond, shape.Cells(), perCell, r.PerSecond*float64(shape.Cells()*perCell)/1e9)
		}
	}
	fmt.Fprintf(table, "net signature %s\nkernel %s\nsignature %s\n", report.NetSignature, report.Kernel, report.Signature)
	return table.Flush()
}
