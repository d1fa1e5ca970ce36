package web

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A handler answers a request, or returns an error for the client to read.
type handler func(s *server, w http.ResponseWriter, r *http.Request) error

// routes lists the whole API. A path has one method. Whatever searches must be a
// POST, since other sites may send a GET.
var routes = map[string]handler{
	"GET /api/info":      (*server).info,
	"GET /api/shape":     (*server).shape,
	"POST /api/position": (*server).position,
	"POST /api/move":     (*server).move,
	"POST /api/analyze":  (*server).analyze,
	"POST /api/explain":  queued((*server).explain),
	"POST /api/review":   (*server).review,
	"POST /api/solve":    (*server).solve,
	"POST /api/games":    queued((*server).games),
	"POST /api/import":   queued((*server).importRecord),
	"POST /api/sgf":      queued((*server).sgf),
	"GET /api/puzzles":   (*server).puzzles,
	"GET /api/lessons":   (*server).lessons,
	"POST /api/practice": (*server).practise,

	"POST /api/collection":         queued((*server).readCollection),
	"POST /api/collection/game":    (*server).collectedGame,
	"POST /api/collection/puzzles": (*server).ownPuzzles,
	"POST /api/explore":            (*server).explore,
}

// newMux also registers the refusals, since the mux's own are not JSON.
func (s *server) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, handle := range routes {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(pattern, s.answer(handle))
		mux.Handle(path, s.answer(func(_ *server, w http.ResponseWriter, r *http.Request) error { return wrongMethod(w, r, method) }))
	}
	mux.Handle("/api/", s.answer(func(_ *server, _ http.ResponseWriter, r *http.Request) error {
		return refuse(http.StatusNotFound, "no such route: %+.60q", r.URL.Path)
	}))
	mux.Handle("/", s.answer((*server).page))
	return mux
}

func wrongMethod(w http.ResponseWriter, r *http.Request, want string) error {
	w.Header().Set("Allow", want)
	return refuse(http.StatusMethodNotAllowed, "method %.20s is not allowed here: want %s", r.Method, want)
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header())
	s.mux.ServeHTTP(w, r)
}

// mostDiscardedBytes is how much of a refused request is read, within the usual patience.
const mostDiscardedBytes = 64 << 20

// answer puts the guard before a handler, and the error and the log after it.
func (s *server) answer(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		began, body := time.Now(), r.Body
		err := s.guarded(handle, w, r)
		if err != nil {
			// A client that is still sending would find a broken pipe in place of the reply.
			_, _ = io.CopyN(io.Discard, body, mostDiscardedBytes)
			replyError(w, err)
		}
		s.Log.Info().Str("method", r.Method).Str("path", r.URL.EscapedPath()).Dur("ms", time.Since(began)).Err(err).Send()
	}
}

func (s *server) guarded(handle handler, w http.ResponseWriter, r *http.Request) error {
	if err := s.admit(r); err != nil {
		return err
	}
	if r.Method == http.MethodPost {
		select {
		case s.requests <- struct{}{}:
			defer func() { <-s.requests }()
		default:
			return busy(fmt.Sprintf("%d requests are in progress", mostRequests))
		}
	}
	return handle(s, w, r)
}

// queued makes a handler wait for its turn. It is for work that needs no searcher
// but much memory: a record can take a hundred times its size.
func queued(handle handler) handler {
	return func(s *server, w http.ResponseWriter, r *http.Request) error {
		// A body of the usual size is read first, so that a slow client holds no turn.
		body := bufio.NewReaderSize(r.Body, int(min(uint64(r.ContentLength), mostBytes)))
		if _, err := body.Peek(body.Size()); err != nil && err != io.EOF {
			return fmt.Errorf("the request broke off: %w", err)
		}
		r.Body = io.NopCloser(body)
		select {
		case s.chores <- struct{}{}:
			defer func() { <-s.chores }()
			return handle(s, w, r)
		case <-r.Context().Done():
			return errStopping
		}
	}
}
