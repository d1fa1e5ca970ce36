// Package bench measures the engine's speed on fixed positions, and computes
// signatures that change only when a search does.
package bench

import (
	"context"
	"fmt"
	"hash/fnv"
	"runtime"
	"slices"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/mcts/uct/playout"
	"hexane/internal/mcts/uct/simd"
	"hexane/search"
)

// Options say what to measure. The zero value is the usual run.
type Options struct {
	// Shapes are the boards; none means Hex 11x11.
	Shapes []*board.Shape
	// Threads is the most threads to use; 0 means every CPU the process may use.
	Threads int
	// Time is how long each measurement takes; 0 means one second.
	Time time.Duration
}

// Report is the outcome of a run.
type Report struct {
	// Signature is the same on every machine and with every kernel.
	Signature string `json:"signature"`
	// Kernel names the code path of the playout search, as docs/kernels.md lists them.
	Kernel  string   `json:"kernel"`
	Results []Result `json:"results"`
	Network Network  `json:"network"`
	// NetSignature is like Signature, for the network's search. It also changes with the
	// built-in network.
	NetSignature string `json:"net_signature"`
}

// Result is one speed.
type Result struct {
	// Name is "search" for whole simulations of the default search, "net" for whole
	// evaluations by the network, "uct" for whole iterations of the playout search
	// without Hex knowledge, and "playouts" for bare random games.
	Name      string  `json:"name"`
	Game      string  `json:"game"`
	Size      string  `json:"size"`
	Threads   int     `json:"threads"`
	PerSecond float64 `json:"per_second"`
}

// measurement is one kind of Result.
type measurement struct {
	name string
	// parallel ones run on one thread and again on all.
	parallel bool
	// rate returns a speed per second, or 0 if it does not apply to the position.
	rate func(ctx context.Context, pos board.Position, threads int, span time.Duration) (float64, error)
}

var measurements = []measurement{
	{"search", true, searchRate},
	{"net", false, netRate},
	{"uct", true, uctRate},
	{"playouts", false, playoutRate},
}

// Run takes every measurement on the empty boards. If ctx ends first, it returns
// those already finished along with the context's error.
func Run(ctx context.Context, options Options) (Report, error) {
	report := Report{Kernel: simd.Kernel(), Results: []Result{}}
	if options.Threads < 0 || options.Time < 0 {
		return report, fmt.Errorf("threads (%d) and time (%v) cannot be negative", options.Threads, options.Time)
	}
	if options.Threads == 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	if options.Time == 0 {
		options.Time = time.Second
	}
	if len(options.Shapes) == 0 {
		options.Shapes = []*board.Shape{position("11", "").Shape()}
	}
	var err error
	if report.Network, err = describeNetwork(); err != nil {
		return report, err
	}
	if report.Signature, err = Signature(ctx); err != nil {
		return report, err
	}
	if report.NetSignature, err = sign(ctx, plain(search.Net, 1), netSimulations); err != nil {
		return report, err
	}
	for _, shape := range options.Shapes {
		for _, m := range measurements {
			if err := report.measure(ctx, m, shape, options); err != nil {
				return report, err
			}
		}
	}
	return report, nil
}

func (r *Report) measure(ctx context.Context, m measurement, shape *board.Shape, options Options) error {
	pos := board.New(shape)
	if pos.InContract() {
		pos = pos.After(board.Pass)
	}
	for _, threads := range slices.Compact([]int{1, options.Threads}) {
		if threads > 1 && !m.parallel {
			break
		}
		rate, err := m.rate(ctx, pos, threads, options.Time)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		if rate > 0 {
			r.Results = append(r.Results, Result{m.name, shape.Game(), shape.Size(), threads, float64(int64(rate))})
		}
	}
	return nil
}

func playoutRate(ctx context.Context, pos board.Position, _ int, span time.Duration) (float64, error) {
	const batch = 1000
	empty, b, random := playout.New(pos), new(playout.Board), playout.Random(1)
	done, start := 0, time.Now()
	for ; time.Since(start) < span && ctx.Err() == nil; done += batch {
		for range batch {
			b.CopyFrom(empty)
			b.Finish(pos.ToPlay(), board.NoMove, &random)
		}
	}
	return float64(done) / time.Since(start).Seconds(), nil
}

// plain returns the options of a search without Hex knowledge.
func plain(evaluator search.Evaluator, threads int) search.Options {
	return search.Options{Threads: threads, Seed: 1, Evaluator: evaluator, Tuning: map[string]float64{"knowledge": 0}}
}

func uctRate(ctx context.Context, pos board.Position, threads int, span time.Duration) (float64, error) {
	return simulationRate(ctx, plain(search.Playouts, threads), pos, span)
}

func searchRate(ctx context.Context, pos board.Position, threads int, span time.Duration) (float64, error) {
	return simulationRate(ctx, search.Options{Threads: threads, Seed: 1}, pos, span)
}

func simulationRate(ctx context.Context, options search.Options, pos board.Position, span time.Duration) (float64, error) {
	result, err := search.New(options).Search(ctx, pos, search.Limits{MoveTime: span, Analyse: true})
	if err == nil && result.Playouts == 0 { // setting up took the whole span, and no row may go missing for that
		result, err = search.New(options).Search(ctx, pos, search.Limits{Playouts: options.Threads, Analyse: true})
	}
	return float64(result.Playouts) / result.Elapsed.Seconds(), err
}

// signed are the Hex positions behind the signature: a size and the moves.
var signed = [][2]string{
	{"11", ""},
	{"11", "c2 f6 g6 g5 e6 f4 h4 h5 i4 j2"},
	{"7", "a4 d4 c5 c4 e4 e3 f3 f2 b4 b5"},
	{"19", "a15 e15 o5 d4"},
}

// Signature searches fixed positions with a fixed seed and hashes the visits.
func Signature(ctx context.Context) (string, error) {
	return sign(ctx, plain(search.Playouts, 1), 20000)
}

// netSimulations is the length of each search behind [Report.NetSignature].
const netSimulations = 250

func sign(ctx context.Context, options search.Options, simulations int) (string, error) {
	hash := fnv.New32a()
	for _, game := range signed {
		limits := search.Limits{Playouts: simulations, Analyse: true}
		result, err := search.New(options).Search(ctx, position(game[0], game[1]), limits)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return "", err
		}
		for _, c := range result.Candidates {
			fmt.Fprintln(hash, c.Move, c.Visits)
		}
	}
	return fmt.Sprintf("%08x", hash.Sum32()), nil
}

// position builds one of this package's own Hex positions.
func position(size, moves string) board.Position {
	shape, err := board.ParseShape("hex", size)
	if err != nil {
		panic(err)
	}
	pos := board.New(shape)
	for name := range strings.FieldsSeq(moves) {
		move, err := shape.ParseMove(name)
		if err == nil {
			err = pos.Play(pos.ToPlay(), move)
		}
		if err != nil {
			panic(err)
		}
	}
	return pos
}
