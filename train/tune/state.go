package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"hexane/internal/support/atomicfile"
)

const stateFormat, stateVersion = "hexane-tune", 1

// state is the file that a run keeps, written whole after each round.
type state struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Plan    plan   `json:"plan"`
	// Values holds the constants at the start, and after each round so far.
	Values [][]float64 `json:"values"`
}

func (s *state) latest() []float64 { return s.Values[len(s.Values)-1] }

// openState reads a run's file, or starts a run if there is none.
func openState(path string, p plan) (*state, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		var start []float64
		for _, c := range p.Constants {
			start = append(start, c.Start)
		}
		return &state{stateFormat, stateVersion, p, [][]float64{start}}, nil
	} else if err != nil {
		return nil, err
	}
	var s state
	err = json.Unmarshal(data, &s)
	misfits := func(values []float64) bool { return len(values) != len(p.Constants) }
	switch {
	case s.Format != stateFormat:
		return nil, fmt.Errorf("%s is not a tuning run's file", path)
	case s.Version != stateVersion:
		return nil, fmt.Errorf("%s is version %d, and this program reads version %d", path, s.Version, stateVersion)
	case err == nil && !reflect.DeepEqual(s.Plan, p):
		return nil, fmt.Errorf("%s holds a run with other settings: repeat its command, or use a new file", path)
	case err != nil || len(s.Values) == 0 || slices.ContainsFunc(s.Values, misfits):
		return nil, fmt.Errorf("%s is damaged", path)
	}
	return &s, nil
}

// finish plays the rounds that are left, and saves after each.
func (s *state) finish(path string, play contest, progress func(round, margin int)) error {
	for number := len(s.Values); number <= s.Plan.Rounds; number++ {
		next, margin, err := s.Plan.round(number, s.latest(), play)
		if err != nil {
			return fmt.Errorf("round %d: %w", number, err)
		}
		s.Values = append(s.Values, next)
		data, err := json.Marshal(s)
		if err == nil {
			err = atomicfile.Write(path, append(data, '\n'))
		}
		if err != nil {
			return err
		}
		progress(number, margin)
	}
	return nil
}
