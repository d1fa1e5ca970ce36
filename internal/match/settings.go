// Package match plays games between GTP engines, referees them and keeps the
// score. It knows engines only as processes.
package match

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/game/coordinates"
	"hexane/internal/match/stats"
	"hexane/internal/support/plaintext"
)

// Limits on the size of a match.
const (
	MostGames   = 1_000_000 // in all pairings together
	MostEngines = 64
	mostGrowths = 1000
)

var errNoOpenings = errors.New("there are no openings")

// MoHex names both a preset and a swap dialect.
const MoHex = "mohex"

// seedMark in an engine's command or start-up commands becomes a number that
// differs for each game and engine.
const seedMark = "{seed}"

// TimeControl bounds an engine's thinking. With the zero value the engine is
// told nothing and follows its own settings.
type TimeControl struct {
	MoveTime  time.Duration `json:"move_time_ns,omitempty"`
	Playouts  int           `json:"playouts,omitempty"`
	Base      time.Duration `json:"base_ns,omitempty"`
	Increment time.Duration `json:"increment_ns,omitempty"`
}

// Engine is one entrant.
type Engine struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
	// Init holds GTP commands, sent once after each start.
	Init []string `json:"init,omitempty"`
	// Memory caps the process, in bytes; 0 is no cap.
	Memory int64       `json:"memory,omitempty"`
	Time   TimeControl `json:"time"`
	// Preset and SwapDialect are empty or MoHex.
	Preset      string `json:"preset,omitempty"`
	SwapDialect string `json:"swap_dialect,omitempty"`
	// Coordinates are those in which it names cells.
	Coordinates coordinates.System `json:"coordinates,omitempty"`
}

// seeded reports whether the engine needs a new process for each game.
func (e Engine) seeded() bool {
	return slices.ContainsFunc(slices.Concat(e.Command, e.Init), func(s string) bool {
		return strings.Contains(s, seedMark)
	})
}

// Settings are all that can affect a result. A journal keeps them, and resumes
// or merges only under the same ones, or with more games or further engines.
type Settings struct {
	Game string `json:"game"`
	Size string `json:"size"`
	Swap bool   `json:"swap"`
	// Games is the number for each pairing of engines.
	Games int    `json:"games"`
	Seed  uint64 `json:"seed"`
	// Gauntlet pairs the first engine with each other, not all with all.
	Gauntlet bool        `json:"gauntlet"`
	Engines  []Engine    `json:"engines"`
	SPRT     *stats.SPRT `json:"sprt"`
	// Stall is how long past its time an engine may stay silent.
	Stall time.Duration `json:"stall_ns"`
	// TimeMargin is how far a clock may be overdrawn.
	TimeMargin time.Duration `json:"time_margin_ns"`
	// Openings holds move lists. Each pairing plays them in order, round and round.
	Openings []string `json:"openings"`
	// OpeningMoves, if not nil, has Run generate the Openings, of this length.
	OpeningMoves *int `json:"opening_moves,omitempty"`
	// GrownFrom holds the earlier sizes that the numbers of the games depend on.
	GrownFrom []extent `json:"grown_from,omitempty"`
}

// NameEngines names those without a name after their programs, with their
// place in the list added where that would be ambiguous.
func NameEngines(engines []Engine) {
	names, uses := make([]string, len(engines)), map[string]int{}
	for i, e := range engines {
		if names[i] = e.Name; e.Name == "" && len(e.Command) > 0 {
			names[i] = strings.TrimSuffix(filepath.Base(e.Command[0]), ".exe")
		}
		uses[names[i]]++
	}
	for i, name := range names {
		if engines[i].Name == "" && uses[name] > 1 {
			name = numberedName(name, i)
		}
		engines[i].Name = name
	}
}

func numberedName(name string, index int) string { return name + "-" + strconv.Itoa(index+1) }

// Check returns the first reason why the match cannot be played.
func (s *Settings) Check() error {
	shape, err := board.ParseShape(s.Game, s.Size)
	switch {
	case err != nil:
		return err
	case len(s.Engines) < 2 || len(s.Engines) > MostEngines:
		return fmt.Errorf("a match needs 2 to %d engines, not %d: give --engine for each", MostEngines, len(s.Engines))
	case s.Games < 1 || s.Games > MostGames/len(s.pairings()):
		return fmt.Errorf("%d games: want at least 1, and at most %d in all pairings together", s.Games, MostGames)
	case s.Swap && shape.Rules().Contract:
		return fmt.Errorf("%s has no swap: the contract takes its place", s.Game)
	case s.SPRT != nil && (len(s.Engines) != 2 || !s.SPRT.Valid()):
		return errors.New("an SPRT needs exactly two engines and sound bounds")
	case s.Stall <= 0 || s.TimeMargin < 0:
		return errors.New("the stall time must be positive, and the time margin not negative")
	case s.OpeningMoves != nil && (*s.OpeningMoves < 0 || *s.OpeningMoves > MostOpeningStones):
		return fmt.Errorf("--opening-moves %d: want 0 to %d", *s.OpeningMoves, MostOpeningStones)
	case len(s.Openings) == 0 && s.OpeningMoves == nil:
		return errNoOpenings
	case len(s.GrownFrom) > mostGrowths:
		return fmt.Errorf("a match can gain engines, or grow from an odd number of games, at most %d times", mostGrowths)
	case slices.ContainsFunc(s.GrownFrom, func(e extent) bool { return e.Engines > len(s.Engines) || e.Games > s.Games }):
		return errors.New("the match has grown from a larger one")
	}
	for i, e := range s.Engines {
		if slices.ContainsFunc(s.Engines[:i], func(other Engine) bool { return other.Name == e.Name }) {
			return fmt.Errorf("two engines are named %q", e.Name)
		}
		if err := e.check(shape); err != nil {
			return fmt.Errorf("engine %d (%q): %w", i+1, e.Name, err)
		}
	}
	for i, opening := range s.Openings {
		if err := checkOpening(shape, strings.Fields(opening)); err != nil {
			return fmt.Errorf("opening %d: %w", i+1, err)
		}
	}
	return nil
}

func (e Engine) check(shape *board.Shape) error {
	notOneCommand := func(s string) bool {
		s = strings.TrimSpace(s)
		return s == "" || s[0] == '#' || strings.ContainsAny(s, "\r\n")
	}
	switch t := e.Time; {
	case len(e.Command) == 0:
		return errors.New("its command is empty")
	case e.Name == "" || plaintext.Line(e.Name) != e.Name:
		return errors.New("its name must be printable text")
	case slices.ContainsFunc(e.Init, notOneCommand):
		return errors.New("each start-up command must be one line of GTP")
	case e.Preset != "" && e.Preset != MoHex:
		return fmt.Errorf("unknown preset %q: want %s", e.Preset, MoHex)
	case e.SwapDialect != "" && e.SwapDialect != MoHex:
		return fmt.Errorf("unknown swap dialect %q: want standard or %s", e.SwapDialect, MoHex)
	case e.Preset == MoHex && shape.Rhombus() != shape:
		return fmt.Errorf("MoHex does not play %s", shape.Game())
	case t.Base > 0 && (t.MoveTime > 0 || t.Playouts > 0):
		return errors.New("a clock cannot be combined with a time or playouts a move")
	}
	return nil
}

// shape returns the board of settings that have passed Check.
func (s *Settings) shape() *board.Shape {
	shape, _ := board.ParseShape(s.Game, s.Size)
	return shape
}
