package gtp

import (
	"fmt"
	"math"

	"hexane/internal/record"
	"hexane/internal/support/atomicfile"
)

func init() {
	register(
		command{usage: "loadsgf FILE [MOVE_NUMBER]", run: (*session).loadSGF},
		command{usage: "printsgf [FILE]", run: (*session).printSGF},
	)
}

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
	r, err := record.ParseFile(req.args[0], record.Options{Game: shape.Game(), Size: shape.Size()})
	if err != nil {
		return "", fmt.Errorf("cannot load file: %w", err)
	}
	pos, err := r.Position()
	for err == nil && pos.Moves() > moves {
		err = pos.Undo()
	}
	if err != nil {
		return "", fmt.Errorf("cannot load file: %w", err)
	}
	s.game.Reset(pos)
	return "", nil
}

func (s *session) printSGF(req request) (string, error) {
	text := record.FromPosition(s.game.Position()).SGF()
	if len(req.args) == 0 || req.args[0] == "-" {
		return text, nil
	}
	return "", atomicfile.Write(req.args[0], []byte(text))
}
