package solve

import (
	"testing"

	"hexane/board"
)

func TestBadRequestsAreRefused(t *testing.T) {
	shape, err := board.ParseShape("hex", "3")
	if err != nil {
		t.Fatal(err)
	}
	solver := New(Options{})
	if _, err := solver.Solve(t.Context(), board.Position{}, Limits{}); err == nil {
		t.Error("a position with no board was accepted")
	}
	for _, limits := range []Limits{{Nodes: -1}, {Interval: -1}} {
		if _, err := solver.Solve(t.Context(), board.New(shape), limits); err == nil {
			t.Errorf("%+v was accepted", limits)
		}
	}
}
