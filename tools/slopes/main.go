// Command slopes says how well the win rates that the engine reports foretell the
// results of its own games, from even openings until a proof.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/match"
	"hexane/internal/selfplay"
	"hexane/search"
)

type options struct {
	game, size, net string
	games, playouts int
	seed            uint64
}

func main() {
	var o options
	pflag.StringVar(&o.game, "game", "hex", "hex or rectangle")
	pflag.StringVar(&o.size, "size", "11", "size of the board")
	pflag.IntVar(&o.games, "games", 300, "games to play")
	pflag.IntVar(&o.playouts, "playouts", 200, "simulations a move")
	pflag.Uint64Var(&o.seed, "seed", 1, "seed of the openings and searches")
	pflag.StringVar(&o.net, "net", "", "network file (default: the built-in network)")
	pflag.Parse()
	games, err := playAll(context.Background(), o)
	if err == nil {
		err = report(os.Stdout, games)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "slopes:", err)
		os.Exit(1)
	}
}

// playAll plays on every core. A game depends only on the options and its number.
func playAll(ctx context.Context, o options) ([]selfplay.Game, error) {
	if o.games < 1 || o.playouts < 1 || o.seed == 0 || o.game != "hex" && o.game != "rectangle" {
		return nil, errors.New("--games, --playouts and --seed must be positive, and --game hex or rectangle")
	}
	shape, err := board.ParseShape(o.game, o.size)
	engine := search.Options{Threads: 1, Seed: o.seed, Evaluator: search.Net, Memory: 256 << 20}
	if err == nil && o.net != "" {
		engine.Network, err = search.LoadNetwork(o.net)
	}
	if err != nil {
		return nil, err
	}
	var players errgroup.Group
	players.SetLimit(runtime.GOMAXPROCS(0))
	games, begun := make([]selfplay.Game, o.games), 0
	candidates := match.RandomOpenings(shape, o.seed, match.DefaultOpeningStones(shape, false))
	for opening, err := range analysis.EvenOpenings(ctx, engine, shape, candidates, search.Limits{}) {
		if err != nil {
			return nil, errors.Join(err, players.Wait())
		}
		game, player := &games[begun], engine
		game.Shape, player.Seed = shape, o.seed+uint64(begun)<<32
		players.Go(func() error { return play(ctx, search.New(player), o.playouts, opening, game) })
		if begun++; begun == o.games {
			break
		}
	}
	return games[:begun], players.Wait()
}

// play fills in a game's turns and winner. The opening's moves have no win rate.
func play(ctx context.Context, player *search.Searcher, playouts int, opening string, game *selfplay.Game) error {
	pos := board.New(game.Shape)
	for name := range strings.FieldsSeq(opening) {
		move, err := game.Shape.ParseMove(name)
		if err != nil {
			return err
		}
		game.Turns, pos = append(game.Turns, selfplay.Turn{Move: move}), pos.After(move)
	}
	for {
		r, err := player.Search(ctx, pos, search.Limits{Playouts: playouts})
		if game.Winner = r.Proven; err != nil || r.Proven != board.None {
			return err
		}
		turn := selfplay.Turn{Move: r.Move, Winrate: selfplay.Fraction(r.Winrate)}
		game.Turns, pos = append(game.Turns, turn), pos.After(r.Move)
	}
}

func report(out io.Writer, games []selfplay.Game) error {
	all, found := selfplay.Slope(games, anyMoment)
	low, high, bounded := interval(games)
	if !found || !bounded {
		return fmt.Errorf("too few of %d games went against the forecast: give more --games, or a larger board", len(games))
	}
	text := fmt.Sprintf("%v, %d games: slope %.2f [%.2f, %.2f]", games[0].Shape, len(games), all, low, high)
	for _, part := range []string{"early", "late"} {
		if slope, found := selfplay.Slope(games, func(m selfplay.Moment) bool { return m.Early == (part == "early") }); found {
			text += fmt.Sprintf(", %s %.2f", part, slope)
		}
	}
	_, err := fmt.Fprintln(out, text)
	return err
}

func anyMoment(selfplay.Moment) bool { return true }

// interval holds the slope with 95% confidence. It resamples whole games, since
// the turns of one share its result.
func interval(games []selfplay.Game) (low, high float64, found bool) {
	const samples, tail = 400, 10
	random := rand.New(rand.NewPCG(1, 1))
	slopes, sample := make([]float64, samples), make([]selfplay.Game, len(games))
	for i := range slopes {
		for j := range sample {
			sample[j] = games[random.IntN(len(games))]
		}
		if slopes[i], found = selfplay.Slope(sample, anyMoment); !found {
			return 0, 0, false
		}
	}
	slices.Sort(slopes)
	return slopes[tail], slopes[samples-1-tail], true
}
