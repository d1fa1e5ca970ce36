package gtp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/game/coordinates"
	"hexane/search"
)

// analysis is what an analyze command asks for.
type analysis struct {
	pos      board.Position
	names    coordinates.System
	interval time.Duration
	// most bounds the number of moves reported.
	most int
	// moves, if not nil, are the only ones to search.
	moves []board.Move
	// brief asks gogui-gfx-analyze for a reply of one line.
	brief bool
}

const defaultInterval = 250 * time.Millisecond

func (s *session) parseAnalysis(args []string) (analysis, error) {
	c, err := s.colourOrTurn(args)
	if err != nil {
		c = s.game.Position().ToPlay()
	} else if len(args) > 0 {
		args = args[1:]
	}
	a := analysis{pos: s.game.PositionFor(c), names: s.coordinates(), interval: defaultInterval, most: math.MaxInt32}
	if len(args) > 0 {
		if _, err := parseNumber(args[0]); err == nil {
			args = append([]string{"interval"}, args...)
		}
	}
	for len(args) > 0 {
		if args, err = a.readOption(args[0], args[1:]); err != nil {
			return a, err
		}
	}
	return a, nil
}

// unreportedKeys are KataGo's keys for fields that hexane does not report. GUIs send
// them as a matter of course, so they are accepted.
var unreportedKeys = []string{
	"minmoves", "rootinfo", "ownership", "ownershipstdev", "movesownership", "movesownershipstdev",
	"pvvisits", "pvedgevisits",
}

// readOption takes a key's values from args and returns the rest.
func (a *analysis) readOption(key string, args []string) (rest []string, err error) {
	switch key = strings.ToLower(key); {
	case key == "allow" || key == "avoid":
		if len(args) < 3 {
			return nil, fmt.Errorf("wrong number of arguments: want %s COLOUR MOVE,MOVE... DEPTH", key)
		}
		return args[3:], a.restrict(key == "allow", args[0], args[1], args[2])
	case key != "interval" && key != "maxmoves" && key != "brief" && !slices.Contains(unreportedKeys, key):
		return nil, fmt.Errorf("unknown colour, interval or key %+.24q", key)
	case len(args) == 0:
		return nil, fmt.Errorf("%s needs a value", key)
	case key == "maxmoves":
		a.most, err = parseCount(args[0], math.MaxInt32)
	case key == "brief":
		a.brief, err = parseBool(args[0])
	case key == "interval":
		var hundredfold time.Duration
		if hundredfold, err = parseSeconds(args[0]); err != nil {
			err = fmt.Errorf("bad interval %+.24q: want centiseconds", args[0])
		} else if hundredfold > 0 {
			a.interval = max(hundredfold/100, 10*time.Millisecond)
		}
	}
	return args[1:], err
}

// listItem is one move of a list with commas, where "(3,1)" has a comma of its own.
var listItem = regexp.MustCompile(`\([^()]*\)|[^,]+`)

// restrict narrows the first move. Deeper in the tree every move is searched.
func (a *analysis) restrict(allow bool, colour, list, depth string) error {
	c, err := board.ParseColour(colour)
	if err != nil {
		return err
	}
	var named []board.Move
	for _, name := range listItem.FindAllString(list, -1) {
		m, err := a.names.ParseMove(a.pos.Shape(), name)
		if err != nil {
			return err
		}
		named = append(named, m)
	}
	if plies, err := parseCount(depth, math.MaxInt32); err != nil || plies == 0 || c != a.pos.ToPlay() {
		return err
	}
	if a.moves == nil {
		a.moves = a.pos.Legal()
	}
	a.moves = slices.DeleteFunc(a.moves, func(m board.Move) bool { return slices.Contains(named, m) != allow })
	if len(a.moves) == 0 {
		return errors.New("no legal move is left to analyse")
	}
	return nil
}

// analyse searches until the client sends another line, and reports at each
// interval. A search that ends in a proof keeps repeating it, since clients
// take silence for a dead engine.
func (s *session) analyse(req request, a analysis, report func(search.Result)) (search.Result, error) {
	ctx, cancel := context.WithCancel(req.ctx)
	defer cancel()
	go func() {
		select {
		case <-req.followed:
			cancel()
		case <-ctx.Done():
		}
	}()
	limits := search.Limits{Moves: a.moves, SettleAll: true, Interval: a.interval}
	limits.Progress = func(r search.Result) { report(a.shown(r)) }
	result, err := s.game.Analyse(ctx, a.pos.ToPlay(), limits)
	if err != nil {
		return result, err
	}
	result = a.shown(result)
	for {
		report(result)
		select {
		case <-ctx.Done():
			return result, nil
		case <-time.After(a.interval):
		}
	}
}

// shown keeps the best candidate and those others that have a value.
func (a analysis) shown(r search.Result) search.Result {
	var kept []search.Candidate
	for i, c := range r.Candidates {
		if len(kept) < a.most && (i == 0 || c.Visits > 0 || c.Proven != board.None) {
			kept = append(kept, c)
		}
	}
	r.Candidates = kept
	return r
}
