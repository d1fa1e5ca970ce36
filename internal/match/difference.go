package match

import (
	"fmt"
	"strings"
)

// differences spells out, by the flags that set them, how two matches differ.
type differences []string

func (d *differences) compare(what string, there, here any) {
	spell := func(value any) string {
		switch value.(type) {
		case string, []string:
			return fmt.Sprintf("%q", value)
		}
		return fmt.Sprint(value)
	}
	if was, now := spell(there), spell(here); was != now {
		*d = append(*d, fmt.Sprintf("%s is %s there and %s here", what, was, now))
	}
}

func (d differences) String() string { return strings.Join(d, "; ") }

// changesFrom lists what keeps s from being an earlier match, or that match
// with more games or further engines.
func (s *Settings) changesFrom(old *Settings) (d differences) {
	d.compare("--game", old.Game, s.Game)
	d.compare("--size", old.Size, s.Size)
	d.compare("--swap", old.Swap, s.Swap)
	d.compare("--games", old.Games, min(old.Games, s.Games))
	d.compare("--seed", old.Seed, s.Seed)
	d.compare("--gauntlet", old.Gauntlet, s.Gauntlet)
	d.compare("--sprt", old.sprtFlag(), s.sprtFlag())
	d.compare("--stall", old.Stall, s.Stall)
	d.compare("--time-margin", old.TimeMargin, s.TimeMargin)
	both := min(len(old.Engines), len(s.Engines))
	d.compare("the number of engines", len(old.Engines), both)
	for i, e := range s.Engines[:both] {
		for _, change := range e.changesFrom(old.Engines[i]) {
			d = append(d, fmt.Sprintf("engine %d: %s", i+1, change))
		}
	}
	// Openings follow from other settings, which make the better explanation.
	for round := 0; len(d) == 0 && round < old.rounds(); round++ {
		d.compare(fmt.Sprint("opening ", round+1), old.openingOfRound(round), s.openingOfRound(round))
	}
	return d
}

func (s *Settings) sprtFlag() string {
	if t := s.SPRT; t != nil {
		return fmt.Sprintf("%g,%g,%g,%g", t.Elo0, t.Elo1, t.Alpha, t.Beta)
	}
	return ""
}

func (e Engine) changesFrom(old Engine) (d differences) {
	d.compare("its name", old.Name, e.Name)
	d.compare("its command", old.Command, e.Command)
	d.compare("--init", old.Init, e.Init)
	d.compare("--memory", old.Memory, e.Memory)
	d.compare("--move-time", old.Time.MoveTime, e.Time.MoveTime)
	d.compare("--playouts", old.Time.Playouts, e.Time.Playouts)
	d.compare("--clock", old.Time.Base, e.Time.Base)
	d.compare("the increment of --clock", old.Time.Increment, e.Time.Increment)
	d.compare("--engine-preset", old.Preset, e.Preset)
	d.compare("--engine-swap-dialect", old.SwapDialect, e.SwapDialect)
	d.compare("--engine-coordinates", old.Coordinates, e.Coordinates)
	return d
}
