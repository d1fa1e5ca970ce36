package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"hexane/internal/support/memory"
	"hexane/search"
)

// handover is how long a request waits for a searcher. A page that moves on
// drops its search and asks for another at once, before the first has stopped.
const handover = 100 * time.Millisecond

// pool lends out a fixed number of searchers, each with an equal share of the
// memory. They keep their trees, so a client that comes back often finds its own.
type pool struct {
	size    int
	options search.Options
	turns   *semaphore.Weighted

	mutex sync.Mutex
	// idle has the most recently used first, and the never used last.
	idle []loan
}

type loan struct {
	level    search.Level
	searcher *search.Searcher
}

func newPool(size int, options search.Options) *pool {
	options.Memory = cmp.Or(options.Memory, memory.Default) / int64(size)
	return &pool{size: size, options: options, turns: semaphore.NewWeighted(int64(size)), idle: make([]loan, size)}
}

func (p *pool) awaitTurn(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, handover)
	defer cancel()
	if p.turns.Acquire(ctx, 1) != nil {
		return busy(fmt.Sprintf("the limit of %d searches at once is reached", p.size))
	}
	return nil
}

// borrowShare lends a searcher's turn and memory to work that makes its own
// tables, and returns the options to make them with.
func (p *pool) borrowShare(ctx context.Context) (options search.Options, giveBack func(), err error) {
	if err := p.awaitTurn(ctx); err != nil {
		return options, nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = slices.Delete(p.idle, len(p.idle)-1, len(p.idle))
	options = p.options
	options.Level = search.Max
	return options, func() { p.giveBack(loan{}) }, nil
}

// borrow returns a searcher for a level, which the caller must give back.
func (p *pool) borrow(ctx context.Context, level search.Level) (loan, error) {
	if err := p.awaitTurn(ctx); err != nil {
		return loan{}, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	i := slices.IndexFunc(p.idle, func(l loan) bool { return l.searcher != nil && l.level == level })
	if i < 0 {
		options := p.options
		options.Level, i = level, len(p.idle)-1
		p.idle[i] = loan{level, search.New(options)}
	}
	lent := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return lent, nil
}

func (p *pool) giveBack(l loan) {
	p.mutex.Lock()
	if l.searcher == nil {
		p.idle = append(p.idle, l)
	} else {
		p.idle = slices.Insert(p.idle, 0, l)
	}
	p.mutex.Unlock()
	p.turns.Release(1)
}
