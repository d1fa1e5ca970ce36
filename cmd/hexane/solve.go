package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/record"
	"hexane/internal/ui/terminal"
)

func init() { subcommands = append(subcommands, newSolveCommand) }

type solveCommand struct {
	engine    engineFlags
	position  positionFlags
	all, json bool
	time      time.Duration
}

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
  hexane solve --at 40 --time 1m --json game.sgf`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.all, "all", false, "solve every move, and list all that win")
	flags.BoolVar(&c.json, "json", false, "print one JSON object for each position")
	flags.DurationVar(&c.time, "time", 0, "give up on a position after this long (default: never)")
	c.position.register(flags)
	c.engine.register(flags)
	flags.Lookup("playouts").Usage = "give up on a position after expanding this many nodes"
	// A script may pass these to every command. A proof is the same under them all.
	for _, name := range []string{"level", "evaluator", "seed", "move-time"} {
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

func (c *solveCommand) run(cmd *cobra.Command, args []string) error {
	options, err := c.engine.options()
	if err != nil {
		return err
	}
	switch flags := cmd.Flags(); {
	case flags.Changed("time") && c.time <= 0:
		return usagef("--time %v: want a positive time", c.time)
	case !flags.Changed("time") && flags.Changed("move-time"):
		c.time = c.engine.moveTime
	}
	log, err := c.engine.logger()
	if err != nil {
		return err
	}
	solver := dfpn.New(dfpn.Options{Threads: options.Threads, Memory: options.Memory})
	return c.position.each(cmd, args, &c.engine.boardFlags, func(game inputGame) error {
		result := c.solve(cmd.Context(), solver, game.position)
		log.Info().Str("position", game.name).Stringer("winner", result.Winner).Int64("nodes", result.Nodes).Send()
		if c.json {
			return writeSolutionJSON(cmd.OutOrStdout(), game.position, result)
		}
		_, err := io.WriteString(cmd.OutOrStdout(), c.describe(terminal.For(cmd.OutOrStdout()), game, result))
		return err
	})
}

func (c *solveCommand) solve(ctx context.Context, solver *dfpn.Solver, pos board.Position) dfpn.Result {
	if c.time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.time)
		defer cancel()
	}
	limits := dfpn.Limits{Nodes: int64(c.engine.playouts)}
	if terminal.For(os.Stderr).Live {
		bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetSpinnerChangeInterval(0))
		defer bar.Clear() //nolint:errcheck // the proof matters more than its progress line
		limits.Progress = func(r dfpn.Result) {
			text := humanize.Comma(r.Nodes) + " nodes"
			if c.all {
				text += fmt.Sprintf("; %d moves win, %d lose, %d to go", len(r.Winning), len(r.Losing), len(r.Unsolved))
			}
			bar.Describe(text)
			_ = bar.Add(1)
		}
	}
	method := solver.Solve
	if c.all {
		method = solver.SolveAll
	}
	if c.engine.swap {
		return dfpn.UnderSwap(pos, func() dfpn.Result { return method(ctx, pos, limits) })
	}
	return method(ctx, pos, limits)
}

func writeSolutionJSON(out io.Writer, pos board.Position, r dfpn.Result) error {
	shape := pos.Shape()
	var winner any
	if r.Winner != board.None {
		winner = r.Winner.String()
	}
	return json.NewEncoder(out).Encode(struct {
		Game     string   `json:"game"`
		Size     string   `json:"size"`
		ToPlay   string   `json:"to_play"`
		Winner   any      `json:"winner"`
		Winning  []string `json:"winning"`
		Unsolved []string `json:"unsolved"`
		PV       []string `json:"pv"`
		Nodes    int64    `json:"nodes"`
		Seconds  float64  `json:"seconds"`
	}{
		shape.Game(), shape.Size(), pos.ToPlay().String(), winner, record.Names(shape, r.Winning),
		record.Names(shape, r.Unsolved), record.Names(shape, r.PV), r.Nodes, r.Elapsed.Seconds(),
	})
}

func (c *solveCommand) describe(screen terminal.Screen, game inputGame, r dfpn.Result) string {
	var text strings.Builder
	pos, shape := game.position, game.position.Shape()
	list := func(label string, moves []board.Move) {
		if len(moves) > 0 {
			fmt.Fprintf(&text, "%s: %s\n", label, strings.Join(record.Names(shape, moves), " "))
		}
	}
	if game.batch {
		text.WriteString(game.name + "\n")
	}
	marks := map[board.Move]terminal.Mark{}
	for _, m := range r.Winning {
		marks[m] = terminal.Mark{Symbol: "*", Style: terminal.Good}
	}
	if c.all {
		for _, m := range r.Unsolved {
			marks[m] = terminal.Mark{Symbol: "?", Style: terminal.Doubt}
		}
	}
	fmt.Fprintf(&text, "%s, %s to play\n%s\n", game.board(), pos.ToPlay(), screen.Draw(pos, marks))
	switch {
	case pos.Winner() != board.None:
		fmt.Fprintf(&text, "winner: %s (the game is over)\n", r.Winner)
	case r.Winner == board.None:
		text.WriteString("winner: unknown (stopped before a proof)\n")
	case pos.InContract():
		fmt.Fprintf(&text, "winner: %s (the player who began as %[1]s, whichever colour they end with)\n", r.Winner)
	default:
		fmt.Fprintf(&text, "winner: %s\n", r.Winner)
	}
	if c.all {
		list("winning moves (*)", r.Winning)
		list("unsolved moves (?)", r.Unsolved)
	} else {
		list("a winning move (*)", r.Winning)
	}
	list("line", r.PV)
	fmt.Fprintf(&text, "nodes: %s in %.2f s\n", humanize.Comma(r.Nodes), r.Elapsed.Seconds())
	if game.batch {
		text.WriteString("\n")
	}
	return text.String()
}
