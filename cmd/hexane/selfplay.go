package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"hexane/internal/nn"
	"hexane/internal/selfplay"
)

func newSelfplayCommand() *cobra.Command {
	var (
		f   selfplay.Flags
		net string
	)
	cmd := &cobra.Command{
		Use:   "selfplay --out FILE",
		Short: "Play training games for the network",
		Long: "Plays the network against itself and appends the games to a file for the trainer.\n" +
			"The same command resumes a run that was stopped or killed.",
		Example: "  hexane selfplay --out a.games --games 1000 --boards 9,11,rectangle:9x11\n" +
			"  parallel hexane selfplay --games 9000 --shard {}/3 --out part{}.games ::: 1 2 3",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.Check(); err != nil {
				return usagef("%w", err)
			}
			job := &f.Job
			if err := checkThreads(job.Threads); err != nil {
				return err
			}
			job.Threads = cmp.Or(job.Threads, runtime.GOMAXPROCS(0))
			weights, err := loadNetwork(net)
			if err != nil {
				return err
			}
			job.Backend, job.Checksum = weights, weights.Checksum()
			if job.Earlier, err = selfplay.Load(f.From...); err != nil {
				return err
			}
			return runSelfplay(cmd, job, f.Out)
		},
	}
	f.Register(cmd.Flags())
	cmd.Flags().StringVar(&net, "net", "", "network file (default: the built-in one)")
	return cmd
}

func loadNetwork(path string) (*nn.Network, error) {
	if path == "" {
		return nn.Embedded()
	}
	return nn.Load(path)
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
