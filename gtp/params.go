package gtp

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"hexane/internal/game"
	"hexane/internal/game/coordinates"
	"hexane/internal/mcts/tuning"
	"hexane/internal/support/memory"
	"hexane/search"
)

// settings is a draft of all that the param commands can change.
type settings struct {
	game.Settings
	preferences
	control game.TimeControl
}

// param is a named view of one setting.
type param struct {
	// kind tells a GUI which control to show: bool, string or list/A/B.
	name, kind string
	get        func() string
	set        func(text string) error
	unlisted   bool
}

func field[T any](name, kind string, value *T, parse func(string) (T, error), format func(T) string) param {
	return param{name: name, kind: kind, get: func() string { return format(*value) }, set: func(text string) (err error) {
		*value, err = parse(text)
		return err
	}}
}

// then adds a consequence to setting a param.
func (p param) then(consequence func()) param {
	set := p.set
	p.set = func(text string) error {
		defer consequence()
		return set(text)
	}
	return p
}

func boolParam(name string, value *bool) param {
	return field(name, "bool", value, parseBool, func(on bool) string {
		if on {
			return "1"
		}
		return "0"
	})
}

func parseBool(text string) (bool, error) {
	on, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, fmt.Errorf("bad value %+.24q: want 0 or 1", text)
	}
	return on, nil
}

func countParam(name string, value *int, most int) param {
	return field(name, "string", value, func(text string) (int, error) { return parseCount(text, most) }, strconv.Itoa)
}

// secondsParam also reads a time with a unit, as the flags do.
func secondsParam(name string, value *time.Duration) param {
	return field(name, "string", value, func(text string) (time.Duration, error) {
		if d, err := time.ParseDuration(text); err == nil && d >= 0 {
			return d, nil
		}
		return parseSeconds(text)
	}, formatSeconds)
}

func (v *settings) moveTimeParam(name string, capsClock bool) param {
	p := secondsParam(name, &v.MoveTime).then(func() { v.CapsClock = capsClock })
	if v.MoveTime == 0 && v.Playouts == 0 {
		p.get = func() string { return formatSeconds(game.DefaultMoveTime) }
	}
	return p
}

func (v *settings) threadsParam(name string) param {
	p := countParam(name, &v.Search.Threads, game.MostThreads)
	p.get = func() string { return strconv.Itoa(cmp.Or(v.Search.Threads, runtime.GOMAXPROCS(0))) }
	return p
}

func (v *settings) memoryParam(name string) param {
	return field(name, "string", &v.Search.Memory, game.ParseMemory, func(bytes int64) string {
		return strconv.FormatInt(cmp.Or(bytes, memory.Default), 10)
	})
}

func (v *settings) reuseParam(name string) param {
	reuse := !v.FreshTree
	return boolParam(name, &reuse).then(func() { v.FreshTree = !reuse })
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func parseShare(text string) (float64, error) {
	x, err := parseNumber(text)
	if err != nil || x < 0 || x > 1 {
		return 0, fmt.Errorf("bad win rate %+.24q: want 0 to 1", text)
	}
	return x, nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("bad seed %+.24q: want a whole number", text)
	}
	return seed, nil
}

// hexaneParams are named after the flags.
func hexaneParams(v *settings) []param {
	params := []param{
		field("level", "list/"+strings.Join(game.LevelNames(), "/"), &v.level, search.ParseLevel, search.Level.String),
		field("evaluator", "list/auto/net/playouts", &v.Search.Evaluator, search.ParseEvaluator, search.Evaluator.String),
		v.moveTimeParam("move-time", false),
		countParam("playouts", &v.Playouts, math.MaxInt32),
		v.threadsParam("threads"),
		v.memoryParam("memory"),
		field("seed", "string", &v.Search.Seed, parseSeed, func(seed uint64) string { return strconv.FormatUint(seed, 10) }),
		boolParam("swap", &v.Swap),
		field("swap-dialect", "list/auto/mohex", &v.Dialect, game.ParseDialect, game.Dialect.String),
		boolParam("ponder", &v.Ponder),
		field("resign-below", "string", &v.ResignBelow, parseShare, formatNumber),
		v.reuseParam("reuse-tree"),
		boolParam("live-gfx", &v.liveGfx),
		field("coordinates", "list/plain/doubled", &v.Coordinates, coordinates.Parse, coordinates.System.String),
	}
	for _, constant := range tuning.Constants() {
		params = append(params, v.tuningParam(constant))
	}
	return params
}

func gameParams(v *settings) []param {
	return []param{
		boolParam("allow_swap", &v.Swap),
		secondsParam("game_time", &v.control.Main).then(func() { v.control = game.TimeControl{Main: v.control.Main} }),
	}
}

func solverParams(v *settings) []param {
	return []param{secondsParam("timelimit", &v.solveTime), boolParam("use_guifx", &v.solveGfx)}
}

// tuningParam overrides a constant of the search.
func (v *settings) tuningParam(constant tuning.Constant) param {
	value, overridden := v.Search.Tuning[constant.Name]
	if !overridden {
		value = constant.Default
	}
	p := field(constant.Name, "string", &value, parseNumber, formatNumber).then(func() {
		overrides := map[string]float64{} // a copy, since the searcher in use holds the old one
		maps.Copy(overrides, v.Search.Tuning)
		overrides[constant.Name] = value
		v.Search.Tuning = overrides
	})
	p.unlisted = !overridden // they are for experiments, not for a GUI's dialog
	return p
}

// paramCommand makes a command that lists a table, shows one entry or sets one.
func paramCommand(table func(*settings) []param) func(*session, request) (string, error) {
	return func(s *session, req request) (string, error) {
		draft := settings{s.game.Settings(), s.preferences, s.game.TimeControl()}
		params := table(&draft)
		if len(req.args) == 0 {
			var lines []string
			for _, p := range params {
				if !p.unlisted {
					lines = append(lines, fmt.Sprintf("[%s] %s %s", p.kind, p.name, p.get()))
				}
			}
			return strings.Join(lines, "\n"), nil
		}
		i := slices.IndexFunc(params, func(p param) bool { return sameName(p.name, req.args[0]) })
		switch {
		case i < 0:
			return "", fmt.Errorf("unknown parameter %+.24q: want one of %s", req.args[0], listedNames(params))
		case len(req.args) == 1:
			return params[i].get(), nil
		}
		err := params[i].set(req.args[1])
		if err == nil {
			err = s.adopt(draft)
		}
		if err != nil {
			return "", fmt.Errorf("parameter %s: %w", params[i].name, err)
		}
		return "", nil
	}
}

func (s *session) setPlayouts(req request) (string, error) {
	return paramCommand(hexaneParams)(s, request{args: []string{"playouts", req.args[0]}})
}

func listedNames(params []param) string {
	var names []string
	for _, p := range params {
		if !p.unlisted {
			names = append(names, p.name)
		}
	}
	return strings.Join(names, " ")
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", "-"), strings.ReplaceAll(b, "_", "-"))
}

func (s *session) adopt(draft settings) error {
	if _, err := tuning.New(draft.Search.Tuning); err != nil {
		return err
	}
	if draft.Search.Memory != s.game.Settings().Search.Memory {
		memory.BoundChanged(draft.Search.Memory)
	}
	draft.Search.Level = draft.levelInUse()
	s.game.Configure(draft.Settings)
	s.preferences = draft.preferences
	if draft.control != s.game.TimeControl() {
		s.game.SetTimeControl(draft.control)
	}
	return nil
}
