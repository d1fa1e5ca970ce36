package analysis

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/brute"
	"hexane/record"
	"hexane/search"
)

var (
	options = search.Options{Threads: 1, Seed: 1, Memory: 16 << 20, Evaluator: search.Playouts}
	limits  = search.Limits{Playouts: 400}
)

func smallBoards() []board.Position {
	hex, _ := board.ParseShape("hex", "3")
	rectangle, _ := board.ParseShape("rectangle", "3x3")
	return []board.Position{board.New(hex), board.New(rectangle)}
}

func TestLosingMoveIsTheLastWinThrownAway(t *testing.T) {
	random, truth, found := rand.New(rand.NewPCG(1, 2)), brute.Solver{}, 0
	reviewer := NewReviewer(options, limits)
	for game := range 40 {
		pos, thrown := smallBoards()[game%2], map[board.Colour]int{}
		for pos.Winner() == board.None {
			legal := pos.Legal()
			next := pos.After(legal[random.IntN(len(legal))])
			if truth.Wins(pos) && truth.Wins(next) {
				thrown[pos.ToPlay()] = next.Moves()
			}
			pos = next
		}
		review, err := reviewer.Review(t.Context(), gameTo(t, pos), nil)
		if err != nil {
			t.Fatal(err)
		}
		got := 0
		if review.Losing != nil && review.LosingProven {
			got, found = review.Losing.Number, found+1
		}
		if want := thrown[pos.Winner().Opponent()]; got != want {
			t.Errorf("%s: the losing move is %d, not %d", review.Record.SGF(), want, got)
		}
		for _, m := range review.Moves {
			if blackWins := truth.Wins(m.After) == (m.After.ToPlay() == board.Black); blackWins != (m.BlackWinrate == 1) {
				t.Errorf("%s: Black has %v after move %d", review.Record.SGF(), m.BlackWinrate, m.Number)
			}
		}
	}
	if found < 10 {
		t.Errorf("only %d games had a losing move", found)
	}
}

func TestOpeningsAndNamedMovesAgreeWithBruteForce(t *testing.T) {
	truth := brute.Solver{}
	for _, empty := range smallBoards() {
		searches, named := 0, search.Limits{Playouts: 9000, Moves: empty.Legal()}
		openings, err := Openings(t.Context(), search.New(options), empty, limits, func(done, _ int) { searches = done })
		if err != nil || len(openings) != len(named.Moves) || searches > len(openings)/2+1 {
			t.Fatalf("%d openings from %d searches: %v", len(openings), searches, err)
		}
		result, err := Position(t.Context(), search.New(options), empty, named)
		if err != nil || len(result.Candidates) != len(named.Moves) {
			t.Fatalf("%+v: %v", result, err)
		}
		for _, c := range result.Candidates {
			wins := !truth.Wins(empty.After(c.Move))
			if opening := openings[c.Move]; wins != (c.Winrate > 0.5) || wins != (opening.Winrate > 0.5) {
				t.Errorf("%s: %+v and %+v, but winning is %v", empty.Shape(), c, opening, wins)
			}
		}
	}
}

func TestRefiningCorrectsOnlyTheMostEvenOpenings(t *testing.T) {
	shape, err := board.ParseShape("hex", "3")
	if err != nil {
		t.Fatal(err)
	}
	var openings []Opening
	for cell, guess := range []float64{0.52, 0.9, 0.2, 0.9, 0.45, 0.9, 0.2, 0.9, 0.52} {
		openings = append(openings, Opening{Cell: board.Move(cell), Winrate: guess})
	}
	if err := RefineNearestEven(t.Context(), search.New(options), board.New(shape), limits, openings, 2); err != nil {
		t.Fatal(err)
	}
	for cell, want := range []float64{0, 0.9, 0.2, 0.9, 1, 0.9, 0.2, 0.9, 0} {
		if got := openings[cell]; got.Winrate != want || got.Cell != board.Move(cell) {
			t.Errorf("cell %d: got %+v, want %v", cell, got, want)
		}
	}
}

func review(ctx context.Context, t *testing.T, size, moves string, progress func(done, total int)) *Review {
	game, err := record.Read(strings.NewReader(moves), record.Options{Size: size})
	if err != nil {
		t.Fatal(err)
	}
	r, err := NewReviewer(options, limits).Review(ctx, game, progress)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// On 3x3, b2 wins and a1 loses.
func TestSwapVerdictFollowsThePlayerAcrossASwap(t *testing.T) {
	for moves, want := range map[string]SwapVerdict{
		"b2 swap":       {Stone: 4, Swapped: true, Should: true, Winrate: 1},
		"b2 a1":         {Stone: 4, Should: true, Winrate: 1},
		"a1 swap-sides": {Swapped: true},
	} {
		if got := review(t.Context(), t, "3", moves, nil).Swap; got == nil || *got != want {
			t.Errorf("%s: got %+v, want %+v", moves, got, want)
		}
	}
	for _, moves := range []string{"a1 swap-sides b2 resign", "a1 swap-pieces b2 resign"} {
		if r := review(t.Context(), t, "3", moves, nil); r.Losing == nil || r.Losing.Number != 2 || !r.Resigned {
			t.Errorf("%s: the swap lost, not %+v", moves, r.Losing)
		}
	}
}

func TestStoppedReviewKeepsTheMovesDone(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r := review(ctx, t, "11", "a1 b2 c1 a2 c2", func(done, _ int) {
		if done >= 3 {
			stop()
		}
	})
	if r.Complete || len(r.Moves) != 3 || r.Losing != nil {
		t.Errorf("got %d moves, complete: %v", len(r.Moves), r.Complete)
	}
}
