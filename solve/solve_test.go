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

func TestTheZeroSolverWorks(t *testing.T) {
	shape, err := board.ParseShape("hex", "3")
	if err != nil {
		t.Fatal(err)
	}
	var solver, other Solver
	if r, err := solver.Solve(t.Context(), board.New(shape), Limits{}); err != nil || r.Winner != board.Black {
		t.Errorf("%v wins: %v", r.Winner, err)
	}
	table, err := new(Solver).Save(shape, nil)
	if err != nil || other.Load(shape, table) != nil {
		t.Errorf("an empty table is not saved and loaded: %v", err)
	}
	if _, err := solver.Save(nil, nil); err == nil || solver.Load(nil, table) == nil {
		t.Error("a nil shape was accepted")
	}
}
