//go:build unix

// Command farm keeps the trainer's games: it plays the moves that the trainer
// chooses, starts new games, goes back to positions that are to be learnt, searches some of those,
// makes the network's inputs and, if asked, runs it. train/farm.py is the other side, and describes how the two talk.
package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spf13/pflag"

	"hexane/board"
	"hexane/internal/nn"
)

// order asks for a group's next positions. A network of so many bytes follows it, if any.
type order struct{ Group, NetworkBytes uint32 }

type options struct {
	shared                               string
	tries, remembered, threads, playouts int
	searched                             float64
	judges                               bool
	seed                                 uint64
}

func main() {
	var o options
	pflag.Uint64Var(&o.seed, "seed", 1, "random seed")
	pflag.IntVar(&o.threads, "threads", runtime.GOMAXPROCS(0), "threads that make inputs")
	pflag.StringVar(&o.shared, "shared", "", "file to share with the trainer")
	pflag.IntVar(&o.tries, "tries", 2, "moves in a position that is revisited, the one that was played included")
	pflag.IntVar(&o.remembered, "remembered", 1, "how many of each game's latest positions can be revisited")
	pflag.Float64Var(&o.searched, "searched", 0, "share of the revisited positions that are searched")
	pflag.IntVar(&o.playouts, "playouts", 16, "simulations in such a search")
	pflag.BoolVar(&o.judges, "judges", false, "run the network on every position, and not only in searches")
	pflag.Parse()
	if err := run(o, pflag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "farm:", err)
		os.Exit(1)
	}
}

func run(o options, boards []string) error {
	shapes, points, err := parseBoards(boards)
	if err != nil {
		return err
	}
	tables, err := layTables(o, shapes)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(os.Stdout).Encode(points); err != nil {
		return err
	}
	builtIn, err := nn.Embedded()
	if err != nil {
		return err
	}
	workers := make([]worker, max(o.threads, 1))
	for i := range workers {
		workers[i] = worker{own: newSamplers(nil), builtIn: newSamplers(builtIn), teacher: &teacher{}}
	}
	for {
		var next order
		if err := binary.Read(os.Stdin, binary.NativeEndian, &next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if next.NetworkBytes > 0 {
			net, err := nn.Read(io.LimitReader(os.Stdin, int64(next.NetworkBytes)))
			if err != nil {
				return err
			}
			for i := range workers {
				if workers[i].teacher = newTeacher(net, o); o.judges {
					workers[i].own = newSamplers(net)
				}
			}
		}
		if next.Group == revisits {
			each(tables[revisits], workers, func(t *table, w worker) { t.revisit(w, tables[:groups]) })
		} else {
			each(tables[next.Group], workers, (*table).advance)
		}
		if _, err := os.Stdout.Write([]byte{byte(next.Group)}); err != nil {
			return err
		}
	}
}

// parseBoards reads arguments such as "hex 11 600". It returns each game's shape,
// and for each argument where the network sees the cells with either colour to play.
func parseBoards(boards []string) (shapes []*board.Shape, points [][2][]board.Point, err error) {
	for _, text := range boards {
		var game, size string
		var count int
		if _, err := fmt.Sscan(text, &game, &size, &count); err != nil {
			return nil, nil, fmt.Errorf("board %q: want a game, a size and a count", text)
		}
		shape, err := board.ParseShape(game, size)
		if err != nil {
			return nil, nil, err
		}
		if columns, rows := shape.Grid(); !nn.Supports(shape) || min(columns, rows) < 3 {
			return nil, nil, fmt.Errorf("the network cannot learn on %s", shape)
		}
		for range count {
			shapes = append(shapes, shape)
		}
		points = append(points, [2][]board.Point{nn.NewSampler(shape, board.Black, nil).Points(), nn.NewSampler(shape, board.White, nil).Points()})
	}
	return shapes, points, nil
}

// each shares a group's games out among the workers.
func each(tables []table, workers []worker, do func(*table, worker)) {
	var taken atomic.Int64
	var all sync.WaitGroup
	for _, w := range workers {
		all.Go(func() {
			// The largest boards come last, and are best not left to the end.
			for i := len(tables) - int(taken.Add(1)); i >= 0; i = len(tables) - int(taken.Add(1)) {
				do(&tables[i], w)
			}
		})
	}
	all.Wait()
}
