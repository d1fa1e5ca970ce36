package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/analysis/template"
	"hexane/internal/report"
	"hexane/solve"
)

type templateCommand struct {
	solverFlags
	stone, side, to, svg string
	cells                []string
}

func newTemplateCommand() *cobra.Command {
	var c templateCommand
	cmd := &cobra.Command{
		Use:   "template --stone CELL (--side SIDE | --to CELL) [POSITION]...",
		Short: "Prove whether a stone reaches a side or another stone, and draw the template",
		Long: `Template proves whether a stone reaches a side, or a second stone, although the
opponent moves first, using only the given cells. It then finds a least set of
cells that is enough, and the weak cells, where one enemy stone and the move stop
it, each with that move. Top and bottom are Black's, left and right White's. The
stones are put on the board if need be, and a position's other stones count. It
is for hex and rectangle.

` + positionHelp,
		Example: `  hexane template --stone g8 --side bottom
  hexane template --stone b6 --side left --cells a6,a7
  hexane template --game rectangle --stone g11 --side bottom --svg template.svg
  hexane template --stone f8 --side bottom 'ab:i10+aw:e10'
  hexane template --stone e5 --to f6`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.stone, "stone", "", "the `cell` of the stone")
	flags.StringVar(&c.side, "side", "", "the side to reach: "+strings.Join(template.Sides, ", "))
	flags.StringVar(&c.to, "to", "", "the `cell` of a second stone, to reach in place of a side")
	flags.StringSliceVar(&c.cells, "cells", nil, "the empty `cells` that it may use (default: all that are no further from the side, or from either stone)")
	flags.StringVar(&c.svg, "svg", "", "draw the template in this `file`")
	c.register(flags, time.Minute, "swap", "to-play", "rows-from-bottom", "rows-from-top")
	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagRequired("stone")
	_ = cmd.RegisterFlagCompletionFunc("side", cobra.FixedCompletions(template.Sides, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (c *templateCommand) run(cmd *cobra.Command, args []string) error {
	options, log, err := c.check(cmd)
	if err != nil {
		return err
	}
	side := template.NoSide
	if cmd.Flags().Changed("side") == cmd.Flags().Changed("to") {
		return usagef("want either --side or --to")
	} else if cmd.Flags().Changed("side") {
		if side, err = template.ParseSide(c.side); err != nil {
			return usagef("--side: %w", err)
		}
	}
	names := strings.Fields(strings.Join(c.cells, " "))
	if cmd.Flags().Changed("cells") && len(names) == 0 {
		return usagef("--cells: want at least one cell")
	}
	out := newResults(cmd, c.json)
	return c.position.each(cmd, args, &c.engine.boardFlags, func(game inputGame) error {
		if c.svg != "" && game.batch {
			return errOnePicture
		}
		shown, err := c.study(cmd.Context(), game, side, names, options)
		if err != nil {
			return err
		}
		log.Info().Str("position", game.name).Bool("connects", shown.Connects).Int64("nodes", shown.Nodes).Send()
		if err := out.print(shown); err != nil || c.svg == "" {
			return err
		}
		return writeOutput(cmd, "svg", shown.SVG())
	})
}

func (c *templateCommand) study(ctx context.Context, game inputGame, side template.Side, names []string, options solve.Options) (report.Template, error) {
	shown, shape := report.Template{Subject: game.subject()}, game.position.Shape()
	stone, err := shape.ParseMove(c.stone)
	if err != nil {
		return shown, fmt.Errorf("--stone: %w", err)
	}
	cells := make([]board.Move, len(names))
	for i, name := range names {
		if cells[i], err = shape.ParseMove(name); err != nil {
			return shown, fmt.Errorf("--cells: %w", err)
		}
	}
	if shown.Template, err = c.pose(game.position, stone, side, cells); err != nil {
		return shown, err
	}
	ctx, cancel := c.bound(ctx)
	defer cancel()
	shown.Result = shown.Study(ctx, options, int64(c.engine.playouts))
	return shown, nil
}

func (c *templateCommand) pose(pos board.Position, stone board.Move, side template.Side, cells []board.Move) (template.Template, error) {
	if side != template.NoSide {
		return template.New(pos, stone, side, cells)
	}
	to, err := pos.Shape().ParseMove(c.to)
	if err != nil {
		return template.Template{}, fmt.Errorf("--to: %w", err)
	}
	return template.Between(pos, stone, to, cells)
}
