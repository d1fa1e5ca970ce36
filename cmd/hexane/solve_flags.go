package main

import (
	"context"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hexane/solve"
)

// solverFlags are the same on the commands that prove things.
type solverFlags struct {
	engine   engineFlags
	position positionFlags
	json     bool
	time     time.Duration
}

// register takes the default time, which is 0 for no limit, and the flags that
// the command has no use for.
func (f *solverFlags) register(flags *pflag.FlagSet, limit time.Duration, unused ...string) {
	usage := "give up on a position after this long"
	if limit == 0 {
		usage += " (default: never)"
	}
	flags.BoolVar(&f.json, "json", false, "print one JSON object for each position")
	flags.DurationVar(&f.time, "time", limit, usage)
	registerExcept(flags, f.engine.register, append(unused, "level", "evaluator", "net", "seed", "move-time")...)
	registerExcept(flags, f.position.register, unused...)
	flags.Lookup("playouts").Usage = "give up on a position after expanding this many nodes"
}

func (f *solverFlags) check(cmd *cobra.Command) (solve.Options, zerolog.Logger, error) {
	if cmd.Flags().Changed("time") && f.time <= 0 {
		return solve.Options{}, zerolog.Nop(), usagef("--time %v: want a positive time", f.time)
	}
	options, log, err := f.engine.optionsAndLog()
	return solve.Options{Threads: options.Threads, Memory: options.Memory}, log, err
}

// bound returns the context for one position.
func (f *solverFlags) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if f.time > 0 {
		return context.WithTimeout(ctx, f.time)
	}
	return context.WithCancel(ctx)
}
