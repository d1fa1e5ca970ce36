package gtp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"hexane/record"
)

// loadSGF reads any kind of record. As GTP has it, a number stops before that
// move, and one past the end loads the whole game.
func (s *session) loadSGF(req request) (string, error) {
	moves := math.MaxInt32
	if len(req.args) == 2 {
		number, err := parseCount(req.args[1], math.MaxInt32)
		if err != nil {
			return "", err
		}
		moves = max(number-1, 0)
	}
	// A bare move list is taken to be for the present board.
	shape := s.game.Start().Shape()
	r, err := record.ReadFile(req.args[0], record.Options{Game: shape.Game(), Size: shape.Size()})
	if err != nil {
		return "", fmt.Errorf("cannot load file: %w", err)
	}
	pos := r.Position()
	for err == nil && pos.Moves() > moves {
		err = pos.Undo()
	}
	if err != nil {
		return "", fmt.Errorf("cannot load file: %w", err)
	}
	for _, warning := range r.Warnings() {
		s.log.Warn().Str("file", req.args[0]).Msg(warning)
	}
	s.reset(pos)
	s.loaded = r.SGF()
	return "", nil
}

func (s *session) printSGF(req request) (string, error) {
	force := len(req.args) == 2
	if force && req.args[1] != "--force" {
		return "", fmt.Errorf("bad argument %+.24q: want --force, or double quotes around a name with spaces", req.args[1])
	}
	r, err := s.record()
	if err != nil {
		return "", err
	}
	text := r.SGF()
	// A record has more limits than its length, and what is saved must load.
	if r, err = record.Read(strings.NewReader(text), record.Options{}); err != nil {
		return "", fmt.Errorf("cannot save the game: %w", err)
	}
	if len(req.args) == 0 || req.args[0] == "-" {
		return text, nil
	}
	return "", s.save(req.args[0], r, text, force)
}

// record returns the present game. One that was loaded keeps all that its file
// said, up to the move where the two part.
func (s *session) record() (*record.Game, error) {
	played, err := record.FromPosition(s.game.Position())
	if err != nil {
		return nil, fmt.Errorf("cannot save the game: %w", err)
	}
	if s.loaded == "" {
		return played, nil
	}
	r, err := record.Read(strings.NewReader(s.loaded), record.Options{})
	if err != nil {
		return nil, err
	}
	was, now := moveNodes(r), moveNodes(played)
	shared := 0
	for shared < min(len(was), len(now)) && was[shared].Colour == now[shared].Colour && was[shared].Move == now[shared].Move {
		shared++
	}
	if shared < len(was) {
		err = r.Cut(shared)
	}
	if shared < len(now) {
		r.Root.Set("RE") // the result was that of another game
		line := r.MainLine()
		line[len(line)-1].Children = now[shared : shared+1]
	}
	return r, err
}

func moveNodes(r *record.Game) []*record.Node {
	return slices.DeleteFunc(r.MainLine(), func(n *record.Node) bool { return !n.HasMove() })
}
