// Package web is the browser board: an embedded page and the JSON API behind
// it. It keeps no games, since every request carries its own.
package web

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strings"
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
	// mostRecords is how many records are converted at once. One can take a
	// hundred times its size in memory.
	mostRecords = 2
)

type server struct {
	Options
	searchers         *pool
	requests, records chan struct{}
}

// Serve answers requests until ctx is done, which also stops their searches.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	httpServer := &http.Server{
		Handler:        newServer(options),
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

func newServer(options Options) *server {
	if options.Shape == nil {
		options.Shape, _ = board.ParseShape(board.Games()[0], "")
	}
	options.Searches = cmp.Or(options.Searches, DefaultSearches)
	options.MaxTime = cmp.Or(options.MaxTime, DefaultMaxTime)
	return &server{
		Options:   options,
		searchers: newPool(options.Searches, options.Engine.Search),
		requests:  make(chan struct{}, mostRequests),
		records:   make(chan struct{}, mostRecords),
	}
}

type route struct {
	method string
	handle func(s *server, w http.ResponseWriter, r *http.Request) error
}

var routes = map[string]route{
	"/api/info":     {http.MethodGet, (*server).info},
	"/api/shape":    {http.MethodGet, (*server).shape},
	"/api/position": {http.MethodPost, (*server).position},
	"/api/move":     {http.MethodPost, (*server).move},
	"/api/analyze":  {http.MethodPost, (*server).analyze},
	"/api/import":   {http.MethodPost, (*server).importRecord},
	"/api/sgf":      {http.MethodPost, (*server).sgf},
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	setSecurityHeaders(w.Header())
	err := s.dispatch(w, r)
	if err != nil {
		replyError(w, err)
	}
	s.Log.Info().Str("method", r.Method).Str("path", r.URL.EscapedPath()).Dur("ms", time.Since(began)).Err(err).Send()
}

func (s *server) dispatch(w http.ResponseWriter, r *http.Request) error {
	if err := s.admit(r); err != nil {
		return err
	}
	route, ok := routes[r.URL.Path]
	if !ok {
		if strings.HasPrefix(r.URL.Path, "/api/") {
			return refuse(http.StatusNotFound, "no such route: %+.60q", r.URL.Path)
		}
		route.method, route.handle = http.MethodGet, (*server).page
	}
	if r.Method != route.method && (r.Method != http.MethodHead || route.method != http.MethodGet) {
		w.Header().Set("Allow", route.method)
		return refuse(http.StatusMethodNotAllowed, "method %.20s is not allowed here: want %s", r.Method, route.method)
	}
	if r.Method == http.MethodPost {
		select {
		case s.requests <- struct{}{}:
			defer func() { <-s.requests }()
		default:
			return busy(fmt.Sprintf("%d requests are in progress", mostRequests))
		}
	}
	return route.handle(s, w, r)
}

//go:embed page
var pageFiles embed.FS

func (s *server) page(w http.ResponseWriter, r *http.Request) error {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	content, err := fs.ReadFile(pageFiles, "page/"+name)
	if err != nil {
		return refuse(http.StatusNotFound, "no such page: %+.60q", r.URL.Path)
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content) // it fails only if the client has left
	return nil
}

// mediaTypes stands in for package mime, which on Windows believes the
// registry. A script that it calls text/plain does not run.
var mediaTypes = map[string]string{
	".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml",
}
