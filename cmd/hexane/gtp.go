package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hexane/gtp"
	"hexane/internal/game"
	"hexane/internal/game/coordinates"
)

func newGTPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gtp",
		Short: "Speak GTP on stdin and stdout, for HexGui and tournament runners",
		Long: `Speak the Go Text Protocol on stdin and stdout. This is also what hexane does
when it is given no command. The flags set how a session starts; the commands
boardsize, hexane-game and hexane-param change that later, and list_commands
names the rest.`,
		Example: `  printf 'boardsize 11\nplay b f6\ngenmove w\nshowboard\n' | hexane gtp
  hexane gtp --swap --move-time 1s --threads 2
  hexane gtp --game unlur --size 6 --log-file hexane.log`,
		Args: cobra.NoArgs,
	}
	speakGTP(cmd)
	return cmd
}

type gtpFlags struct {
	engineFlags
	dialect     string
	coordinates string
	ponder      bool
	resignBelow float64
}

// kataHexFlags are accepted so that hexane can take KataHex's place in a client's
// command line.
var kataHexFlags = []string{"config", "model", "override-config"}

// respellKataHexFlags gives those flags a second dash: KataHex writes them
// with one, which pflag would read as a run of letters.
func respellKataHexFlags(args []string) []string {
	if len(args) > 0 && args[0] != "gtp" && !strings.HasPrefix(args[0], "-") {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if name, dashed := strings.CutPrefix(arg, "-"); dashed && slices.Contains(kataHexFlags, name) {
			args[i] = "--" + name
		}
	}
	return args
}

// speakGTP gives a command the flags and the action of "hexane gtp".
func speakGTP(cmd *cobra.Command) {
	var f gtpFlags
	flags := cmd.Flags()
	f.register(flags)
	flags.StringVar(&f.dialect, "swap-dialect", "auto", "what swap-pieces means: auto, or mohex for a stone that stays in place")
	flags.StringVar(&f.coordinates, "coordinates", "plain", "how cells are named: plain, or doubled for Hexata and LizzieYzy")
	flags.BoolVar(&f.ponder, "ponder", false, "search on the opponent's time")
	flags.Float64Var(&f.resignBelow, "resign-below", 0, "resign when the win rate falls below this, from 0 to 1 (default: play on)")
	flags.StringVar(&f.logFile, "logfile-name", "", "--log-file, as MoHex's match script writes it")
	for _, name := range kataHexFlags {
		flags.StringArray(name, nil, "KataHex's flag, ignored")
		flags.Lookup(name).Hidden = true
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := f.gtpOptions()
		if err != nil {
			return err
		}
		log, err := f.logger()
		if err != nil {
			return err
		}
		for _, name := range kataHexFlags {
			if flags.Changed(name) {
				log.Info().Str("flag", name).Msg("ignored a flag of KataHex's")
			}
		}
		if term.IsTerminal(int(os.Stdin.Fd())) {
			fmt.Fprintln(os.Stderr, "hexane is reading GTP commands: try list_commands or quit. For a game, run 'hexane play' or 'hexane serve'.")
		}
		err = gtp.Serve(log.WithContext(cmd.Context()), os.Stdin, os.Stdout, options)
		if cmd.Context().Err() != nil {
			return nil // a signal is an ordinary way to end an engine
		}
		return err
	}
}

func (f *gtpFlags) gtpOptions() (gtp.Options, error) {
	limits := f.limits()
	options := gtp.Options{Playouts: limits.Playouts, Swap: f.swap, Ponder: f.ponder, ResignBelow: f.resignBelow}
	if f.flags.Changed("move-time") { // the default must give way to a later "hexane-param playouts"
		options.MoveTime = limits.MoveTime
	}
	dialect, err := game.ParseDialect(f.dialect)
	if err != nil {
		return options, usageError{err}
	}
	options.MoHexSwap = dialect == game.MoHex
	system, err := coordinates.Parse(f.coordinates)
	if err != nil {
		return options, usageError{err}
	}
	options.DoubledCoordinates = system == coordinates.Doubled
	if !(f.resignBelow >= 0 && f.resignBelow <= 1) {
		return options, usagef("--resign-below %v: want a win rate from 0 to 1", f.resignBelow)
	}
	if options.Shape, err = f.shape(); err != nil {
		return options, err
	}
	options.Search, err = f.options()
	return options, err
}
