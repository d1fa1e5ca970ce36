package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hexane/internal/analysis"
	"hexane/internal/analysis/collection"
	"hexane/internal/analysis/player"
	"hexane/internal/report"
	"hexane/search"
)

var errNoPlayer = usagef("--player needs a name")

// reviewPlayer is review with --player.
func (c *reviewCommand) reviewPlayer(cmd *cobra.Command, args []string, options search.Options) error {
	if strings.TrimSpace(c.player) == "" {
		return errNoPlayer
	}
	for _, flag := range []string{"sgf", "at", "to-play"} {
		if cmd.Flags().Changed(flag) {
			return usagef("--player sums up whole games, so not with --%s", flag)
		}
	}
	all, err := c.positions.readCollection(cmd, splitSources(args), &c.engine.boardFlags)
	if err != nil {
		return err
	}
	own, err := collection.Of(all.Games, c.player)
	if err != nil {
		return err
	}
	if own, err = c.onAskedBoard(cmd, own); err != nil {
		return err
	}
	store, err := c.openStore(options)
	if err != nil {
		return err
	}
	games := make([]player.Game, len(own))
	for i, g := range own {
		games[i].Game = g
		if games[i].Review, err = store.Get(g.Record()); errors.Is(err, player.ErrDamaged) {
			cmd.PrintErrf("hexane: warning: %v, and is made again\n", err)
		} else if err != nil {
			return err
		}
	}
	if err := c.reviewTheRest(cmd, games, analysis.NewReviewer(options, c.engine.limits()), store); err != nil {
		return err
	}
	shown := report.Player{Summary: player.Summarise(c.player, games), LeftOut: all.Faulty}
	if err := newResults(cmd, c.json).print(shown); err != nil {
		return err
	}
	if c.html != "" {
		if err := writeOutput(cmd, "html", shown.HTML()); err != nil {
			return err
		}
	}
	return faultyGames(all)
}

// onAskedBoard keeps the games that fit --game and --size.
func (c *reviewCommand) onAskedBoard(cmd *cobra.Command, games []*collection.Game) (kept []*collection.Game, err error) {
	asked, err := c.engine.shape()
	if err != nil {
		return nil, err
	}
	for _, g := range games {
		if cmd.Flags().Changed("size") && g.Shape != asked || cmd.Flags().Changed("game") && g.Shape.Game() != asked.Game() {
			continue
		}
		kept = append(kept, g)
	}
	if kept == nil {
		return nil, fmt.Errorf("none of the player's games is on the board asked for: they are on %v", collection.Boards(games))
	}
	return kept, nil
}

func (c *reviewCommand) openStore(options search.Options) (*player.Store, error) {
	settings, err := player.SettingsOf(options, c.engine.limits())
	if err != nil {
		return nil, err
	}
	if c.store == "" {
		c.store, err = os.UserCacheDir()
		c.store = filepath.Join(c.store, "hexane", "reviews")
	}
	var store *player.Store
	if err == nil {
		store, err = player.OpenStore(c.store, settings)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep reviews: %w; name a folder with --store", err)
	}
	return store, nil
}

// reviewTheRest reviews and stores the games that have no review, until Ctrl-C.
func (c *reviewCommand) reviewTheRest(cmd *cobra.Command, games []player.Game, reviewer *analysis.Reviewer, store *player.Store) error {
	var waiting []*player.Game
	var done, left int // in searches
	for i, g := range games {
		if g.Review == nil {
			waiting, left = append(waiting, &games[i]), left+reviewSearches(g.Moves)
		}
	}
	cmd.PrintErrf("hexane: %d to review, and %d kept in %s from runs with this network and budget\n", len(waiting), len(games)-len(waiting), c.store)
	began := time.Now()
	for i, g := range waiting {
		label, perSearch := fmt.Sprintf("game %d of %d", i+1, len(waiting)), c.engine.limits().MoveTime
		if done > 0 {
			perSearch = time.Since(began) / time.Duration(done)
		}
		if perSearch > 0 {
			label += fmt.Sprintf(", about %v left", max(time.Second, (perSearch*time.Duration(left)).Round(time.Second)))
		}
		progress, removeBar := showProgress(cmd, label)
		if progress == nil {
			cmd.PrintErrf("hexane: %s\n", label)
		}
		review, err := reviewer.Review(cmd.Context(), g.Record(), progress)
		if removeBar(); cmd.Context().Err() != nil {
			return nil //nolint:nilerr // a review that was cut short is neither kept nor counted
		}
		if err != nil {
			return fmt.Errorf("%s: %w", g.Place(), err)
		}
		if err := store.Put(review); err != nil {
			return err
		}
		g.Review, done, left = review, done+reviewSearches(g.Moves), left-reviewSearches(g.Moves)
	}
	return nil
}

// reviewSearches is about how many a game's review takes.
func reviewSearches(moves int) int { return 4*moves/3 + 19 }
