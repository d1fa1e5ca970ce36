// Package selfplay has a network play itself, and stores the games for training.
package selfplay

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/support/atomicfile"
	"hexane/internal/support/shard"
)

// Job is a numbered set of games. Game i is played on Shapes[i%len(Shapes)],
// and is the same whichever thread or shard plays it.
type Job struct {
	Backend nn.Backend
	// Checksum tells the network that Backend runs from others.
	Checksum uint32
	Shapes   []*board.Shape
	Games    int
	Playouts int
	// Quick is about the share of moves that the policy plays with no search.
	// They cost little, so the win rate has more results to learn from.
	Quick float64
	// Forks is the share of games that start from the middle of one of Earlier.
	Forks   float64
	Earlier []Game
	Seed    uint64
	Shard   shard.Shard
	// Threads is the number of games under way at once.
	Threads int
	// Done, if not nil, is called for each game in the file, old or new.
	Done func(Game)
}

func (j *Job) settings() string {
	text := fmt.Sprintf("network %08x, boards %v, %d playouts, seed %d", j.Checksum, j.Shapes, j.Playouts, j.Seed)
	if j.Quick > 0 {
		text += fmt.Sprintf(", %g quick", j.Quick)
	}
	if j.Forks > 0 && len(j.Earlier) > 0 {
		sum := crc32.NewIEEE()
		for _, game := range j.Earlier {
			_, _ = sum.Write(game.encode()) // a hash takes everything
		}
		text += fmt.Sprintf(", %g forks of games %08x", j.Forks, sum.Sum32())
	}
	return text
}

// Run appends the games that the file at path still lacks.
func (j *Job) Run(ctx context.Context, path string) error {
	for _, shape := range j.Shapes {
		if !nn.Supports(shape) {
			return fmt.Errorf("the network does not play %s", shape.Game())
		}
	}
	lock := flock.New(path + ".lock")
	if ok, err := lock.TryLock(); err != nil {
		return err
	} else if !ok {
		return fmt.Errorf("%s is in use by another self-play", path)
	}
	defer os.Remove(lock.Path())
	defer lock.Close()
	out, old, err := j.open(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	played := map[int]bool{}
	for _, game := range old {
		played[game.Number] = true
		j.report(game)
	}

	var mu sync.Mutex
	next := 0
	take := func() (int, bool) {
		mu.Lock()
		defer mu.Unlock()
		for next < j.Games && (played[next] || !j.Shard.Has(next)) {
			next++
		}
		next++
		return next - 1, next <= j.Games
	}
	store := func(game Game) error {
		mu.Lock()
		defer mu.Unlock()
		j.report(game)
		_, err := out.Write(game.encode())
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	// Idle players are shared, since a thread apiece for each shape would be
	// thousands when a GPU is fed.
	players := map[*board.Shape]*sync.Pool{}
	for _, shape := range j.Shapes {
		players[shape] = &sync.Pool{New: func() any { return newPlayer(j, shape) }}
	}
	for range j.Threads {
		group.Go(func() error { return j.work(ctx, players, take, store) })
	}
	return errors.Join(group.Wait(), out.Close())
}

func (j *Job) report(game Game) {
	if j.Done != nil {
		j.Done(game)
	}
}

func (j *Job) work(ctx context.Context, players map[*board.Shape]*sync.Pool, take func() (int, bool), store func(Game) error) error {
	for number, ok := take(); ok; number, ok = take() {
		idle := players[j.Shapes[number%len(j.Shapes)]]
		p := idle.Get().(*player)
		game, err := p.play(ctx, number)
		idle.Put(p)
		if err == nil {
			err = store(game)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// open returns the file ready for appending, and the games already in it.
func (j *Job) open(path string) (*os.File, []Game, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := atomicfile.Write(path, encodeHeader(j.settings())); err != nil {
			return nil, nil, err
		}
	}
	out, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, nil, err
	}
	file, err := Read(out)
	if err == nil && file.Settings != j.settings() {
		err = fmt.Errorf("made with other settings: %.200q", file.Settings)
	}
	if err == nil {
		err = out.Truncate(file.whole)
	}
	if err == nil {
		_, err = out.Seek(file.whole, io.SeekStart)
	}
	if err != nil {
		return nil, nil, errors.Join(err, out.Close())
	}
	return out, file.Games, nil
}
