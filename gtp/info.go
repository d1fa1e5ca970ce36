package gtp

import (
	"fmt"
	"math"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/game/coordinates"
	"hexane/search"
)

// shareFormat writes a win rate or a prior in an "info" line.
type shareFormat func(share float64) string

func kataShare(share float64) string { return fmt.Sprintf("%.6f", share) }

func leelaShare(share float64) string { return fmt.Sprintf("%.0f", share*10000) }

// listenTime is how long an analysis holds back its "=". Hexata starts to wait
// for that just after it has sent the command, and misses one that comes at once.
const listenTime = 20 * time.Millisecond

// analyzeWithInfo makes a command that streams its search until the next line.
func analyzeWithInfo(format shareFormat) func(*session, request) (string, error) {
	return func(s *session, req request) (string, error) {
		select {
		case <-time.After(listenTime):
		case <-req.followed:
		case <-req.ctx.Done():
		}
		a, err := s.startStream(req)
		if err != nil {
			return "", err
		}
		_, err = s.analyse(req, a, func(r search.Result) {
			// Hexata does not wait for replies, and would show this on its later position.
			if a.names != coordinates.Doubled || !req.overtaken.Load() {
				s.writeInfo(a, r, format)
			}
		})
		return "", err
	}
}

// genMoveWithInfo makes a command that streams the search for a move, and plays it.
func genMoveWithInfo(format shareFormat) func(*session, request) (string, error) {
	return func(s *session, req request) (string, error) {
		a, err := s.startStream(req)
		if err != nil {
			return "", err
		}
		limits := s.game.Limits(a.pos.ToPlay())
		limits.Moves, limits.Interval = a.moves, a.interval
		limits.Progress = func(r search.Result) { s.writeInfo(a, a.shown(r), format) }
		result, err := s.game.GenerateWithin(req.ctx, a.pos.ToPlay(), limits)
		if err != nil {
			return "", err
		}
		limits.Progress(result)
		return "play " + s.announce(req, a.pos, result) + "\n", nil
	}
}

// startStream reads an analysis command and sends its "=".
func (s *session) startStream(req request) (analysis, error) {
	a, err := s.parseAnalysis(req.args)
	if err == nil {
		// Once the "=" is out it is too late to say that the search refuses.
		err = s.game.Check(a.pos)
	}
	if err == nil {
		s.write("=" + req.id + "\n")
		s.streaming = true
	}
	return a, err
}

func (s *session) writeInfo(a analysis, r search.Result, format shareFormat) {
	shape, infos := a.pos.Shape(), make([]string, len(r.Candidates))
	for i, c := range r.Candidates {
		// Clients hide a move with no visits, though it may be a proven win.
		infos[i] = fmt.Sprintf("info move %s visits %d winrate %s prior %s lcb %s order %d pv %s",
			a.names.Name(shape, c.Move), max(c.Visits, 1), format(c.Winrate), format(c.Prior), format(lowerBound(c)),
			i, a.names.Names(shape, c.PV))
	}
	if len(infos) > 0 {
		s.write(strings.Join(infos, " ") + "\n")
	}
}

// lowerBound is the low end of Wilson's 95% interval for a move's win rate, with
// each visit taken as one game. A proof leaves no doubt.
func lowerBound(c search.Candidate) float64 {
	if c.Proven != board.None {
		return c.Winrate
	}
	const z = 1.96
	n, p := float64(c.Visits), c.Winrate
	return max(n*p+z*z/2-z*math.Sqrt(n*p*(1-p)+z*z/4), 0) / (n + z*z)
}
