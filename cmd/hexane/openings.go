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
	even        evenOpenings
}

func newOpeningsCommand() *cobra.Command {
	var c openingsCommand
	cmd := &cobra.Command{
		Use:   "openings",
		Short: "Draw the swap map, or write even openings for matches",
		Long: `Openings searches the position after each first move and shows the first
player's win rate if nobody swaps. Under the swap rule, open near 50 and swap
anything above it. Cells that are alike by symmetry are searched once. Ctrl-C
keeps the cells done so far.

With --even it writes varied openings that the engine rates from 45% to 55%, one
a line, or from 35% to 65% once those run out. They depend on --seed (default 1).
Each gets a short search, unless --playouts or --move-time asks for another.`,
		Example: `  hexane openings --size 9
  hexane openings --size 13 --move-time 5s --svg swap13.svg
  hexane openings --game rectangle --size 6x7 --to-play white --json
  hexane openings --even 200 --size 13 > even13.txt`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	registerExcept(cmd.Flags(), c.engine.register, "level", "swap")
	c.engine.setDefaultTime(500*time.Millisecond, "time for each first move")
	cmd.Flags().StringVar(&c.toPlay, "to-play", "black", "who moves first, black or white")
	cmd.Flags().StringVar(&c.svg, "svg", "", "write the map as a picture to this `file`")
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object")
	cmd.Flags().IntVar(&c.even.count, "even", 0, "write `N` even openings, not the swap map")
	cmd.Flags().IntVar(&c.even.moves, "opening-moves", 0, "length of the even openings (default 3, fewer on small boards)")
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
	if cmd.Flags().Changed("even") {
		return c.writeEven(cmd, shape, options)
	}
	if cmd.Flags().Changed("opening-moves") {
		return usagef("--opening-moves is for --even")
	}
	first, err := board.ParseColour(c.toPlay)
	if err != nil {
		return usagef("--to-play: %w", err)
	}
	if shape.Rules().Contract && first != board.Black {
		return usagef("--to-play: the first stone of %s is black whoever plays it", shape.Game())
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
