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

// register takes the default time, which is 0 for no limit.
func (f *solverFlags) register(flags *pflag.FlagSet, limit time.Duration) {
	usage := "give up on a position after this long"
	if limit == 0 {
		usage += " (default: never)"
	}
	flags.BoolVar(&f.json, "json", false, "print one JSON object for each position")
	flags.DurationVar(&f.time, "time", limit, usage)
	f.position.register(flags)
	f.engine.register(flags)
	flags.Lookup("playouts").Usage = "give up on a position after expanding this many nodes"
	// A script may pass these to every command. A proof is the same under them all.
	for _, name := range []string{"level", "evaluator", "net", "seed", "move-time"} {
		flags.Lookup(name).Hidden = true
	}
}

func (f *solverFlags) check(cmd *cobra.Command) (solve.Options, zerolog.Logger, error) {
	switch flags := cmd.Flags(); {
	case flags.Changed("time") && f.time <= 0:
		return solve.Options{}, zerolog.Nop(), usagef("--time %v: want a positive time", f.time)
	case !flags.Changed("time") && flags.Changed("move-time"):
		f.time = f.engine.moveTime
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
