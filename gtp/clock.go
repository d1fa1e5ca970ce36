package gtp

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/game"
)

// timeSystems gives the arguments of each system.
var timeSystems = map[string]string{
	"none":           "",
	"absolute":       "MAIN",
	"canadian":       "MAIN PERIOD STONES",
	"byoyomi":        "MAIN PERIOD PERIODS",
	"fischer":        "MAIN INCREMENT",
	"fischer-capped": "MAIN INCREMENT CAP MOVE_CAP",
}

func (s *session) timeSettings(req request) (string, error) {
	return "", s.setTimeControl("canadian", req.args)
}

func (s *session) timeSystem(req request) (string, error) {
	return "", s.setTimeControl(strings.ToLower(req.args[0]), req.args[1:])
}

func (s *session) setTimeControl(system string, args []string) error {
	usage, known := timeSystems[system]
	if !known {
		return fmt.Errorf("unknown time system %+.24q: want none, absolute, canadian, byoyomi, fischer or fischer-capped", system)
	}
	fields := strings.Fields(usage)
	if len(args) != len(fields) {
		return errors.New(strings.TrimSpace("wrong number of arguments: want " + system + " " + usage))
	}
	var control game.TimeControl
	for i, field := range fields {
		if err := setTimeField(&control, field, args[i]); err != nil {
			return err
		}
	}
	switch {
	case control.Period == 0 || control.Japanese && control.Stones == 0:
		control.Period, control.Stones, control.Japanese = 0, 0, false
	case control.Stones == 0: // GTP's way to say "no time limit"
		control = game.TimeControl{}
	}
	s.game.SetTimeControl(control)
	return nil
}

func setTimeField(control *game.TimeControl, field, text string) (err error) {
	switch field {
	case "MAIN":
		control.Main, err = parseSeconds(text)
	case "PERIOD":
		control.Period, err = parseSeconds(text)
	case "INCREMENT":
		control.Increment, err = parseSeconds(text)
	case "STONES":
		control.Stones, err = parseCount(text, math.MaxInt32)
	case "PERIODS":
		control.Stones, err = parseCount(text, math.MaxInt32)
		control.Stones, control.Japanese = min(control.Stones, 1), true
	case "CAP":
		control.Cap, err = parseCap(text)
	case "MOVE_CAP":
		control.MoveCap, err = parseCap(text)
	}
	return err
}

// parseCap reads a limit in which a negative number means none.
func parseCap(text string) (time.Duration, error) {
	d, err := parseSignedSeconds(text)
	return max(d, 0), err
}

// timeLeft sets a clock, or with under two arguments reports as MoHex does.
func (s *session) timeLeft(req request) (string, error) {
	if len(req.args) == 0 {
		return "Black: " + s.secondsLeft(board.Black) + ", White: " + s.secondsLeft(board.White), nil
	}
	c, err := board.ParseColour(req.args[0])
	if err != nil {
		return "", err
	}
	if len(req.args) == 1 {
		return s.secondsLeft(c), nil
	}
	// A lenient referee may report a clock that has run out as negative.
	remaining, err := parseSignedSeconds(req.args[1])
	stones := 0
	if err == nil && len(req.args) == 3 {
		stones, err = parseCount(req.args[2], math.MaxInt32)
	}
	if err != nil {
		return "", err
	}
	s.game.SetTimeLeft(c, remaining, stones)
	return "", nil
}

func (s *session) secondsLeft(c board.Colour) string {
	left, _ := s.game.TimeLeft(c)
	if left.Main > 0 {
		return formatSeconds(left.Main)
	}
	return formatSeconds(left.Period)
}
