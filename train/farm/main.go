//go:build unix

// Command farm keeps the trainer's games: it plays the moves that the trainer
// chooses, starts new games, goes back to positions that are to be learnt, searches some of those,
// and runs the network on them. train/farm.py is the other side, and describes how the two talk.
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

	"hexane/internal/nn"
)

// order asks for a group's next positions. A network of so many bytes follows it, if any.
type order struct{ Group, NetworkBytes uint32 }

type options struct {
	shared                               string
	tries, remembered, threads, playouts int
	searched                             float64
	seed                                 uint64
}

func main() {
	var o options
	pflag.Uint64Var(&o.seed, "seed", 1, "random seed")
	pflag.IntVar(&o.threads, "threads", runtime.GOMAXPROCS(0), "threads that make inputs")
	pflag.StringVar(&o.shared, "shared", "", "file to share with the trainer; without one, only describe the boards")
	pflag.IntVar(&o.tries, "tries", 2, "moves in a position that is revisited, the one that was played included")
	pflag.IntVar(&o.remembered, "remembered", 1, "how many of each game's latest positions can be revisited")
	pflag.Float64Var(&o.searched, "searched", 0, "share of the revisited positions that are searched")
	pflag.IntVar(&o.playouts, "playouts", 16, "simulations in such a search")
	pflag.Parse()
	if err := run(o, pflag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "farm:", err)
		os.Exit(1)
	}
}

func run(o options, boards []string) error {
	shapes, views, err := parseBoards(boards)
	if err != nil {
		return err
	}
	if o.shared == "" {
		return json.NewEncoder(os.Stdout).Encode(views)
	}
	tables, err := layTables(o, shapes)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(os.Stdout).Encode(views); err != nil {
		return err
	}
	builtIn, err := nn.Embedded()
	if err != nil {
		return err
	}
	workers := make([]worker, max(o.threads, 1))
	for i := range workers {
		workers[i] = worker{builtIn: newSamplers(builtIn)}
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
				workers[i].own, workers[i].teacher = newSamplers(net), newTeacher(net, o)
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
