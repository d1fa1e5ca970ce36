package main

import (
	"testing"

	"hexane/internal/analysis"
)

func TestAMarginIsAtLeastWhatItsSizeAndPhaseSuggest(t *testing.T) {
	of := func(size float64) tally { return tally{errors: 10, squares: 10 * size * size} }
	// In squares, the first size has a mean of 0.03, the last phase 0.025, and all 0.02.
	got, err := table([]int{9, 13}, [][analysis.Phases]tally{{of(0.2), of(0.1), of(0.2)}, {of(0.1), of(0.1), of(0.1)}})
	if want := "9: 40 24 40\n13: 22 20 22\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAPhaseWithNoErrorGivesNoTable(t *testing.T) {
	some := tally{errors: 1, squares: 0.01}
	if got, err := table([]int{9}, [][analysis.Phases]tally{{some, {}, some}}); err == nil {
		t.Errorf("got %q", got)
	}
}
