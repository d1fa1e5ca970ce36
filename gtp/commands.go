package gtp

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"hexane/board"
)

// command is one entry in [commandTable].
type command struct {
	// usage is the name and the arguments, and also says how many there may be:
	// those in brackets are optional, and "..." allows any number more.
	usage string
	// run returns the reply's text. On an error it must have changed nothing.
	run func(*session, request) (string, error)
	// menu, if not empty, is the command's line in a GUI's analysis menu:
	// type/label/command, with %m for the colour to move.
	menu string
}

func (c command) takes(count int) bool {
	required, _, _ := strings.Cut(c.usage, "[")
	return count >= len(strings.Fields(required))-1 &&
		(count < len(strings.Fields(c.usage)) || strings.Contains(c.usage, "..."))
}

func (s *session) execute(req request) (string, error) {
	c, known := s.commands[req.name]
	switch {
	case req.err != nil:
		return "", req.err
	case !known:
		return "", errors.New("unknown command") // clients match these very words
	case !c.takes(len(req.args)):
		return "", fmt.Errorf("wrong number of arguments: want %s", c.usage)
	}
	return c.run(s, req)
}

func says(text string) func(*session, request) (string, error) {
	return func(*session, request) (string, error) { return text, nil }
}

func (s *session) knownCommand(req request) (string, error) {
	_, known := s.commands[strings.ToLower(req.args[0])]
	return strconv.FormatBool(known), nil
}

func (s *session) listCommands(request) (string, error) {
	const first = "protocol_version" // LizzieYzy knows the list by it
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(s.commands)), func(name string) bool { return name == first })
	return first + "\n" + strings.Join(others, "\n"), nil
}

func (s *session) quit(request) (string, error) {
	s.quitting = true
	return "", nil
}

// colourOrTurn reads an optional first argument that defaults to the side to move.
func (s *session) colourOrTurn(args []string) (board.Colour, error) {
	if len(args) == 0 {
		return s.game.Position().ToPlay(), nil
	}
	return board.ParseColour(args[0])
}

// parseCount reads a whole number from 0 to most.
func parseCount(text string, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > most {
		return 0, fmt.Errorf("bad number %+.24q: want a whole number from 0 to %d", text, most)
	}
	return n, nil
}

// parseNumber reads a finite number.
func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("bad number %+.24q", text)
	}
	return x, nil
}

// forEver is the longest time, three years. Clients write "for ever" as a huge
// number, which is cut to what a time.Duration can hold with room for sums.
const forEver = 1e8 * time.Second

func parseSignedSeconds(text string) (time.Duration, error) {
	most := forEver.Seconds()
	x, err := parseNumber(text)
	if err != nil {
		return 0, fmt.Errorf("bad time %+.24q: want seconds", text)
	}
	return time.Duration(math.Round(max(-most, min(x, most)) * float64(time.Second))), nil
}

func parseSeconds(text string) (time.Duration, error) {
	d, err := parseSignedSeconds(text)
	if d < 0 {
		return 0, fmt.Errorf("bad time %+.24q: want 0 seconds or more", text)
	}
	return d, err
}

func formatSeconds(d time.Duration) string {
	return strconv.FormatFloat(d.Round(time.Millisecond).Seconds(), 'f', -1, 64)
}
