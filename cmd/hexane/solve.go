package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/analysis/strategy"
	"hexane/internal/terminal"
	"hexane/record"
	"hexane/solve"
)

type solveCommand struct {
	solverFlags
	all       bool
	sgf       string
	sgfLimits strategy.Limits
	table     tableFile

	solver *solve.Solver
	log    zerolog.Logger
}

// mostSGFMoves keeps a strategy, with its comments, within what hexane reads.
const mostSGFMoves = record.MaxItems / 10

func newSolveCommand() *cobra.Command {
	var c solveCommand
	cmd := &cobra.Command{
		Use:   "solve [POSITION]...",
		Short: "Prove who wins a position with perfect play",
		Long: `Solve proves who wins with perfect play, and gives a winning move and a line.
It runs until it has the proof. After --time or Ctrl-C it reports what it has
proved so far, and calls the rest unknown.

` + positionHelp + ` With none it solves the empty board.`,
		Example: `  hexane solve --size 7 "d4 d3"
  hexane solve --all --size 6
  hexane solve --all --game rectangle --size 6x7 --to-play white
  hexane solve --at 40 --time 1m --json game.sgf
  hexane solve --size 6 c4 --sgf strategy.sgf
  hexane solve --all --size 8 --table 8x8.table`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.all, "all", false, "solve every move, and list all that win")
	flags.StringVar(&c.sgf, "sgf", "", "write the winning strategy, as variations, to this `file`")
	flags.IntVar(&c.sgfLimits.Depth, "sgf-depth", 100, "end each variation after at most `N` moves")
	flags.IntVar(&c.sgfLimits.Moves, "sgf-moves", 1000, "write at most `N` moves in all the variations")
	flags.StringVar(&c.table.path, "table", "", "save the solver's table in this `file`, and go on from what it holds")
	flags.DurationVar(&c.table.every, "save-every", 30*time.Second, "time between saves of the table")
	c.register(flags, 0)
	return cmd
}

func (c *solveCommand) run(cmd *cobra.Command, args []string) error {
	options, log, err := c.check(cmd)
	switch {
	case err != nil:
		return err
	case c.sgfLimits.Depth < 1:
		return usagef("--sgf-depth %d: want 1 or more", c.sgfLimits.Depth)
	case c.sgfLimits.Moves < 1 || c.sgfLimits.Moves > mostSGFMoves:
		return usagef("--sgf-moves %d: want 1 to %d", c.sgfLimits.Moves, mostSGFMoves)
	case c.table.every <= 0:
		return usagef("--save-every %v: want a positive time", c.table.every)
	}
	c.table.force = flagText(cmd, "force") == "true"
	c.solver, c.log = solve.New(options), log
	var strategies strings.Builder
	err = c.position.each(cmd, args, &c.engine.boardFlags, func(game inputGame) error {
		if err := c.table.open(c.solver, game.position.Shape()); err != nil {
			return err
		}
		ctx, cancel := c.bound(cmd.Context())
		defer cancel()
		result, err := c.solveAndWatch(ctx, game.position)
		if err != nil {
			return err
		}
		log.Info().Str("position", game.name).Stringer("winner", result.Winner).Int64("nodes", result.Nodes).Send()
		err = errors.Join(c.print(cmd.OutOrStdout(), game, result), c.table.save(c.solver))
		if c.sgf != "" {
			strategies.WriteString(c.strategy(ctx, game, result))
		}
		return err
	})
	// The strategies that were found are saved even if other games failed.
	if strategies.Len() > 0 {
		if err := writeOutput(cmd, "sgf", strategies.String()); err != nil {
			return err
		}
	}
	return err
}

// solveAndWatch shows progress and saves the table while the solver runs.
func (c *solveCommand) solveAndWatch(ctx context.Context, pos board.Position) (solve.Result, error) {
	var bar *progressbar.ProgressBar
	if terminal.For(os.Stderr).Live {
		bar = progressbar.NewOptions(-1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetSpinnerChangeInterval(0))
		defer bar.Clear() //nolint:errcheck // the proof matters more than its progress line
	}
	return c.solve(ctx, pos, c.all, func(r solve.Result) {
		if c.table.due() {
			if err := c.table.save(c.solver); err != nil {
				c.log.Warn().Err(err).Msg("the table was not saved, but solving goes on")
			}
		}
		if bar == nil {
			return
		}
		text := humanize.Comma(r.Nodes) + " nodes"
		if c.all {
			text += fmt.Sprintf("; %d moves win, %d lose, %d to go", len(r.Winning), len(r.Losing), len(r.Unsolved))
		}
		bar.Describe(text)
		_ = bar.Add(1)
	})
}

func (c *solveCommand) solve(ctx context.Context, pos board.Position, all bool, progress func(solve.Result)) (solve.Result, error) {
	return c.solver.Solve(ctx, pos, solve.Limits{All: all, Swap: c.engine.swap, Nodes: int64(c.engine.playouts), Progress: progress})
}

// strategy returns the SGF for a position, or "" if its winner is unknown.
func (c *solveCommand) strategy(ctx context.Context, game inputGame, result solve.Result) string {
	if result.Winner == board.None {
		c.log.Warn().Str("position", game.name).Msg("no strategy is written, since the winner is unknown")
		return ""
	}
	prove := func(pos board.Position) solve.Result {
		r, _ := c.solve(ctx, pos, false, nil) // these limits were accepted for the first position
		return r
	}
	tree, whole, err := strategy.Write(game.position, result, prove, c.sgfLimits)
	if err != nil {
		c.log.Warn().Str("position", game.name).Err(err).Msg("no strategy is written")
		return ""
	}
	c.log.Info().Str("position", game.name).Bool("whole", whole).Msg("strategy")
	return tree.SGF()
}
