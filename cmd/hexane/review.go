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
	engine        engineFlags
	positions     positionFlags
	sgf, html     string
	player, store string
	json          bool
}

func newReviewCommand() *cobra.Command {
	var c reviewCommand
	cmd := &cobra.Command{
		Use:   "review RECORD...",
		Short: "Compare each move of a game with the best, and find where it was lost",
		Long: "Review proves as much of a game as it can, searches the other positions, and looks\n" +
			"again where the game turned. It shows Black's win rate, the worst moves and why\n" +
			"they are bad, the move that lost and a verdict on the swap. Ctrl-C keeps the moves\n" +
			"done so far.\n\n" +
			"With --player it takes that player's games together: scores, where win rate is\n" +
			"lost, proven wins thrown away and the worst moments. It keeps each finished review,\n" +
			"so a later run with the same network and budget reviews only the new games.\n\n" + positionHelp,
		Example: `  hexane review game.hsgf
  hexane review 'https://hexworld.org/board/#7c1,d4c5d5d2e2d3' --html review.html
  hexane review game.sgf --move-time 2s --sgf annotated.sgf
  hexane review games/*.sgf --json > reviews.jsonl
  hexane review --player 'Ada Lovelace' downloads/*.hsgf --html ada.html`,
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
	cmd.Flags().StringVar(&c.player, "player", "", "sum up the games of the player with this `name`")
	cmd.Flags().StringVar(&c.store, "store", "", "keep --player's reviews in this `folder` (default: in the user's cache)")
	return cmd
}

func (c *reviewCommand) run(cmd *cobra.Command, args []string) error {
	options, log, err := c.engine.optionsAndLog()
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("player") {
		return c.reviewPlayer(cmd, args, options)
	}
	if cmd.Flags().Changed("store") {
		return usagef("--store is for --player")
	}
	var (
		reviewer = analysis.NewReviewer(options, c.engine.limits())
		out      = newResults(cmd, c.json)
		trees    []string
		reviews  []report.Review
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
		if c.html != "" {
			reviews = append(reviews, shown)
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
	if reviews != nil {
		failures = append(failures, writeOutput(cmd, "html", report.GamesHTML(reviews)))
	}
	if failure := errors.Join(failures...); failure != nil {
		return failure
	}
	return err
}
