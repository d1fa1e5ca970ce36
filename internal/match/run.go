package match

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"hexane/internal/support/shard"
)

// shutdownSkew is how long a crash waits to be scored. A batch system signals
// engines and runner together, and the engine may be the first to hear.
const shutdownSkew = 100 * time.Millisecond

// Options say how a match is run. Its journal does not keep them.
type Options struct {
	// Concurrency is how many games are played at once.
	Concurrency int
	Shard       shard.Shard
	// Out, if not empty, is the folder for the journal and the SGF files.
	Out string
	// EvenOpenings, if not nil, are preferred to those that a rule of thumb finds
	// even. They are read only as far as Settings.OpeningMoves and the journal
	// leave a need, and must come in the same order each time.
	EvenOpenings iter.Seq2[string, error]
	// Progress, if not nil, is called at the start, and after each game once it
	// is in the journal. Warn, if not nil, hears each complaint once. Their
	// calls never overlap.
	Progress func(*Tally)
	Warn     func(string)
}

// Run plays the games that the journal lacks. When the context is done or an
// error stops the match, games in progress are dropped, and the tally, unless
// nil, holds the finished ones.
func Run(ctx context.Context, settings *Settings, options Options) (*Tally, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	r := &runner{Options: options, warned: map[string]bool{}}
	if options.Out != "" {
		var err error
		if r.journal, err = openJournal(options.Out); err != nil {
			return nil, err
		}
		defer r.journal.close()
	}
	if err := r.prepare(settings); errors.As(err, new(changedError)) {
		return nil, fmt.Errorf("%s: %w: a match can only gain games, and engines at the end of its list, "+
			"so use a new folder for any other change", options.Out, err)
	} else if err != nil {
		return nil, err
	}
	r.waiting = r.tally.unplayed()
	r.progress()

	games, cancel := context.WithCancel(ctx)
	defer cancel()
	r.decided = cancel
	group, games := errgroup.WithContext(games)
	for range min(max(options.Concurrency, 1), len(r.waiting)) {
		group.Go(func() error { return r.work(games) })
	}
	err := group.Wait()
	if err != nil && r.journal != nil && r.tally.played == 0 {
		r.journal.discard()
	}
	if err != nil || r.tally.Finished() {
		return r.tally, err
	}
	return r.tally, ctx.Err()
}

type runner struct {
	Options
	settings *Settings
	decided  func()

	mutex   sync.Mutex
	waiting []fixture
	tally   *Tally
	journal *journal
	warned  map[string]bool
}

// prepare settles what is to be played, and counts what the journal has of it.
func (r *runner) prepare(wanted *Settings) (err error) {
	var old *Settings
	if r.journal != nil && r.journal.saved != nil {
		if err := r.journal.saved.checkShard(r.Shard); err != nil {
			return err
		}
		old = r.journal.saved.settings
	}
	if r.settings, err = wanted.plan(old, r.EvenOpenings); err != nil {
		return err
	}
	if r.tally = newTally(r.settings, r.Shard); r.journal == nil {
		return nil
	}
	return r.journal.resume(r.tally)
}

// work plays one game after another, keeping its engines between them.
func (r *runner) work(ctx context.Context) error {
	players := make([]*player, len(r.settings.Engines))
	for i, e := range r.settings.Engines {
		players[i] = &player{Engine: e, settings: r.settings, warn: r.warn}
		defer players[i].stop()
	}
	for f, ok := r.next(); ok && ctx.Err() == nil; f, ok = r.next() {
		seated := [2]*player{players[f.seats[0]], players[f.seats[1]]}
		for _, p := range players {
			if p != seated[0] && p != seated[1] {
				p.stop() // an idle engine would hold memory, or ponder
			}
		}
		for seat, p := range seated {
			if err := p.newGame(ctx, r.settings.engineSeed(f, seat)); ctx.Err() != nil {
				return nil
			} else if err != nil {
				return err
			}
		}
		game := playGame(r.settings, f, seated)
		if game.Ending == Crash {
			select {
			case <-ctx.Done():
			case <-time.After(shutdownSkew):
			}
		}
		if ctx.Err() != nil && game.Ending.isFault() {
			return nil // the engine was killed, through no fault of its own
		}
		if err := r.finish(game); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) next() (f fixture, ok bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.waiting) == 0 {
		return f, false
	}
	f, r.waiting = r.waiting[0], r.waiting[1:]
	return f, true
}

func (r *runner) finish(game Game) error {
	if game.Ending.isFault() {
		r.warn(game.faultLine())
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.journal != nil {
		if err := r.journal.add(game); err != nil {
			return err
		}
	}
	r.tally.add(game)
	if r.tally.Finished() && len(r.waiting) > 0 {
		r.decided()
	}
	r.progress()
	return nil
}

func (r *runner) progress() {
	if r.Progress != nil {
		r.Progress(r.tally)
	}
}

func (r *runner) warn(text string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.Warn != nil && !r.warned[text] {
		r.warned[text] = true
		r.Warn(text)
	}
}
