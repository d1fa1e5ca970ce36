package selfplay

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"hexane/board"
)

// Flags are the options of every command that plays training games.
type Flags struct {
	Job Job
	// Out is the file of games, and From the files of [Job.Earlier].
	Out    string
	From   []string
	boards []string
}

// Register adds the flags to a set.
func (f *Flags) Register(flags *pflag.FlagSet) {
	flags.StringVar(&f.Out, "out", "", "file to append the games to")
	flags.StringSliceVar(&f.boards, "boards", []string{"11"}, "boards to take in turn, each SIZE or GAME:SIZE")
	flags.IntVar(&f.Job.Games, "games", 1000, "games in all shards together")
	flags.IntVar(&f.Job.Playouts, "playouts", 32, "simulations for a searched move")
	flags.Float64Var(&f.Job.Quick, "quick", 0, "share of moves to play with no search, below 1")
	flags.Float64Var(&f.Job.Forks, "forks", 0, "share of games to start from the middle of those in --from")
	flags.StringArrayVar(&f.From, "from", nil, "file of earlier games; may be repeated")
	flags.IntVar(&f.Job.Threads, "threads", 0, "games at once (default: all CPUs)")
	flags.Uint64Var(&f.Job.Seed, "seed", 1, "random seed; the same seed gives the same games")
	flags.Var(&f.Job.Shard, "shard", "play only part I of N")
}

// Check refuses bad values, and sets the job's shapes.
func (f *Flags) Check() error {
	switch job := &f.Job; {
	case f.Out == "":
		return errors.New("--out is required")
	case job.Games < 1 || job.Games > 1<<30 || job.Playouts < 1 || len(f.boards) == 0:
		return errors.New("--games, --playouts and --boards must each be at least 1")
	case !(job.Quick >= 0 && job.Quick < 1): // so that NaN fails too
		return fmt.Errorf("--quick %g: want at least 0 and less than 1", job.Quick)
	case !(job.Forks >= 0 && job.Forks <= 1):
		return fmt.Errorf("--forks %g: want 0 to 1", job.Forks)
	case job.Forks > 0 && len(f.From) == 0:
		return errors.New("--forks needs --from")
	}
	for _, name := range f.boards {
		game, size, named := strings.Cut(name, ":")
		if !named {
			game, size = "hex", name
		}
		shape, err := board.ParseShape(game, size)
		if err != nil {
			return fmt.Errorf("--boards: %w", err)
		}
		f.Job.Shapes = append(f.Job.Shapes, shape)
	}
	return nil
}
