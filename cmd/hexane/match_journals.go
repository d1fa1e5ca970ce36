package main

import (
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"hexane/internal/match"
)

func newMergeCommand() *cobra.Command {
	var out string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Join the shards of a match into one result",
		Long: `Merge reads the journals that 'hexane match --shard I/N --out DIR' wrote, and
prints the result of all their games together. It also shows the standing of
a single match, even while that is running.`,
		Example: `  parallel -q hexane match --engine ./new --engine ./old --shard {}/4 --out part{} ::: 1 2 3 4
  hexane match merge part1 part2 part3 part4 --out whole`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			tally, err := match.Merge(paths, out)
			if err != nil {
				return err
			}
			if played, planned := tally.Count(); !tally.Finished() {
				fmt.Fprintf(os.Stderr, "hexane: %d of the %d games are missing\n", planned-played, planned)
			}
			return printMatch(tally.Report(), asJSON)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "save the joined journal and its SGF files in `DIR`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one JSON object")
	return cmd
}

func newRatingsCommand() *cobra.Command {
	var options match.RatingOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ratings DIR...",
		Short: "Fit one rating list to the games of several matches",
		Long: `Ratings reads the journals that 'hexane match --out DIR' wrote, all on one board,
and puts their engines on one Elo scale, with intervals and a cross table.
Engines that share a name, a command and their limits count as one.`,
		Example: `  hexane match ratings monday tuesday --anchor mohex --anchor-elo 2000`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			if !(math.Abs(options.AnchorElo) <= 5000) {
				return usagef("--anchor-elo %g: want -5000 to 5000", options.AnchorElo)
			}
			ratings, err := match.Rate(paths, options)
			if err != nil {
				return err
			}
			return printMatch(ratings, asJSON)
		},
	}
	cmd.Flags().StringVar(&options.Anchor, "anchor", "", "`NAME` of the engine that fixes the scale (default: the first against which most can be rated)")
	cmd.Flags().Float64Var(&options.AnchorElo, "anchor-elo", 0, "the anchor's rating")
	cmd.Flags().BoolVar(&options.ByName, "by-name", false, "count engines of one name as one, even if their commands or limits differ")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as one JSON object")
	return cmd
}
