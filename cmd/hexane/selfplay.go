package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/selfplay"
)

func init() { subcommands = append(subcommands, newSelfplayCommand) }

func newSelfplayCommand() *cobra.Command {
	var (
		job      selfplay.Job
		boards   []string
		net, out string
	)
	cmd := &cobra.Command{
		Use:   "selfplay --out FILE",
		Short: "Play training games for the network",
		Long: "Plays the network against itself and appends the games to a file for the trainer.\n" +
			"The same command resumes a run that was stopped or killed.",
		Example: "  hexane selfplay --out a.games --games 1000 --boards 9,11,rectangle:9x11\n" +
			"  parallel hexane selfplay --games 9000 --shard {}/3 --out part{}.games ::: 1 2 3",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			switch {
			case out == "":
				return usagef("--out is required")
			case job.Games < 1 || job.Games > 1<<30 || job.Playouts < 1 || len(boards) == 0:
				return usagef("--games, --playouts and --boards must each be at least 1")
			}
			if err := checkThreads(job.Threads); err != nil {
				return err
			}
			job.Threads = cmp.Or(job.Threads, runtime.GOMAXPROCS(0))
			if job.Shapes, err = parseBoards(boards); err != nil {
				return err
			}
			if job.Net, err = loadNetwork(net); err != nil {
				return err
			}
			return runSelfplay(cmd, &job, out)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "file to append the games to")
	flags.StringVar(&net, "net", "", "network file (default: the built-in one)")
	flags.StringSliceVar(&boards, "boards", []string{"11"}, "boards to take in turn, each SIZE or GAME:SIZE")
	flags.IntVar(&job.Games, "games", 1000, "games in all shards together")
	flags.IntVar(&job.Playouts, "playouts", 32, "simulations a move")
	flags.IntVar(&job.Threads, "threads", 0, "games at once (default: all CPUs)")
	flags.Uint64Var(&job.Seed, "seed", 1, "random seed; the same seed gives the same games")
	flags.Var(&job.Shard, "shard", "play only part I of N")
	return cmd
}

func loadNetwork(path string) (*nn.Network, error) {
	if path == "" {
		return nn.Embedded()
	}
	return nn.Load(path)
}

func parseBoards(names []string) ([]*board.Shape, error) {
	var shapes []*board.Shape
	for _, name := range names {
		game, size, named := strings.Cut(name, ":")
		if !named {
			game, size = "hex", name
		}
		shape, err := board.ParseShape(game, size)
		if err != nil {
			return nil, usagef("--boards: %w", err)
		}
		shapes = append(shapes, shape)
	}
	return shapes, nil
}

func runSelfplay(cmd *cobra.Command, job *selfplay.Job, out string) error {
	var games, positions int
	job.Done = func(game selfplay.Game) {
		games++
		for _, turn := range game.Turns {
			positions += min(len(turn.Policy), 1)
		}
	}
	err := job.Run(cmd.Context(), out)
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("stopped after %d games; the same command resumes", games)
	}
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%d games, %d positions\n", games, positions)
	}
	return err
}
