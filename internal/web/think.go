package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"hexane/board"
	"hexane/internal/game"
	"hexane/search"
)

const (
	reportEvery = 200 * time.Millisecond
	// Only the best mostLines candidates get a line, of up to mostLineMoves.
	mostLines, mostLineMoves = 10, 16
)

// effort is how much a request wants searched.
type effort struct {
	Seconds  float64 `json:"seconds"`
	Playouts int     `json:"playouts"`
}

type searchRequest struct {
	positionRequest
	effort
	Swap  bool   `json:"swap"`
	Level string `json:"level"`
}

// limits bound one search. A request that names none gets the server's playouts
// and the usual time, if there is one.
func (s *server) limits(e effort, usual time.Duration) (moveTime time.Duration, playouts int, err error) {
	switch {
	case e.Seconds < 0 || e.Seconds > s.MaxTime.Seconds():
		return 0, 0, fmt.Errorf(`"seconds" is %g: want more than 0 and at most %g`, e.Seconds, s.MaxTime.Seconds())
	case e.Playouts < 0:
		return 0, 0, fmt.Errorf(`"playouts" is %d: want a positive number`, e.Playouts)
	case e.Seconds > 0:
		return max(time.Millisecond, time.Duration(e.Seconds*float64(time.Second))), e.Playouts, nil
	case e.Playouts > 0:
		return s.MaxTime, e.Playouts, nil
	}
	return min(cmp.Or(usual, s.MaxTime), s.MaxTime), s.Engine.Playouts, nil
}

func (s *server) settings(request searchRequest) (game.Settings, error) {
	settings := s.Engine
	settings.Swap = request.Swap
	if settings.Playouts == 0 {
		settings.MoveTime = cmp.Or(settings.MoveTime, game.DefaultMoveTime)
	}
	var err error
	if settings.MoveTime, settings.Playouts, err = s.limits(request.effort, settings.MoveTime); err != nil {
		return settings, err
	}
	settings.Search.Level, err = search.ParseLevel(cmp.Or(request.Level, search.Max.String()))
	return settings, err
}

// winnerOf counts a resignation too, which the position alone does not.
func winnerOf(pos board.Position) board.Colour { return game.New(pos, game.Settings{}).Winner() }

func stillOpen(pos board.Position) error {
	if winner := winnerOf(pos); winner != board.None {
		return refuse(http.StatusConflict, "the game is over: %s has won", winner)
	}
	return nil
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
	if err := stillOpen(pos); err != nil {
		return err
	}
	loan, err := s.searchers.borrow(r.Context(), settings.Search.Level)
	if err != nil {
		return err
	}
	defer s.searchers.giveBack(loan)
	g := game.New(pos, settings)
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

func (s *server) analyze(w http.ResponseWriter, r *http.Request) error {
	return s.withGame(w, r, func(g *game.Game) error {
		return stream(w, r, func(ctx context.Context, send func(any)) (any, error) {
			pos := g.Position()
			limits := g.Limits(pos.ToPlay())
			limits.Interval = reportEvery
			limits.Progress = func(result search.Result) { send(describeResult(pos, result, false)) }
			result, err := g.Analyse(ctx, pos.ToPlay(), limits)
			if err != nil {
				return nil, err
			}
			return describeResult(pos, result, true), nil
		})
	})
}
