package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hexane/internal/analysis"
	"hexane/internal/report"
	"hexane/internal/support/plaintext"
)

type reviewCommand struct {
	engine    engineFlags
	positions positionFlags
	sgf, html string
	json      bool
}

func newReviewCommand() *cobra.Command {
	var c reviewCommand
	cmd := &cobra.Command{
		Use:   "review RECORD...",
		Short: "Compare each move of a game with the best, and find where it was lost",
		Long: "Review proves as much of a game as it can, searches the other positions, and looks\n" +
			"again where the game turned. It shows Black's win rate, the worst moves and why\n" +
			"they are bad, the move that lost and a verdict on the swap. Ctrl-C keeps the moves\n" +
			"done so far.\n\n" + positionHelp,
		Example: `  hexane review game.hsgf
  hexane review 'https://hexworld.org/board/#7c1,d4c5d5d2e2d3' --html review.html
  hexane review game.sgf --move-time 2s --sgf annotated.sgf
  hexane review games/*.sgf --json > reviews.jsonl`,
		Args: func(_ *cobra.Command, args []string) error {
			if strings.TrimSpace(strings.Join(args, "")) == "" {
				return usagef("there is no game to review: give a file, a link or a move list (--sgf and --html name files to write)")
			}
			return nil
		},
		RunE: c.run,
	}
	registerExcept(cmd.Flags(), c.engine.register, "level")
	c.engine.setDefaultTime(analysis.ReviewTime, "time for each position")
	c.positions.register(cmd.Flags())
	cmd.Flags().StringVar(&c.sgf, "sgf", "", "write the games with comments and better lines to this `file`")
	cmd.Flags().StringVar(&c.html, "html", "", "write a page with graph and diagrams to this `file`")
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object for each game")
	return cmd
}

func (c *reviewCommand) run(cmd *cobra.Command, args []string) error {
	options, log, err := c.engine.optionsAndLog()
	if err != nil {
		return err
	}
	var (
		reviewer        = analysis.NewReviewer(options, c.engine.limits())
		out             = newResults(cmd, c.json)
		trees, sections []string
		title           string
	)
	err = c.positions.each(cmd, args, &c.engine.boardFlags, func(game inputGame) error {
		began := time.Now()
		progress, removeBar := showProgress(cmd, plaintext.Short(game.name, 28))
		review, err := reviewer.Review(cmd.Context(), game.record, progress)
		if removeBar(); err != nil {
			return err
		}
		log.Info().Str("source", game.name).Int("moves", len(review.Moves)).Dur("elapsed", time.Since(began)).Msg("reviewed")
		shown := report.Review{Subject: game.subject(), Review: review}
		if title = game.name; game.batch {
			title = "several games"
		}
		if c.html != "" {
			sections = append(sections, shown.HTMLSection())
		}
		if c.sgf != "" {
			trees = append(trees, shown.SGF())
		}
		return out.print(shown)
	})
	// The games that could be reviewed are saved even if others could not.
	var failures []error
	if trees != nil {
		failures = append(failures, writeOutput(cmd, "sgf", strings.Join(trees, "")))
	}
	if sections != nil {
		failures = append(failures, writeOutput(cmd, "html", report.HTML(title, sections)))
	}
	if failure := errors.Join(failures...); failure != nil {
		return failure
	}
	return err
}
