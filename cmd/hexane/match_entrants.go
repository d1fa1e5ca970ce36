package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/google/shlex"
	"github.com/spf13/pflag"

	"hexane/internal/match"
)

// entrantFlags describe the engines of a match. Their order matters: each
// --engine-* flag belongs to the latest --engine.
type entrantFlags struct {
	shared  match.Engine
	engines []match.Engine
}

// entrantOptions lists what can be set for one engine. Those that are shared
// can also be set for all, without the "engine-" in front.
var entrantOptions = []struct {
	name, usage string
	shared      bool
	set         func(e *match.Engine, text string) error
}{
	{"name", "`NAME` in tables and records", false, func(e *match.Engine, text string) error {
		e.Name = text
		return nil
	}},
	{"preset", "`mohex`: its flags, memory cap, clock commands and swap dialect", false, func(e *match.Engine, text string) error {
		e.Preset = strings.ToLower(text)
		return nil
	}},
	{"swap-dialect", "`standard`, or mohex if it says swap-pieces for swap-sides", false, func(e *match.Engine, text string) error {
		if e.SwapDialect = strings.ToLower(text); e.SwapDialect == "standard" {
			e.SwapDialect = ""
		}
		return nil
	}},
	{"coordinates", "`plain`, or doubled if it names cells as KataHex does for Hexata", false, func(e *match.Engine, text string) error {
		return e.Coordinates.UnmarshalText([]byte(text))
	}},
	{"move-time", "`TIME` for each move, such as 0.5s", true, func(e *match.Engine, text string) (err error) {
		e.Time.MoveTime, err = parseThinkingTime(text, time.Millisecond)
		return err
	}},
	{"clock", "`BASE[+INCREMENT]` for the game, such as 10s+0.1s", true, setClock},
	{"playouts", "`N` playouts for each move", true, func(e *match.Engine, text string) (err error) {
		if e.Time.Playouts, err = strconv.Atoi(text); err != nil || e.Time.Playouts < 1 {
			return errors.New("want a positive number")
		}
		return nil
	}},
	{"memory", "cap on the process's memory, a `SIZE` such as 2GiB", true, setMemoryCap},
	{"init", "GTP `COMMAND` to send at start-up; may be repeated", true, func(e *match.Engine, text string) error {
		e.Init = append(e.Init, text)
		return nil
	}},
}

func (f *entrantFlags) register(flags *pflag.FlagSet) {
	flags.Func("engine", "`CMD` that starts a GTP engine, quoted as in a shell; give two or more", func(text string) error {
		command, err := splitCommand(text)
		f.engines = append(f.engines, match.Engine{Command: command})
		return err
	})
	for _, option := range entrantOptions {
		flags.Func("engine-"+option.name, option.usage, func(text string) error {
			if len(f.engines) == 0 {
				return errors.New("it must follow the --engine that it is for")
			}
			return option.set(&f.engines[len(f.engines)-1], text)
		})
	}
	for _, option := range entrantOptions {
		if option.shared {
			flags.Func(option.name, "for all engines: "+option.usage, func(text string) error {
				return option.set(&f.shared, text)
			})
		}
	}
}

// resolve returns the engines with the shared flags filled in. An engine's
// own limit replaces the shared time control as a whole.
func (f *entrantFlags) resolve() []match.Engine {
	engines := slices.Clone(f.engines)
	for i := range engines {
		e := &engines[i]
		e.Time, e.Memory = cmp.Or(e.Time, f.shared.Time), cmp.Or(e.Memory, f.shared.Memory)
		e.Init = slices.Concat(f.shared.Init, e.Init)
	}
	match.NameEngines(engines)
	return engines
}

func splitCommand(text string) ([]string, error) {
	if info, err := os.Stat(text); err == nil && !info.IsDir() {
		return []string{text}, nil // a path with spaces needs no second pair of quotes
	}
	if runtime.GOOS == "windows" {
		text = strings.ReplaceAll(text, `\`, `\\`)
	}
	return shlex.Split(text)
}

// parseThinkingTime reads a duration, or a bare number as seconds.
func parseThinkingTime(text string, least time.Duration) (time.Duration, error) {
	const most = 1000 * time.Hour
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < least || d > most {
		return 0, fmt.Errorf("want a time from %v to 1000h, such as 0.5s or 2m", least)
	}
	return d, nil
}

func setClock(e *match.Engine, text string) (err error) {
	base, increment, fischer := strings.Cut(text, "+")
	e.Time.Increment = 0
	if e.Time.Base, err = parseThinkingTime(base, time.Millisecond); err == nil && fischer {
		e.Time.Increment, err = parseThinkingTime(increment, 0)
	}
	return err
}

func setMemoryCap(e *match.Engine, text string) error {
	if !match.CanCapMemory {
		return errors.New("this system cannot cap a process's memory: use the engine's own setting")
	}
	size, err := humanize.ParseBytes(text)
	if err != nil || size < 1<<20 || size > math.MaxInt64 {
		return errors.New("want a size of at least 1MiB, such as 512MiB or 2GiB")
	}
	e.Memory = int64(size)
	return nil
}
