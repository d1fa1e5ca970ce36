// Package web is the browser board: an embedded page and the JSON API behind
// it. Every request carries its own game, and the page can always send a collection again.
package web

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"time"

	"github.com/rs/zerolog"

	"hexane/board"
	"hexane/internal/game"
)

// The defaults for Options.
const (
	DefaultSearches = 4
	DefaultMaxTime  = time.Minute
)

// Options configure a server.
type Options struct {
	// Shape is the board that the page opens on; nil means Hex at its usual size.
	Shape *board.Shape
	// Engine gives the limits of a move, and the level and swap rule that the
	// page opens with. Its memory is shared out among the searches.
	Engine game.Settings
	// Searches is the most that run at once.
	Searches int
	// MaxTime is the longest that one may take.
	MaxTime time.Duration
	// Hosts are the names besides localhost that requests may be addressed to.
	Hosts []string
	// Public also admits requests addressed to any IP address.
	Public bool
	Log    zerolog.Logger
}

const (
	// patience is how long a client may take to send a request or accept a reply.
	patience = 15 * time.Second
	// mostRequests is how many request bodies are held at once.
	mostRequests = 128
	// mostChores is how many chores run at once.
	mostChores = 2
)

type server struct {
	Options
	mux              *http.ServeMux
	origins          http.CrossOriginProtection
	searchers        *pool
	requests, chores chan struct{}
	collections      collections
}

// Serve answers requests until ctx is done, which also stops their searches.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	httpServer := &http.Server{
		Handler:        Handler(options),
		BaseContext:    func(net.Listener) context.Context { return ctx },
		ReadTimeout:    patience,
		WriteTimeout:   patience,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	if httpServer.Shutdown(grace) != nil { // browsers open connections that they never use
		return httpServer.Close()
	}
	return nil
}

// Handler returns the page and its API, for a caller that has no listener.
// Requests must be addressed to localhost, or to one of options.Hosts.
func Handler(options Options) http.Handler { return newServer(options) }

func newServer(options Options) *server {
	if options.Shape == nil {
		options.Shape, _ = board.ParseShape(board.Games()[0], "")
	}
	options.Searches = cmp.Or(options.Searches, DefaultSearches)
	options.MaxTime = cmp.Or(options.MaxTime, DefaultMaxTime)
	s := &server{
		Options:   options,
		searchers: newPool(options.Searches, options.Engine.Search),
		requests:  make(chan struct{}, mostRequests),
		chores:    make(chan struct{}, mostChores),
	}
	s.mux = s.newMux()
	return s
}
