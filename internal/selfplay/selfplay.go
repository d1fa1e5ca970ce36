// Package selfplay has a network play itself, and stores the games for training.
package selfplay

import (
	"context"
	"errors"
	"fmt"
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
	Net      *nn.Network
	Shapes   []*board.Shape
	Games    int
	Playouts int
	Seed     uint64
	Shard    shard.Shard
	Threads  int
	// Done, if not nil, is called for each game in the file, old or new.
	Done func(Game)
}

func (j *Job) settings() string {
	return fmt.Sprintf("network %08x, boards %v, %d playouts, seed %d", j.Net.Checksum(), j.Shapes, j.Playouts, j.Seed)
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
	for range j.Threads {
		group.Go(func() error { return j.work(ctx, take, store) })
	}
	return errors.Join(group.Wait(), out.Close())
}

func (j *Job) report(game Game) {
	if j.Done != nil {
		j.Done(game)
	}
}

func (j *Job) work(ctx context.Context, take func() (int, bool), store func(Game) error) error {
	players := map[*board.Shape]*player{}
	for number, ok := take(); ok; number, ok = take() {
		shape := j.Shapes[number%len(j.Shapes)]
		if players[shape] == nil {
			players[shape] = newPlayer(j.Net, shape, j.Playouts)
		}
		game, err := players[shape].play(ctx, j.Seed, number)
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
