package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/game"
	"hexane/internal/terminal"
)

type playFlags struct {
	engineFlags
	colour, save string
	handicap     int
	ponder       bool
}

const mostHandicap = 9

func newPlayCommand() *cobra.Command {
	var f playFlags
	cmd := &cobra.Command{
		Use:   "play [RECORD]",
		Short: "Play a game against the engine in the terminal",
		Long: `Play a game against the engine in the terminal, from the empty board or from
the end of RECORD: a file, a link or a move list. At the prompt:

` + terminal.GameHelp(),
		Example: `  hexane play --size 9 --level 3
  hexane play --colour white --swap --move-time 1s
  hexane play --handicap 2 --save game.sgf
  hexane play --game unlur --size 5
  hexane play game.sgf`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	f.register(flags)
	flags.StringVar(&f.colour, "colour", "", "your colour, black or white (default: the side to move)")
	flags.IntVar(&f.handicap, "handicap", 0, "place `N` stones of your own before the game starts")
	flags.StringVar(&f.save, "save", "", "write the games played to this SGF `FILE` on leaving")
	flags.BoolVar(&f.ponder, "ponder", false, "let the engine search on your time")
	return cmd
}

func (f *playFlags) run(cmd *cobra.Command, args []string) error {
	settings := game.Settings{MoveTime: f.limits().MoveTime, Playouts: f.playouts, Swap: f.swap, Ponder: f.ponder}
	var err error
	if settings.Search, err = f.options(); err != nil {
		return err
	}
	log, err := f.logger()
	if err != nil {
		return err
	}
	start, err := f.start(cmd, args)
	if err != nil {
		return err
	}
	colour := start.ToPlay()
	if f.colour != "" {
		if colour, err = board.ParseColour(f.colour); err != nil {
			return usagef("--colour: %w", err)
		}
	}
	played := game.New(start, settings)
	defer played.Rest()
	shown := terminal.NewGame(played, cmd.OutOrStdout(), terminal.GameOptions{
		Colour: colour, Handicap: f.handicap, Log: log, SaveAll: f.save,
		CheckSave: func(name string) error {
			if sameFile(name, f.logFile) {
				return usagef("%s is the log: choose another name", name)
			}
			if name != f.save {
				if err := checkOutputs(append([]string{f.net}, args...), f.save, name); err != nil {
					return err
				}
			}
			return outputNamed("save").check(cmd, name)
		},
	})
	// A terminal that closes is one more way to leave. Other commands must not ask
	// for SIGHUP, or nohup would not shield them.
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	return shown.Run(ctx, os.Stdin)
}

// start returns the position that play starts from.
func (f *playFlags) start(cmd *cobra.Command, args []string) (start board.Position, err error) {
	if len(args) > 0 && args[0] == "-" {
		return start, usagef("the record cannot come from stdin, since the moves do")
	}
	found := false
	reader := positionFlags{flags: f.flags}
	err = reader.each(cmd, args, &f.boardFlags, func(g inputGame) error {
		if found {
			return usagef("%s: there is more than one game to continue", g.name)
		}
		start, found = g.position, true
		return nil
	})
	switch {
	case err != nil || f.handicap == 0:
		return start, err
	case f.handicap < 0 || f.handicap > mostHandicap:
		return start, usagef("--handicap %d: want 0 to %d", f.handicap, mostHandicap)
	case len(args) > 0:
		return start, usagef("--handicap is for a new game, not for a record")
	case f.swap || start.InContract():
		return start, usagef("--handicap cannot be combined with the swap rule or a contract, which even the game out")
	}
	return start, nil
}
