package web

import (
	"context"
	"net/http"
	"time"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report"
	"hexane/search"
	"hexane/solve"
)

// A review may take the time of two searches for each move, and of spareSearches more.
const spareSearches = 50

type reviewRequest struct {
	gameRecord
	effort
	Swap bool `json:"swap"`
}

type reviewReply struct {
	Progress float64 `json:"progress"`
	Done     bool    `json:"done"`
	Review   any     `json:"review,omitempty"`
}

// review streams its progress, and then what "hexane review --json" prints.
func (s *server) review(w http.ResponseWriter, r *http.Request) error {
	var request reviewRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	rec, err := request.record()
	if err != nil {
		return err
	}
	limits := search.Limits{Swap: request.Swap}
	if limits.MoveTime, limits.Playouts, err = s.limits(request.effort, analysis.ReviewTime); err != nil {
		return err
	}
	if limits.Playouts > 0 && request.Seconds == 0 {
		limits.MoveTime = 0 // as on the command line, where the review then repeats exactly
	}
	options, giveBack, err := s.searchers.borrowShare(r.Context())
	if err != nil {
		return err
	}
	defer giveBack()
	return stream(w, r, func(ctx context.Context, send func(any)) (any, error) {
		bounded, cancel := context.WithTimeout(ctx, min(s.MaxTime, time.Hour)*time.Duration(2*len(rec.MainLine())+spareSearches))
		defer cancel()
		review, err := analysis.NewReviewer(options, limits).Review(bounded, rec, func(done, total int) {
			send(reviewReply{Progress: rounded(float64(done) / float64(total))})
		})
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, errStopping
		}
		return reviewReply{1, true, report.Review{Subject: report.Subject{Record: rec}, Review: review}.JSON()}, nil
	})
}

type solveRequest struct {
	positionRequest
	Swap    bool    `json:"swap"`
	Seconds float64 `json:"seconds"`
}

type solveReply struct {
	ToPlay   colour   `json:"to_play"`
	Winner   colour   `json:"winner"`
	Winning  []string `json:"winning"`
	Losing   []string `json:"losing"`
	Unsolved []string `json:"unsolved"`
	PV       []string `json:"pv"`
	Nodes    int64    `json:"nodes"`
	Seconds  float64  `json:"seconds"`
	Done     bool     `json:"done"`
}

// solve streams the value of every move as it is proved.
func (s *server) solve(w http.ResponseWriter, r *http.Request) error {
	var request solveRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	pos, _, err := request.replay()
	if err != nil {
		return err
	}
	limit, _, err := s.limits(effort{Seconds: request.Seconds}, s.MaxTime)
	if err != nil {
		return err
	}
	if err := stillOpen(pos); err != nil {
		return err
	}
	options, giveBack, err := s.searchers.borrowShare(r.Context())
	if err != nil {
		return err
	}
	defer giveBack()
	return stream(w, r, func(ctx context.Context, send func(any)) (any, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		result, err := solve.New(solve.Options{Threads: options.Threads, Memory: options.Memory}).Solve(ctx, pos, solve.Limits{
			All: true, Swap: request.Swap, Interval: reportEvery,
			Progress: func(result solve.Result) { send(describeSolution(pos, result, false)) },
		})
		return describeSolution(pos, result, true), err
	})
}

func describeSolution(pos board.Position, r solve.Result, done bool) solveReply {
	shape := pos.Shape()
	return solveReply{
		ToPlay: colour(pos.ToPlay()), Winner: colour(r.Winner), PV: shape.Names(r.PV),
		Winning: shape.Names(r.Winning), Losing: shape.Names(r.Losing), Unsolved: shape.Names(r.Unsolved),
		Nodes: r.Nodes, Seconds: rounded(r.Elapsed.Seconds()), Done: done,
	}
}
