// Command hexane plays, analyses and solves Hex and its relatives.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"hexane/internal/version"
)

// subcommands is filled by the init function in each subcommand's file.
var subcommands []func() *cobra.Command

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
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(os.Stderr, "hexane: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return 2
	}
	fmt.Fprintf(os.Stderr, "hexane: %v\n", err)
	return 1
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "hexane",
		Short:         "A Hex engine. With no command it speaks GTP on stdin and stdout.",
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	speakGTP(root)
	for _, newCommand := range subcommands {
		root.AddCommand(newCommand())
	}
	return root
}
