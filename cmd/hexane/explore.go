package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hexane/internal/analysis/collection"
	"hexane/internal/report"
	"hexane/search"
)

type exploreCommand struct {
	engine         engineFlags
	positions      positionFlags
	games          gamesFlag
	player, corner string
	reach          int
	json           bool
}

// gamesFlag notes where it stood among the arguments, since the files after it are games too.
type gamesFlag struct {
	flags *pflag.FlagSet
	// files has the flag's values by the number of arguments before them.
	files map[int][]string
}

func (*gamesFlag) String() string { return "" }
func (*gamesFlag) Type() string   { return "file" }

func (f *gamesFlag) Set(file string) error {
	f.files[f.flags.NArg()] = append(f.files[f.flags.NArg()], file)
	return nil
}

func newExploreCommand() *cobra.Command {
	var c exploreCommand
	cmd := &cobra.Command{
		Use:        "explore --games FILE... [POSITION...]",
		SuggestFor: []string{"explorer", "database", "joseki"},
		Short:      "Show what was played from a position, or in a corner, in your files of games",
		Long: `Explore lists each move that was played from a position, with its games and their
score, the engine's value and some games to open. Positions count as one if they
are the same for the player to move: by another order of moves, by a half turn,
or mirrored with the colours exchanged.

A position is a move list, on the games' commonest board unless --size says
otherwise, or a link, or - for stdin. Files after --games hold games, so put a
position's file before --games, or last with --at.`,
		Example: `  hexane explore --games league.sgf
  hexane explore --games downloads/*.hsgf 'a4 swap' --player 'Ada Lovelace'
  hexane explore --games league.sgf d10 --corner obtuse
  hexane explore mine.sgf --at 6 --games league.sgf --json`,
		RunE: c.run,
	}
	registerExcept(cmd.Flags(), c.engine.register, "level")
	c.engine.setDefaultTime(2*time.Second, "time for the engine to value all the moves")
	c.positions.register(cmd.Flags())
	c.games = gamesFlag{cmd.Flags(), map[int][]string{}}
	cmd.Flags().Var(&c.games, "games", "a `file` of games, which more may follow")
	cmd.Flags().StringVar(&c.player, "player", "", "look only at the games of the player with this `name`")
	cmd.Flags().StringVar(&c.corner, "corner", "", "match only the stones near this `corner`: acute, obtuse, or its cell")
	cmd.Flags().IntVar(&c.reach, "reach", 0, "a corner is `N` lines deep (default 6, or half the board)")
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object for each position")
	_ = cmd.MarkFlagRequired("games")
	_ = cmd.RegisterFlagCompletionFunc("corner", cobra.FixedCompletions([]string{"acute", "obtuse"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// split tells the files of games from the positions.
func (c *exploreCommand) split(cmd *cobra.Command, args []string) (games []source, positions []string) {
	lastIsArgument := false
	for i := range len(args) + 1 {
		for _, file := range c.games.files[i] {
			games, lastIsArgument = append(games, source{file, true}), false
		}
		switch {
		case i == len(args):
		case games != nil && args[i] != "-" && splitSources(args[i : i+1])[0].isFile:
			games, lastIsArgument = append(games, source{args[i], true}), true
		default:
			positions = append(positions, args[i])
		}
	}
	if last := len(games) - 1; positions == nil && lastIsArgument && cmd.Flags().Changed("at") {
		return games[:last], []string{games[last].text}
	}
	return games, positions
}

func (c *exploreCommand) run(cmd *cobra.Command, args []string) error {
	files, positions := c.split(cmd, args)
	switch changed := cmd.Flags().Changed; {
	case changed("reach") && c.corner == "":
		return usagef("--reach is for --corner")
	case changed("reach") && c.reach < 1:
		return usagef("--reach %d: want 1 or more", c.reach)
	case changed("player") && strings.TrimSpace(c.player) == "":
		return errNoPlayer
	case slices.Contains(positions, "-") && slices.Contains(files, source{"-", true}):
		return usagef("stdin cannot hold both the games and the positions")
	}
	options, log, err := c.engine.optionsAndLog()
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := checkOutputs([]string{file.text}, c.engine.logFile); err != nil {
			return err
		}
	}
	all, err := c.positions.readCollection(cmd, files, &c.engine.boardFlags)
	if err != nil {
		return err
	}
	log.Info().Int("games", len(all.Games)).Msg("read the games")
	games := all.Games
	if c.player != "" {
		if games, err = collection.Of(games, c.player); err != nil {
			return err
		}
		c.player = games[0].Player(games[0].ColourOf(c.player))
	}
	c.assumeBoard(cmd, games)
	searcher, out := search.New(options), newResults(cmd, c.json)
	err = c.positions.each(cmd, positions, &c.engine.boardFlags, func(game inputGame) (err error) {
		question := collection.Question{Position: game.position, Player: c.player}
		if c.corner != "" {
			if question.Corner, err = collection.FindCorner(game.position, c.corner, c.reach); err != nil {
				return usagef("--corner: %w", err)
			}
		}
		shown := report.Explore{Subject: game.subject(), Answer: collection.Explore(games, question), LeftOut: all.Faulty}
		if err := shown.Value(cmd.Context(), searcher, c.engine.limits()); err != nil {
			return err
		}
		return out.print(shown)
	})
	if err != nil {
		return err
	}
	return faultyGames(all)
}

// assumeBoard puts move lists on the commonest board that the flags allow.
func (c *exploreCommand) assumeBoard(cmd *cobra.Command, games []*collection.Game) {
	if c.engine.size != "" {
		return
	}
	for _, shape := range collection.Boards(games) {
		if !cmd.Flags().Changed("game") || strings.EqualFold(shape.Game(), c.engine.game) {
			c.engine.game, c.engine.size = shape.Game(), shape.Size()
			return
		}
	}
}
