package main

import (
	"time"

	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report"
	"hexane/internal/support/atomicfile"
	"hexane/search"
)

type openingsCommand struct {
	engine      engineFlags
	toPlay, svg string
	json        bool
}

func newOpeningsCommand() *cobra.Command {
	var c openingsCommand
	cmd := &cobra.Command{
		Use:   "openings",
		Short: "Draw the swap map: the value of each first move",
		Long: `Openings searches the position after each first move and shows the first
player's win rate if nobody swaps. Under the swap rule, open near 50 and swap
anything above it. Cells that are alike by symmetry are searched once. Ctrl-C
keeps the cells done so far.`,
		Example: `  hexane openings --size 9
  hexane openings --size 13 --move-time 5s --svg swap13.svg
  hexane openings --game rectangle --size 6x7 --to-play white --json`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	registerExcept(cmd.Flags(), c.engine.register, "level", "swap")
	c.engine.setDefaultTime(500*time.Millisecond, "time for each first move")
	cmd.Flags().StringVar(&c.toPlay, "to-play", "black", "who moves first, black or white")
	cmd.Flags().StringVar(&c.svg, "svg", "", "write the map as a picture to this `file`")
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object")
	return cmd
}

func (c *openingsCommand) run(cmd *cobra.Command, _ []string) error {
	options, log, err := c.engine.optionsAndLog()
	if err != nil {
		return err
	}
	shape, err := c.engine.shape()
	if err != nil {
		return err
	}
	first, err := board.ParseColour(c.toPlay)
	if err != nil {
		return usagef("--to-play: %w", err)
	}
	if shape.Rules().Contract && first != board.Black {
		return usagef("--to-play: the first stone of %s is black whoever plays it", shape.Game())
	}
	if err := checkOutputs(nil, c.svg); err != nil {
		return err
	}
	shown := report.Openings{Empty: board.New(shape)}
	shown.Empty.SetToPlay(first)
	progress, removeBar := showProgress(cmd, shape.String())
	shown.Values, err = analysis.Openings(cmd.Context(), search.New(options), shown.Empty, c.engine.limits(), progress)
	if removeBar(); err != nil {
		return err
	}
	shown.Complete = cmd.Context().Err() == nil
	log.Info().Stringer("board", shape).Int("cells", len(shown.Values)).Msg("valued the openings")
	if err := newResults(cmd, c.json).print(shown); err != nil || c.svg == "" {
		return err
	}
	return atomicfile.Write(c.svg, []byte(shown.SVG()))
}
