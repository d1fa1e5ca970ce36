package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"hexane/board"
	"hexane/internal/game"
	"hexane/search"
)

func init() {
	route("POST /api/move", (*server).move)
	route("POST /api/analyze", (*server).analyze)
}

const (
	reportEvery = 200 * time.Millisecond
	// Only the best mostLines candidates get a line, of up to mostLineMoves.
	mostLines, mostLineMoves = 10, 16
)

type searchRequest struct {
	positionRequest
	Swap     bool    `json:"swap"`
	Level    string  `json:"level"`
	Seconds  float64 `json:"seconds"`
	Playouts int     `json:"playouts"`
}

// settings returns how to search. A request that names no limit gets the server's.
func (s *server) settings(request searchRequest) (game.Settings, error) {
	settings := s.Engine
	settings.Swap = request.Swap
	switch {
	case request.Seconds < 0 || request.Seconds > s.MaxTime.Seconds():
		return settings, fmt.Errorf(`"seconds" is %g: want more than 0 and at most %g`, request.Seconds, s.MaxTime.Seconds())
	case request.Playouts < 0:
		return settings, fmt.Errorf(`"playouts" is %d: want a positive number`, request.Playouts)
	case request.Seconds > 0:
		settings.MoveTime = max(time.Millisecond, time.Duration(request.Seconds*float64(time.Second)))
		settings.Playouts = request.Playouts
	case request.Playouts > 0:
		settings.MoveTime, settings.Playouts = 0, request.Playouts
	case settings.Playouts == 0:
		settings.MoveTime = cmp.Or(settings.MoveTime, game.DefaultMoveTime)
	}
	settings.MoveTime = min(cmp.Or(settings.MoveTime, s.MaxTime), s.MaxTime)
	var err error
	settings.Search.Level, err = search.ParseLevel(cmp.Or(request.Level, search.Max.String()))
	return settings, err
}

// withGame reads a request for a search, and lends its game a searcher while think runs.
func (s *server) withGame(w http.ResponseWriter, r *http.Request, think func(*game.Game) error) error {
	var request searchRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	pos, _, err := request.replay()
	if err != nil {
		return err
	}
	settings, err := s.settings(request)
	if err != nil {
		return err
	}
	g := game.New(pos, settings)
	if winner := g.Winner(); winner != board.None {
		return refuse(http.StatusConflict, "the game is over: %s has won", winner)
	}
	loan, err := s.searchers.borrow(r.Context(), settings.Search.Level)
	if err != nil {
		return err
	}
	defer s.searchers.giveBack(loan)
	g.UseSearcher(loan.searcher)
	return think(g)
}

type searchReply struct {
	ToPlay     colour      `json:"to_play"`
	Move       string      `json:"move"`
	Winrate    float64     `json:"winrate"`
	Proven     colour      `json:"proven"`
	Playouts   int64       `json:"playouts"`
	Seconds    float64     `json:"seconds"`
	Done       bool        `json:"done"`
	Candidates []candidate `json:"candidates"`
}

type candidate struct {
	Move      string   `json:"move"`
	Winrate   float64  `json:"winrate"`
	Visits    int64    `json:"visits"`
	Proven    colour   `json:"proven"`
	PV        []string `json:"pv"`
	PVColours []colour `json:"pv_colours"`
}

func describeResult(pos board.Position, result search.Result, done bool) searchReply {
	out := searchReply{
		ToPlay: colour(pos.ToPlay()), Move: pos.Shape().Name(result.Move),
		Winrate: rounded(result.Winrate), Proven: colour(result.Proven),
		Playouts: result.Playouts, Seconds: rounded(result.Elapsed.Seconds()), Done: done,
		Candidates: make([]candidate, len(result.Candidates)),
	}
	for rank, c := range result.Candidates {
		line := []board.Move{c.Move}
		if rank < mostLines && len(c.PV) > 0 {
			line = c.PV[:min(len(c.PV), mostLineMoves)]
		}
		described := &out.Candidates[rank]
		*described = candidate{Move: pos.Shape().Name(c.Move), Winrate: rounded(c.Winrate), Visits: c.Visits, Proven: colour(c.Proven)}
		after := pos
		for _, m := range line {
			name, stone := after.Shape().Name(m), stoneColour(after, after.ToPlay())
			if after.Winner() != board.None || after.Play(after.ToPlay(), m) != nil {
				break
			}
			described.PV, described.PVColours = append(described.PV, name), append(described.PVColours, stone)
		}
	}
	return out
}

var errStopping = busy("the server is stopping")

func (s *server) move(w http.ResponseWriter, r *http.Request) error {
	var out searchReply
	err := s.withGame(w, r, func(g *game.Game) error {
		result, err := g.Think(r.Context(), g.Position().ToPlay(), nil)
		if r.Context().Err() != nil {
			return errStopping // a move that was cut short must not be played
		}
		out = describeResult(g.Position(), result, true)
		return err
	})
	if err != nil {
		return err
	}
	return reply(w, out)
}

// analyze streams results, one a line, and stops if the client does not take them.
func (s *server) analyze(w http.ResponseWriter, r *http.Request) error {
	return s.withGame(w, r, func(g *game.Game) error {
		ctx, stop := context.WithCancel(r.Context())
		defer stop()
		started := false
		send := func(line any) {
			if !started {
				started = true
				w.Header().Set("Content-Type", "application/x-ndjson")
			}
			if errors.Join(writeLine(w, line), http.NewResponseController(w).Flush()) != nil {
				stop()
			}
		}
		pos := g.Position()
		limits := g.Limits(pos.ToPlay())
		limits.Interval = reportEvery
		limits.Progress = func(result search.Result) { send(describeResult(pos, result, false)) }
		result, err := g.Analyse(ctx, pos.ToPlay(), limits)
		switch {
		case err == nil:
			send(describeResult(pos, result, true))
		case started: // too late for a status
			send(errorReply{err.Error()})
		default:
			return err
		}
		return nil
	})
}
