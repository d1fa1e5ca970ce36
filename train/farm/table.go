//go:build unix

package main

import (
	"os"
	"syscall"
	"unsafe"

	"hexane/board"
	"hexane/internal/nn"
)

const (
	// While the network judges one group of games, the other moves on.
	groups = 2
	// One more group plays no games, but shows earlier positions of the others.
	revisits = groups
)

// note is what the two sides tell each other of one position.
type note struct {
	// The farm writes these.
	whiteToPlay, sequel, winrate float32
	// The trainer writes the cell to play, and the mover's win rate before and after,
	cell, before, after float32
	// or which position to revisit, and its win rate in before.
	group, game, number float32
}

// place is where a move, and the position after it, lie in the shared memory.
type place struct {
	planes []uint8
	note   *note
}

// table is a game, with a place for its position and then one for each move that is tried there.
type table struct {
	game   *game
	places []place
	// maps are of the trainer's network. In a revisit they are the built-in one's logit, and the searched policy.
	maps [][2]float32
}

// worker has one thread's networks.
type worker struct {
	own, builtIn samplers
	teacher      *teacher
}

// layTables maps the shared file. For each group it holds all the maps, and for each try all the planes and all the notes.
func layTables(o options, shapes []*board.Shape) (tables [groups + 1][]table, err error) {
	const mapsSize, noteSize = int(unsafe.Sizeof([2]float32{})), int(unsafe.Sizeof(note{}))
	size := 0
	for _, shape := range shapes {
		size += len(tables) * (shape.Cells()*mapsSize + o.tries*(shape.Cells()*nn.Planes+noteSize))
	}
	file, err := os.OpenFile(o.shared, os.O_RDWR, 0)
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
				game: newGame(shape, o.seed, uint64(i*groups+group), o.remembered), places: make([]place, o.tries),
				maps: carve[[2]float32](&memory, shape.Cells()),
			}
		}
		for try := range o.tries {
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

// advance moves the game on by one position.
func (t *table) advance(w worker) {
	g, planes, n := t.game, t.places[0].planes, t.places[0].note
	n.sequel = float32(g.advance(w.own, int(n.cell), float64(n.before), float64(n.after), planes))
	n.whiteToPlay = float32(g.toPlay() - board.Black)
	n.winrate = w.own.of(g.shape, g.toPlay()).Judge(planes, t.maps)
}

// revisit shows an earlier position of a game on the same board, perhaps searches it, and tries moves in it.
func (t *table) revisit(w worker, played [][]table) {
	g, planes, n := t.game, t.places[0].planes, t.places[0].note
	g.set(played[int(n.group)][int(n.game)].game.past[int(n.number)])
	g.show(w.own, planes)
	n.whiteToPlay = float32(g.toPlay() - board.Black)
	w.builtIn.of(g.shape, g.toPlay()).Judge(planes, t.maps)
	w.teacher.teach(g, w.own.of(g.shape, g.toPlay()).Cells(), float64(n.before), t.maps)
	for _, tried := range t.places[1:] {
		result := g.try(w.own, int(tried.note.cell), tried.planes)
		tried.note.sequel, tried.note.whiteToPlay = float32(result), float32(g.toPlay().Opponent()-board.Black)
		if result == goesOn {
			tried.note.winrate = w.own.of(g.shape, g.toPlay().Opponent()).Judge(tried.planes, nil)
		}
	}
}
