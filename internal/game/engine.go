package game

import (
	"context"
	"reflect"
	"runtime"
	"time"

	"hexane/board"
	"hexane/internal/game/coordinates"
	"hexane/search"
)

// DefaultMoveTime is the time for a move when nothing else limits it.
const DefaultMoveTime = 3 * time.Second

// Settings say how the engine plays. The zero value is full strength at
// DefaultMoveTime, without the swap rule.
type Settings struct {
	Search search.Options
	// MoveTime is the time for a move when no clock is set, or with CapsClock
	// the most that a move takes even on a clock. 0 means DefaultMoveTime,
	// unless Playouts is set.
	MoveTime  time.Duration
	CapsClock bool
	Playouts  int

	Swap    bool
	Dialect Dialect
	// Coordinates are those in which the client names cells.
	Coordinates coordinates.System
	// Ponder searches on the opponent's time.
	Ponder bool
	// FreshTree starts each search from nothing.
	FreshTree bool
	// ResignBelow is the win rate under which the engine resigns; 0 plays on.
	ResignBelow float64
}

// Settings returns the present settings. Do not change their Search.Tuning map.
func (g *Game) Settings() Settings { return g.settings }

// Configure changes the settings. The tree is kept unless Search differs.
func (g *Game) Configure(settings Settings) {
	g.Rest()
	if !reflect.DeepEqual(settings.Search, g.settings.Search) {
		g.Forget()
	}
	g.settings = settings
}

// Forget drops all that the engine has learnt. It frees the tree at once, or
// two would count against one memory bound.
func (g *Game) Forget() {
	g.Rest()
	if g.searcher != nil {
		g.searcher = nil
		runtime.GC()
	}
}

// UseSearcher has the game search with s instead of one made from
// Settings.Search, so that a server can lend a few searchers to many games.
func (g *Game) UseSearcher(s *search.Searcher) {
	g.Rest()
	g.searcher = s
}

// Analyse searches for a colour within the given limits alone, and plays
// nothing. It sets limits.Swap itself.
func (g *Game) Analyse(ctx context.Context, c board.Colour, limits search.Limits) (search.Result, error) {
	limits.Analyse = true
	return g.search(ctx, g.PositionFor(c), limits)
}

// Check returns the error, if any, with which the search refuses the settings
// on a position's board.
func (g *Game) Check(pos board.Position) error {
	stopped, stop := context.WithCancel(context.Background())
	stop()
	_, err := g.search(stopped, pos, search.Limits{Playouts: 1, Analyse: true})
	return err
}

// Limits returns what bounds the search for a colour's next move.
func (g *Game) Limits(c board.Colour) search.Limits {
	limits := search.Limits{MoveTime: g.settings.MoveTime, Playouts: g.settings.Playouts}
	now := g.turnOf(c)
	switch own := now.clocks.of(c); {
	case own.running:
		limits.Clock = &own.left
		if !g.settings.CapsClock {
			limits.MoveTime = 0
		}
		// A tenth is kept back for lag.
		if most := g.control.MoveCap * 9 / 10; most > 0 && (limits.MoveTime == 0 || limits.MoveTime > most) {
			limits.MoveTime = most
		}
	case limits.MoveTime == 0 && limits.Playouts == 0:
		limits.MoveTime = DefaultMoveTime
	}
	return limits
}

// Think returns the move that the engine would make for a colour, without
// making it. It is Resign once the game is over. A done context ends the
// search early. progress may be nil.
func (g *Game) Think(ctx context.Context, c board.Colour, progress func(search.Result)) (search.Result, error) {
	limits := g.Limits(c)
	limits.Progress = progress
	return g.think(ctx, c, limits)
}

func (g *Game) think(ctx context.Context, c board.Colour, limits search.Limits) (search.Result, error) {
	pos := g.PositionFor(c)
	result, err := g.search(ctx, pos, limits)
	switch {
	case err != nil:
	case result.Move.IsSwap():
		result.Move = g.Swap()
	case g.givesUp(pos, result):
		result.Move = board.Resign
	}
	return result, err
}

func (g *Game) givesUp(pos board.Position, result search.Result) bool {
	const enoughPlayouts = 100 // a win rate from fewer is noise
	trusted := result.Proven != board.None || result.Playouts >= enoughPlayouts
	return trusted && result.Winrate < g.settings.ResignBelow && !pos.InContract() && pos.Moves() > 1
}

// Generate is [Game.Think], then makes the move and charges its time. Resign
// decides [Game.Winner], but is not recorded as a move.
func (g *Game) Generate(ctx context.Context, c board.Colour, progress func(search.Result)) (search.Result, error) {
	limits := g.Limits(c)
	limits.Progress = progress
	return g.GenerateWithin(ctx, c, limits)
}

// GenerateWithin is [Game.Generate] for a caller that has added to [Game.Limits].
func (g *Game) GenerateWithin(ctx context.Context, c board.Colour, limits search.Limits) (search.Result, error) {
	began := time.Now()
	result, err := g.think(ctx, c, limits)
	if err != nil {
		return result, err
	}
	if result.Move == board.Resign {
		g.resigner = c
		return result, nil
	}
	before := g.turnOf(c)
	after := before.clocks
	after.of(c).charge(time.Since(began)+unseenLag, g.control)
	if err := g.advance(before, after, c, g.meaning(result.Move)); err != nil {
		return result, err
	}
	if g.settings.Ponder && !g.settings.FreshTree && g.Winner() == board.None {
		g.ponder()
	}
	return result, nil
}

func (g *Game) search(ctx context.Context, pos board.Position, limits search.Limits) (search.Result, error) {
	g.Rest()
	if winner := pos.Winner(); winner != board.None {
		result := search.Result{Move: board.Resign, Proven: winner}
		if winner == pos.ToPlay() {
			result.Winrate = 1
		}
		return result, nil
	}
	if g.settings.FreshTree {
		g.Forget()
	}
	if g.searcher == nil {
		g.searcher = search.New(g.settings.Search)
	}
	limits.Swap = g.swapMatters(pos)
	return g.searcher.Search(ctx, pos, limits)
}

func (g *Game) swapMatters(pos board.Position) bool {
	return g.settings.Swap && (pos.Moves() == 0 || swapIsOpen(pos))
}

// ponder grows the tree in the background, for the next search to reuse.
func (g *Game) ponder() {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	searcher, pos := g.searcher, g.pos
	limits := search.Limits{Analyse: true, Swap: g.swapMatters(pos)}
	go func() {
		defer close(done)
		_, _ = searcher.Search(ctx, pos, limits) // the next real search reports any error
	}()
	g.stopPondering = func() { cancel(); <-done }
}

// Rest stops any pondering. Whatever changes the game or searches does too.
func (g *Game) Rest() {
	if g.stopPondering != nil {
		g.stopPondering()
		g.stopPondering = nil
	}
}
