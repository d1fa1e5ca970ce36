// Command hexane plays, analyses and solves Hex and its relatives.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"hexane/internal/support/version"
)

func subcommands() []*cobra.Command {
	return []*cobra.Command{
		newPlayCommand(),
		newServeCommand(),
		newGTPCommand(),
		newAnalyzeCommand(),
		newReviewCommand(),
		newExploreCommand(),
		newOpeningsCommand(),
		newSolveCommand(),
		newTemplateCommand(),
		newConvertCommand(),
		newMatchCommand(),
		newSelfplayCommand(),
		newBenchCommand(),
	}
}

// usageError marks a mistake on the command line, which exits with status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// errReported ends with status 1 once the causes have been printed.
var errReported = errors.New("failed")

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	// The first signal lets a command report what it knows; a second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	root := newRoot()
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		// Cobra would check these later, too late to count as bad usage.
		if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
			return err
		}
		started = true
		return checkOutputFlags(cmd, args)
	}
	root.SetArgs(respellKataHexFlags(args))
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(os.Stderr, "hexane: %s\nRun '%s --help' for usage.\n", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return 2
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	fmt.Fprintf(os.Stderr, "hexane: %v\n", err)
	return 1
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "hexane",
		Short: "A Hex engine. With no command it speaks GTP on stdin and stdout.",
		Long: `hexane plays, analyses and solves Hex, Rectangle Hex, Atoll and Unlur.

With no command it speaks GTP on stdin and stdout, which is how HexGui and
tournament runners use it; the flags below are for that. The exit status is 0
when done, 1 on failure and 2 for a mistake on the command line.`,
		Example: `  hexane play --size 9 --level medium     a game in the terminal
  hexane serve                            a board in the browser
  hexane analyze 'a3 f6 e7'               the best moves in a position
  hexane review game.sgf                  where a game was lost
  hexane --move-time 1s --swap            GTP, for a GUI or a runner`,
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	speakGTP(root)
	root.AddCommand(subcommands()...)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	refuseUnknownTopics(root)
	offerForce(root)
	completeFlagValues(root)
	return root
}

// refuseUnknownTopics makes "help analyse" and "completion csh" mistakes, where
// cobra would print some help and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}
