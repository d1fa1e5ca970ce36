//go:build unix

// Command farm keeps the trainer's games: it plays the moves that the trainer
// chooses, starts new games, makes the network's inputs and, given a network,
// runs it. train/farm.py is the other side, and describes how the two talk.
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
	"syscall"
	"unsafe"

	"github.com/spf13/pflag"

	"hexane/board"
	"hexane/internal/nn"
)

// While the network judges one group of games, the other moves on.
const groups = 2

// note is what the two sides tell each other of one move.
type note struct {
	// The farm writes these.
	whiteToPlay, sequel, winrate float32
	// The trainer writes these: the cell to play, and the mover's win rate before and after.
	cell, before, after float32
}

// order asks for a group's moves. A network of so many bytes follows it, if any.
type order struct{ Group, Tries, AskBuiltIn, NetworkBytes uint32 }

// place is where a move, and the position after it, lie in the shared memory.
type place struct {
	planes []uint8
	note   *note
}

// table is a game, with a place for the move that is played and then one for each that is only tried.
type table struct {
	game   *game
	places []place
	// After the move that is played, these have the maps of the trainer's network, and of the built-in one.
	maps, priors [][2]float32
}

func main() {
	seed := pflag.Uint64("seed", 1, "random seed")
	threads := pflag.Int("threads", runtime.GOMAXPROCS(0), "threads that make inputs")
	shared := pflag.String("shared", "", "file to share with the trainer")
	tries := pflag.Int("tries", 2, "moves in each position, the one that is played included")
	pflag.Parse()
	if err := run(*shared, pflag.Args(), *tries, *seed, *threads); err != nil {
		fmt.Fprintln(os.Stderr, "farm:", err)
		os.Exit(1)
	}
}

func run(shared string, boards []string, tries int, seed uint64, threads int) error {
	shapes, points, err := parseBoards(boards)
	if err != nil {
		return err
	}
	tables, err := layTables(shared, shapes, tries, seed)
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
	workers, advisers := hire(threads, nil), hire(threads, builtIn)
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
			workers = hire(threads, net)
		}
		each(tables[next.Group], len(workers), func(t *table, worker int) {
			if t.advance(workers[worker], int(next.Tries)); next.AskBuiltIn != 0 {
				advisers[worker].of(t.game.shape, t.game.toPlay()).Judge(t.places[0].planes, t.priors)
			}
		})
		if _, err := os.Stdout.Write([]byte{byte(next.Group)}); err != nil {
			return err
		}
	}
}

func hire(threads int, net *nn.Network) []samplers {
	workers := make([]samplers, max(threads, 1))
	for i := range workers {
		workers[i] = newSamplers(net)
	}
	return workers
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

// layTables maps the shared file. For each group it holds all the maps, all the priors, and for each try all the planes and all the notes.
func layTables(path string, shapes []*board.Shape, tries int, seed uint64) (tables [groups][]table, err error) {
	const mapsSize, noteSize = int(unsafe.Sizeof([2]float32{})), int(unsafe.Sizeof(note{}))
	size := 0
	for _, shape := range shapes {
		size += groups * (shape.Cells()*2*mapsSize + tries*(shape.Cells()*nn.Planes+noteSize))
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return tables, err
	}
	defer file.Close()
	if err := file.Truncate(int64(size)); err != nil {
		return tables, err
	}
	memory, err := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return tables, err
	}
	for group := range tables {
		all := make([]table, len(shapes))
		for i, shape := range shapes {
			all[i] = table{
				game: newGame(shape, seed, uint64(i*groups+group)), places: make([]place, tries),
				maps: carve[[2]float32](&memory, shape.Cells()),
			}
		}
		for i, shape := range shapes {
			all[i].priors = carve[[2]float32](&memory, shape.Cells())
		}
		for try := range tries {
			for i, shape := range shapes {
				all[i].places[try].planes = carve[uint8](&memory, shape.Cells()*nn.Planes)
			}
			for i := range shapes {
				all[i].places[try].note = &carve[note](&memory, 1)[0]
			}
		}
		tables[group] = all
	}
	return tables, nil
}

// carve takes so many values from the front of memory.
func carve[T any](memory *[]byte, count int) []T {
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*memory))), count)
	*memory = (*memory)[count*int(unsafe.Sizeof(values[0])):]
	return values
}

// each shares a group's games out among so many workers.
func each(tables []table, workers int, do func(t *table, worker int)) {
	var taken atomic.Int64
	var all sync.WaitGroup
	for worker := range workers {
		all.Go(func() {
			// The largest boards come last, and are best not left to the end.
			for i := len(tables) - int(taken.Add(1)); i >= 0; i = len(tables) - int(taken.Add(1)) {
				do(&tables[i], worker)
			}
		})
	}
	all.Wait()
}

// advance moves the game on by one position.
func (t *table) advance(own samplers, tries int) {
	g, played := t.game, t.places[0]
	for _, tried := range t.places[1:tries] {
		result := g.try(own, int(tried.note.cell), tried.planes)
		tried.note.sequel, tried.note.whiteToPlay = float32(result), float32(g.toPlay().Opponent()-board.Black)
		if own.net != nil && result == goesOn {
			tried.note.winrate = own.of(g.shape, g.toPlay().Opponent()).Judge(tried.planes, nil)
		}
	}
	n := played.note
	n.sequel = float32(g.advance(own, int(n.cell), float64(n.before), float64(n.after), played.planes))
	n.whiteToPlay = float32(g.toPlay() - board.Black)
	if own.net != nil {
		n.winrate = own.of(g.shape, g.toPlay()).Judge(played.planes, t.maps)
	}
}
