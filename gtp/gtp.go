// Package gtp runs the engine over the Go Text Protocol, version 2, as Hex
// programs such as HexGui and tournament runners speak it.
package gtp

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/rs/zerolog"

	"hexane/board"
	"hexane/internal/game"
	"hexane/internal/game/coordinates"
	"hexane/search"
)

// Options are the settings that a session starts with; commands can change
// them all. The zero value plays 11x11 Hex at full strength, 3 s a move.
type Options struct {
	// Shape is the first board; nil means 11x11 Hex.
	Shape  *board.Shape
	Search search.Options
	// MoveTime is the time for a move when the client sets no clock. 0 means
	// 3 s, or no limit if Playouts is set.
	MoveTime time.Duration
	// Playouts, if not 0, bounds the search for each move.
	Playouts int
	// Swap plays under the swap rule.
	Swap bool
	// MoHexSwap always reads "swap-pieces" as MoHex means it: the stone stays
	// and the players trade colours.
	MoHexSwap bool
	// DoubledCoordinates names cells as KataHex does for Hexata and LizzieYzy,
	// by the points of a Go board of twice the size.
	DoubledCoordinates bool
	// Ponder searches on the opponent's time.
	Ponder bool
	// ResignBelow is the win rate under which the engine resigns; 0 plays on.
	ResignBelow float64
}

// Serve answers the commands read from in, each reply in one write to out. It
// returns nil after "quit", or at the end of input once every command has its
// reply, or as soon as out is a pipe or socket that nobody reads any more.
// Otherwise it returns the error from in or out, or the context's.
//
// Input is read ahead on a goroutine, which outlives Serve for as long as a
// Read blocks. Serve logs to the zerolog logger in ctx, if there is one.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s, err := newSession(options)
	if err != nil {
		return err
	}
	defer s.game.Rest()
	ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	s.out, s.log = out, zerolog.Ctx(ctx)

	go s.watchClient(ctx)

	requests := make(chan request, mostQueued)
	var readErr error
	go func() {
		defer close(requests)
		readErr = readRequests(ctx, in, requests)
	}()
	for !s.quitting && ctx.Err() == nil {
		select {
		case req, more := <-requests:
			if more {
				s.answer(req)
			} else if ctx.Err() == nil {
				return readErr
			}
		case <-ctx.Done():
		}
	}
	if s.clientGone.Load() {
		return nil
	}
	return context.Cause(ctx)
}

// session is one client's conversation.
type session struct {
	commands map[string]command
	game     *game.Game
	out      io.Writer
	log      *zerolog.Logger
	// fail ends the session, and with it any search.
	fail       context.CancelCauseFunc
	clientGone atomic.Bool

	preferences
	// loaded is the record that the game came from, as SGF, or empty.
	loaded string
	// saved has, by path, the latest text of each file that printsgf made for this game.
	saved map[string]string
	// previous is the command before the present one.
	previous request
	// hexGui is set once the client asks for HexGui's menu.
	hexGui bool
	// streaming means that the present reply's "=" has been sent already, and
	// that its text is whole lines.
	streaming bool
	quitting  bool
}

// preferences are the client's settings that are not the game's.
type preferences struct {
	// liveGfx and solveGfx ask for live graphics while the engine chooses a
	// move, and while it solves.
	liveGfx, solveGfx bool
	// solveTime bounds the solver's commands; 0 is no limit.
	solveTime time.Duration
	// level and moHexPlayouts each bound the strength, so the game has the weaker.
	level         search.Level
	moHexPlayouts int
}

func newSession(options Options) (*session, error) {
	shape := options.Shape
	if shape == nil {
		var err error
		if shape, err = board.ParseShape("hex", ""); err != nil {
			return nil, err
		}
	}
	settings := game.Settings{
		Search: options.Search, MoveTime: options.MoveTime, Playouts: options.Playouts,
		Swap: options.Swap, Ponder: options.Ponder, ResignBelow: options.ResignBelow,
	}
	if options.MoHexSwap {
		settings.Dialect = game.MoHex
	}
	if options.DoubledCoordinates {
		settings.Coordinates = coordinates.Doubled
	}
	return &session{
		commands: commandTable(), game: game.New(board.New(shape), settings),
		preferences: preferences{level: options.Search.Level}, saved: map[string]string{},
	}, nil
}

func (s *session) answer(req request) {
	text, err := s.execute(req)
	s.previous = req
	s.log.Debug().Str("command", req.name).Strs("args", req.args).Str("reply", text).Err(err).Send()
	switch {
	case s.streaming:
		s.streaming = false
		s.write(text + "\n")
	case err != nil:
		s.write("?" + req.id + " " + tidy(err.Error()) + "\n\n")
	default:
		s.write("=" + req.id + " " + tidy(text) + "\n\n")
	}
}

// coordinates are those in which the client names cells.
func (s *session) coordinates() coordinates.System { return s.game.Settings().Coordinates }

func (s *session) write(text string) {
	if s.clientGone.Load() {
		return // or the write would raise SIGPIPE
	}
	if _, err := io.WriteString(s.out, text); err != nil {
		s.fail(fmt.Errorf("write a reply: %w", err))
	}
}

// writeGfx sends a block of live graphics ahead of the reply. Only a client
// that asked for them can tell such a block from a reply.
func (s *session) writeGfx(kind, body string) {
	s.write("gogui-gfx:\n" + tidy(kind+"\n"+body) + "\n\n")
}

// tidy drops control characters, and the blank lines that would end a reply
// early. The first line shares its line with "=", so it may be empty.
func tidy(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return -1
			}
			return r
		}, line)
		if len(lines) == 0 || strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
