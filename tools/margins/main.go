// Command margins measures how far the review's losses err with a network, and
// writes the margins in internal/analysis. Run it from the project's root.
//
// It takes open positions from the network's own games, and has the review judge
// a plausible move in each. The solver, or else games played out from that move and
// from the one called best, say whether the move was really worse. Where it was
// not, the loss that the review saw is all error.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"hexane/internal/analysis"
	"hexane/internal/support/atomicfile"
	"hexane/search"
)

// deviations is how many times its root mean square an error must be to count as a
// loss. Normal errors would then mark about one harmless move in forty.
const deviations = 2

type options struct {
	sizes           []int
	moves, playouts int
	seed            uint64
	net, out        string
}

func main() {
	var o options
	pflag.IntSliceVar(&o.sizes, "sizes", []int{9, 13, 19}, "sides of the boards")
	pflag.IntVar(&o.moves, "moves", 240, "moves to judge for each size and phase")
	pflag.IntVar(&o.playouts, "playouts", 100, "the review's budget for one search")
	pflag.Uint64Var(&o.seed, "seed", 1, "seed of the games and searches")
	pflag.StringVar(&o.net, "net", "", "network file (default: the built-in network)")
	pflag.StringVar(&o.out, "out", "internal/analysis/margins.txt", "file to write")
	pflag.Parse()
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "margins:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) (err error) {
	const smallest, largest = 7, 26 // a smaller board has no open positions late in a game
	sizes := slices.Compact(slices.Sorted(slices.Values(o.sizes)))
	if o.moves < 1 || o.playouts < 1 || len(sizes) == 0 || sizes[0] < smallest || sizes[len(sizes)-1] > largest {
		return fmt.Errorf("--moves and --playouts must be positive, and --sizes from %d to %d", smallest, largest)
	}
	engine := search.Options{Threads: 1, Seed: o.seed, Evaluator: search.Net, Memory: 128 << 20}
	if o.net != "" {
		if engine.Network, err = search.LoadNetwork(o.net); err != nil {
			return err
		}
	}
	cells := make([][analysis.Phases]tally, len(sizes))
	for i, size := range sizes {
		trials, err := newTrials(engine, size, o.playouts)
		if err != nil {
			return err
		}
		for phase := range analysis.Phases {
			t := &cells[i][phase]
			for range o.moves {
				if err := trials.run(ctx, phase, t); err != nil {
					return err
				}
			}
			fmt.Fprintf(os.Stderr, "%dx%d, phase %d: %d losses seen, %d of them with a proof; %d were errors, of %.1f%% (root mean square)\n",
				size, size, phase+1, t.seen, t.proven, t.errors, 100*t.rootMeanSquare())
		}
	}
	text, err := table(sizes, cells)
	if err != nil {
		return err
	}
	return atomicfile.Write(o.out, text)
}

// tally counts the moves in which the review saw a loss.
type tally struct {
	seen, proven int
	// errors counts those that were no worse than the best, and squares sums their losses.
	errors  int
	squares float64
}

func (t *tally) add(other tally) {
	t.errors, t.squares = t.errors+other.errors, t.squares+other.squares
}

func (t *tally) rootMeanSquare() float64 { return math.Sqrt(t.squares / float64(max(t.errors, 1))) }

// table takes the error of each size and phase. One alone may have few errors and
// miss the rare large ones, so it is at least what its size and its phase lead one to expect.
func table(sizes []int, cells [][analysis.Phases]tally) ([]byte, error) {
	var all tally
	var byPhase [analysis.Phases]tally
	bySize := make([]tally, len(sizes))
	for i := range sizes {
		for phase, t := range cells[i] {
			all.add(t)
			bySize[i].add(t)
			byPhase[phase].add(t)
		}
	}
	if slices.ContainsFunc(slices.Concat(bySize, byPhase[:]), func(t tally) bool { return t.errors == 0 }) {
		return nil, errors.New("a size or a phase showed no error to measure: give more --moves")
	}
	var text []byte
	for i, size := range sizes {
		text = fmt.Appendf(text, "%d:", size)
		for phase, t := range cells[i] {
			expected := bySize[i].rootMeanSquare() * byPhase[phase].rootMeanSquare() / all.rootMeanSquare()
			text = fmt.Appendf(text, " %.0f", 100*deviations*max(t.rootMeanSquare(), expected))
		}
		text = append(text, '\n')
	}
	return text, nil
}
