package gtp

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"hexane/board"
	"hexane/solve"
)

func (s *session) solveState(req request) (string, error) {
	limit, button := s.solveTime, s.runAnalysisPressed()
	if button {
		limit = cmp.Or(limit, runAnalysisTime)
	}
	_, result, err := s.solve(req, limit, solve.Limits{})
	switch {
	case err != nil:
		return "", err
	case result.Winner != board.None:
		return result.Winner.String(), nil
	case button && req.ctx.Err() == nil:
		// Only a failure makes HexGui go on to live analysis.
		return "", fmt.Errorf("unsolved after %s s", formatSeconds(limit))
	}
	return "empty", nil
}

// findWinning fails if it is cut short, since part of the list would pass for
// the whole.
func (s *session) findWinning(req request) (string, error) {
	pos, result, err := s.solve(req, s.solveTime, solve.Limits{All: true})
	if err != nil {
		return "", err
	}
	winning := s.coordinates().Names(pos.Shape(), result.Winning)
	if len(result.Unsolved) > 0 {
		return "", fmt.Errorf("stopped with %d moves unsolved; winning so far: %s", len(result.Unsolved), cmp.Or(winning, "none"))
	}
	return winning, nil
}

func (s *session) solve(req request, limit time.Duration, limits solve.Limits) (board.Position, solve.Result, error) {
	c, err := s.colourOrTurn(req.args)
	if err != nil {
		return board.Position{}, solve.Result{}, err
	}
	pos, ctx := s.game.PositionFor(c), req.ctx
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	if s.solveGfx {
		limits.Progress = func(r solve.Result) { s.drawSolve(pos, r) }
	}
	// The search's tree and the solver's table take turns in one bound on memory.
	s.game.Forget()
	defer runtime.GC()
	options := s.game.Settings().Search
	result, err := solve.New(solve.Options{Threads: options.Threads, Memory: options.Memory}).Solve(ctx, pos, limits)
	if err == nil && s.solveGfx {
		s.drawSolve(pos, result)
	}
	return pos, result, err
}

// drawSolve labels the moves proved to win or lose. HexGui needs all three
// parts, in this order.
func (s *session) drawSolve(pos board.Position, r solve.Result) {
	var labels strings.Builder
	for i, moves := range [][]board.Move{r.Winning, r.Losing} {
		for _, m := range moves {
			if m.IsCell() {
				fmt.Fprintf(&labels, " %s %c", s.coordinates().Name(pos.Shape(), m), "WL"[i])
			}
		}
	}
	verdict := "unsolved"
	if r.Winner != board.None {
		verdict = r.Winner.String() + " wins"
	}
	s.writeGfx("dfpn", fmt.Sprintf("VAR\nLABEL%s\nTEXT %s, %s positions", labels.String(), verdict, shortCount(r.Nodes)))
}
