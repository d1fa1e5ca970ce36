package match

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"hexane/internal/support/shard"
)

// plan returns the settings to play by: s with its openings made, and with what
// it keeps of the match in its folder, if there is one.
func (s Settings) plan(old *Settings, even iter.Seq2[string, error]) (*Settings, error) {
	if old != nil {
		if changes := s.inherit(old); changes != nil {
			return nil, changedError{changes}
		}
	}
	// A list that has begun to repeat cannot be added to.
	if s.OpeningMoves != nil && (old == nil || len(old.Openings) >= old.rounds()) {
		if err := s.generateOpenings(even); err != nil {
			return nil, err
		}
	}
	s.Openings = s.Openings[:min(len(s.Openings), s.rounds())]
	return &s, s.Check()
}

// inherit takes over what an earlier run has settled, and returns the changes
// that forbid going on from it.
func (s *Settings) inherit(old *Settings) (changes differences) {
	s.Engines = slices.Clone(s.Engines)
	for i, e := range old.Engines[:min(len(old.Engines), len(s.Engines))] {
		if s.Engines[i].Name == numberedName(e.Name, i) { // a new engine runs the same program
			s.Engines[i].Name = e.Name
		}
	}
	generated := s.OpeningMoves != nil
	if generated {
		s.Openings = slices.Clip(old.Openings) // today's network might choose others
	}
	switch changes = s.changesFrom(old); {
	case changes != nil || !generated:
	case old.OpeningMoves != nil:
		changes.compare("--opening-moves", *old.OpeningMoves, *s.OpeningMoves)
	case !slices.Equal(old.Openings, roughOpenings(s.shape(), s.Seed, *s.OpeningMoves, old.rounds())):
		// Version 1 does not say where its openings are from, but made only these.
		changes = differences{"the openings there are from --openings or another --opening-moves"}
	}
	if s.GrownFrom = old.GrownFrom; changes == nil && !s.keepsNumbersOf(old) {
		s.GrownFrom = slices.Concat(old.GrownFrom, []extent{old.extent()})
	}
	return changes
}

func (s *Settings) keepsNumbersOf(old *Settings) bool {
	before, now := old.schedule(), s.schedule()
	return len(before) <= len(now) && slices.Equal(before, now[:len(before)])
}

// holds returns why the games of another journal cannot be games of s.
func (s *Settings) holds(other *Settings) error {
	if changes := s.changesFrom(other); changes != nil {
		return changedError{changes}
	}
	if !s.keepsNumbersOf(other) {
		return errors.New("it grew by other steps, and so numbers its games differently")
	}
	return nil
}

func (t *Tally) checkShard(part shard.Shard) error {
	var changes differences
	if changes.compare("--shard", t.shard, part); changes != nil {
		return changedError{changes}
	}
	return nil
}

type changedError struct{ differences }

func (e changedError) Error() string {
	return fmt.Sprintf("it holds a match with other settings (%v)", e.differences)
}
