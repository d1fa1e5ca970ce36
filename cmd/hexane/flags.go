package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"
	"github.com/spf13/pflag"

	"hexane/board"
	"hexane/internal/game"
	"hexane/internal/support/memory"
	"hexane/search"
)

// registerExcept offers a group of flags without those that a command has no use
// for, which keep their defaults.
func registerExcept(flags *pflag.FlagSet, register func(*pflag.FlagSet), unused ...string) {
	group := pflag.NewFlagSet("", pflag.ContinueOnError)
	register(group)
	group.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(unused, flag.Name) {
			flags.AddFlag(flag)
		}
	})
	// The group sees the command's other flags too, as it would have in the same set.
	group.AddFlagSet(flags)
}

// boardFlags choose the game.
type boardFlags struct {
	game, size string
	swap       bool
}

func (f *boardFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.game, "game", "hex", "game: "+strings.Join(board.Games(), ", "))
	flags.StringVar(&f.size, "size", "", "board size: 11 or COLUMNSxROWS for hex, ROWSxCOLUMNS for rectangle")
	flags.BoolVar(&f.swap, "swap", false, "play under the swap rule")
}

func (f *boardFlags) shape() (*board.Shape, error) {
	shape, err := board.ParseShape(f.game, f.size)
	if err != nil {
		return nil, usageError{err}
	}
	return shape, nil
}

// engineFlags are the same on every command that searches.
type engineFlags struct {
	boardFlags
	level, evaluator, memory string
	net, logLevel, logFile   string
	moveTime                 time.Duration
	playouts, threads        int
	seed                     uint64
	flags                    *pflag.FlagSet
}

func (f *engineFlags) register(flags *pflag.FlagSet) {
	f.flags = flags
	f.boardFlags.register(flags)
	flags.StringVar(&f.level, "level", "max", fmt.Sprintf("strength: 1 to %d, easy, medium, hard or max", len(search.Ladder())))
	flags.DurationVar(&f.moveTime, "move-time", 3*time.Second, "time for a move when no clock is set")
	flags.IntVar(&f.playouts, "playouts", 0, "search this many playouts instead of for a time")
	flags.IntVar(&f.threads, "threads", 0, "search threads (default: all CPUs)")
	flags.StringVar(&f.memory, "memory", strings.ReplaceAll(humanize.IBytesN(memory.Default, 1), " ", ""), "hard bound on tree and tables")
	flags.Uint64Var(&f.seed, "seed", 0, "random seed; with one thread and --playouts, runs repeat exactly")
	flags.StringVar(&f.evaluator, "evaluator", "auto", "net, playouts, or auto for the stronger on the board")
	flags.StringVar(&f.net, "net", "", "network file to use instead of the built-in one")
	flags.StringVar(&f.logLevel, "log-level", "", "debug, info, warn or error (default: warn, or info with a log file)")
	flags.StringVar(&f.logFile, "log-file", "", "append the log to this file instead of stderr")
}

// options checks the engine flags and returns them as the search takes them.
func (f *engineFlags) options() (search.Options, error) {
	options := search.Options{Threads: f.threads, Seed: f.seed}
	var err error
	if options.Level, err = search.ParseLevel(f.level); err != nil {
		return options, usageError{err}
	}
	if options.Evaluator, err = search.ParseEvaluator(f.evaluator); err != nil {
		return options, usageError{err}
	}
	if f.flags.Changed("seed") && f.seed == 0 {
		options.Seed = math.MaxUint64 // the search reads 0 as "any seed"
	}
	options.Memory, err = game.ParseMemory(f.memory)
	switch badThreads := checkThreads(f.threads); {
	case err != nil:
		return options, usagef("--memory: %w", err)
	case badThreads != nil:
		return options, badThreads
	case f.playouts < 0:
		return options, usagef("--playouts %d: want a positive number", f.playouts)
	case f.moveTime <= 0:
		return options, usagef("--move-time %v: want a positive time", f.moveTime)
	case f.net != "":
		options.Network, err = search.LoadNetwork(f.net)
	}
	memory.LimitProcess(options.Memory)
	return options, err
}

// checkThreads judges a --threads value, where 0 means every CPU.
func checkThreads(threads int) error {
	if threads < 0 || threads > game.MostThreads {
		return usagef("--threads %d: want 1 to %d", threads, game.MostThreads)
	}
	return nil
}

// limits bounds one search. --playouts lifts the default time, not a given one.
func (f *engineFlags) limits() search.Limits {
	limits := search.Limits{Playouts: f.playouts, Swap: f.swap}
	if f.playouts == 0 || f.flags.Changed("move-time") {
		limits.MoveTime = f.moveTime
	}
	return limits
}

// logger opens the log, which stays open until the process ends.
func (f *engineFlags) logger() (zerolog.Logger, error) {
	level := zerolog.WarnLevel
	if f.logFile != "" {
		level = zerolog.InfoLevel
	}
	if f.logLevel != "" {
		var err error
		if level, err = zerolog.ParseLevel(f.logLevel); err != nil {
			return zerolog.Nop(), usagef("--log-level %q: want debug, info, warn or error", f.logLevel)
		}
	}
	var out io.Writer = zerolog.ConsoleWriter{Out: os.Stderr, NoColor: true, TimeFormat: time.TimeOnly}
	if f.logFile != "" {
		file, err := os.OpenFile(f.logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		if err != nil {
			return zerolog.Nop(), fmt.Errorf("open the log: %w", err)
		}
		out = file
	}
	return zerolog.New(out).Level(level).With().Timestamp().Logger(), nil
}
