package main

import (
	"context"
	"testing"
	"time"

	"hexane/board"
	"hexane/search"
	"hexane/solve"
)

// No timer fires here while a goroutine runs, and these calls have no other limit.
func TestDeadlinesHoldWithoutPreemption(t *testing.T) {
	const limit, slack = 100 * time.Millisecond, 2 * time.Second
	searching := func(options search.Options) func(context.Context, board.Position) error {
		return func(ctx context.Context, pos board.Position) error {
			_, err := search.New(options).Search(ctx, pos, search.Limits{Analyse: true})
			return err
		}
	}
	calls := map[string]func(context.Context, board.Position) error{
		"search":      searching(search.Options{Threads: 1}),
		"two workers": searching(search.Options{Threads: 2}),
		"solve": func(ctx context.Context, pos board.Position) error {
			_, err := solve.New(solve.Options{Threads: 1}).Solve(ctx, pos, solve.Limits{All: true})
			return err
		},
	}
	for _, game := range [][2]string{{"hex", "11"}, {"hex", "26"}, {"atoll", ""}, {"unlur", ""}} {
		shape, err := board.ParseShape(game[0], game[1])
		if err != nil {
			t.Fatal(err)
		}
		for name, call := range calls {
			began := time.Now()
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			err := call(ctx, board.New(shape))
			took := time.Since(began)
			cancel()
			t.Logf("%s, %s: %v", shape, name, took)
			if err != nil || took > limit+slack {
				t.Errorf("%s, %s: error %v after %v, with a limit of %v", shape, name, err, took, limit)
			}
		}
	}
}
