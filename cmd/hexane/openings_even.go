package main

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/match"
	"hexane/search"
)

// evenOpenings has the engine judge a match's random openings, since package
// match cannot search.
type evenOpenings struct {
	shape        *board.Shape
	seed         uint64
	moves, count int
}

// find yields them while a progress bar fills towards the count.
func (e evenOpenings) find(cmd *cobra.Command, options search.Options, limits search.Limits) iter.Seq2[string, error] {
	options.Seed = 1 // the same candidates must get the same verdicts
	return func(yield func(string, error) bool) {
		progress, removeBar := showProgress(cmd, "even openings")
		defer removeBar()
		found := 0
		for opening, err := range analysis.EvenOpenings(cmd.Context(), options, e.shape, match.RandomOpenings(e.shape, e.seed, e.moves), limits) {
			if errors.Is(err, context.Canceled) {
				err = errors.New("interrupted")
			}
			if found++; !yield(opening, err) {
				return
			}
			if progress != nil {
				progress(found, e.count)
			}
		}
	}
}

func (c *openingsCommand) writeEven(cmd *cobra.Command, shape *board.Shape, options search.Options) error {
	even, given, limits := c.even, cmd.Flags().Changed, search.Limits{Playouts: c.engine.playouts}
	even.shape, even.seed = shape, 1
	if given("seed") {
		even.seed = c.engine.seed
	}
	if !given("opening-moves") {
		even.moves = match.DefaultOpeningStones(shape, false)
	}
	if given("move-time") {
		limits.MoveTime = c.engine.moveTime
	} else if !given("threads") {
		options.Threads = 1 // so that the list repeats
	}
	switch {
	case even.count < 1 || even.count > match.MostOpenings:
		return usagef("--even %d: want 1 to %d", even.count, match.MostOpenings)
	case even.moves < 1 || even.moves > match.MostOpeningStones:
		return usagef("--opening-moves %d: want 1 to %d", even.moves, match.MostOpeningStones)
	case given("svg") || given("json") || given("to-play"):
		return usagef("--svg, --json and --to-play are for the swap map, not for --even")
	}
	// They are written once the progress bar has gone.
	var found []string
	var err error
	for opening, failure := range even.find(cmd, options, limits) {
		if err = failure; err != nil {
			break
		}
		if found = append(found, opening); len(found) == even.count {
			break
		}
	}
	if err == nil && len(found) < even.count {
		err = fmt.Errorf("the engine finds only %d even openings on %v with --opening-moves %d", len(found), shape, even.moves)
	}
	for _, opening := range found {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), opening); err != nil {
			return err
		}
	}
	return err
}
