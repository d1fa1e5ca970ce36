package player

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/analysis/collection"
	"hexane/internal/testutil/brute"
	"hexane/record"
	"hexane/search"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gamesIn(t *testing.T, text string) []*collection.Game {
	var c collection.Collection
	if err := c.Add(t.Context(), "games", record.Games(strings.NewReader(text), record.Options{})); err != nil || c.Faulty > 0 {
		t.Fatal(err, c.Faults)
	}
	return c.Games
}

func reviewOf(t *testing.T, g *collection.Game) *analysis.Review {
	options := search.Options{Threads: 1, Seed: 1, Memory: 16 << 20, Evaluator: search.Playouts}
	return must(analysis.NewReviewer(options, search.Limits{Playouts: 2000}).Review(t.Context(), g.Record(), nil))
}

// randomGames are on 3x3, where brute force knows every thrown win. Some swap sides.
func randomGames(t *testing.T) []*collection.Game {
	random, text := rand.New(rand.NewPCG(1, 2)), ""
	for i := range 12 {
		pos := board.New(must(board.ParseShape("hex", "3")))
		for pos.Winner() == board.None {
			if legal := pos.Legal(); i%3 == 0 && pos.CanSwap() {
				pos = pos.After([]board.Move{board.SwapSides, board.SwapPieces}[i%2])
			} else {
				pos = pos.After(legal[random.IntN(len(legal))])
			}
		}
		r := must(record.FromPosition(pos))
		r.SetPlayers([]string{"Ada", "Bo"}[i%2], []string{"Bo", "Ada"}[i%2])
		text += r.SGF()
	}
	return gamesIn(t, text)
}

func TestThrownWinsAreThoseOfBruteForce(t *testing.T) {
	var games []Game
	var want, puzzles, thrown []string
	solver := brute.Solver{}
	for i, g := range randomGames(t) {
		games = append(games, Game{g, reviewOf(t, g)})
		steps, _, _ := g.Record().Replay()
		for _, step := range steps[2:] { // past the swap rule
			mover := step.Node.Colour
			if g.Player(mover) == "Ada" && solver.Winner(step.Before) == mover && solver.Winner(step.After) != mover {
				want = append(want, fmt.Sprint(i, step.After.Moves()))
			}
		}
		for _, p := range must(Puzzles(t.Context(), g, "ada")) {
			if solver.Winner(p.Before.After(p.Answer)) != p.Node.Colour {
				t.Errorf("game %d: the answer does not win", i)
			}
			if p.After.Moves() > 2 {
				puzzles = append(puzzles, fmt.Sprint(i, p.After.Moves()))
			}
		}
	}
	for _, m := range Summarise("ada", games).Thrown {
		if m.Number > 2 {
			thrown = append(thrown, fmt.Sprint(m.Game, m.Number))
		}
	}
	if len(want) < 3 || !slices.Equal(thrown, want) || !slices.Equal(puzzles, want) {
		t.Errorf("thrown %q and puzzles %q, want %q", thrown, puzzles, want)
	}
}

func TestSummaryCountsOnlyThePlayersMoves(t *testing.T) {
	// Ada opens c3, which is a1 turned, and ends as White.
	g := gamesIn(t, "(;GM[11]SZ[3]PB[Bo]PW[Ada];B[c3];W[swap-sides];W[a1];B[b2];W[a2];B[resign])")[0]
	steps, _, _ := g.Record().Replay()
	review := &analysis.Review{}
	for i, loss := range []float64{0.01, 0.5, 0.25, 0.5, 0.125, 0} {
		review.Moves = append(review.Moves, analysis.Move{Step: steps[i], Number: i + 1, Loss: loss, Reason: &analysis.Reason{Kind: analysis.DeadCell}})
	}
	s := Summarise("ADA", []Game{{g, review}, {g, nil}})
	got := fmt.Sprintln(s.Name, s.Reviewed, s.Colours, s.Openings, s.Phases, len(s.Faults), s.Faults[0].Count, s.Faults[0].Games, s.Worst[0].Number)
	if want := "Ada 1 [{white {2 2 0}}] [{{hex 3 0 true true} {2 2 0}}] [{1 0 0.01} {1 1 0.25} {1 1 0.125}] 1 2 1 3\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestARefutedMoveIsToldByWhereItLies(t *testing.T) {
	for moves, want := range map[string]analysis.ReasonKind{
		"d4 j10 l8": WrongCell, "d4 j10 e5": LeftTheFight, "d4 e5 j10": NeedlessReply, "d4 j10 j3": WrongArea, "d4 e5 swap-sides": analysis.Refuted,
	} {
		shape, names := must(board.ParseShape("hex", "13")), strings.Fields(moves)
		last, played, best := must(shape.ParseMove(names[0])), must(shape.ParseMove(names[1])), must(shape.ParseMove(names[2]))
		step := record.Step{Node: &record.Node{Move: played}, Before: board.New(shape).After(last)}
		if got := kindOf(analysis.Move{Step: step, Line: []board.Move{best}}); got != want {
			t.Errorf("%s: got %s, want %s", moves, got, want)
		}
	}
}

func TestAStoredReviewComesBackWhole(t *testing.T) {
	store := must(OpenStore(t.TempDir(), Settings{Playouts: 1}))
	for _, g := range randomGames(t) {
		review := reviewOf(t, g)
		if err := store.Put(review); err != nil {
			t.Fatal(err)
		}
		again := must(store.Get(review.Record))
		for i := range review.Moves { // an empty line is as good as none
			if len(review.Moves[i].Line) == 0 {
				review.Moves[i].Line = nil
			}
		}
		if !reflect.DeepEqual(again, review) {
			t.Errorf("%+v\ncame back as\n%+v", review, again)
		}
	}
}

func TestSettingsTellNetworksAndBudgetsApart(t *testing.T) {
	network := must(search.LoadNetwork("../../nn/testdata/v3.net"))
	seen := map[Settings]bool{}
	for range 2 {
		for _, options := range []search.Options{{Threads: 1}, {Threads: 1, Network: network}, {Threads: 1, Evaluator: search.Playouts}} {
			for _, limits := range []search.Limits{{Playouts: 1}, {Playouts: 2}, {Playouts: 1, Swap: true}, {MoveTime: 1}} {
				seen[must(SettingsOf(options, limits))] = true
			}
		}
	}
	if len(seen) != 12 {
		t.Errorf("%d settings, want 12", len(seen))
	}
}

const sampleGame = "(;GM[11]SZ[4];B[a1];W[swap-pieces];B[d4];W[b3];B[a4];W[d1];B[b2];W[a2];B[resign])"

func TestVersion1Opens(t *testing.T) {
	folder, game := t.TempDir(), gamesIn(t, sampleGame)[0].Record()
	if err := os.CopyFS(folder, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	store := must(OpenStore(folder, Settings{Evaluator: "playouts", Playouts: 2000}))
	review := must(store.Get(game))
	if got, want := fmt.Sprintln(len(review.Moves), review.Winner, review.Losing.Number, review.Losing.Reason.Kind, *review.Swap), "9 white 3 outside-must-play {0 true false 0 false}\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	_, path := store.place(game)
	text := string(must(os.ReadFile(path)))
	for changed, damaged := range map[string]bool{
		text[:len(text)/2]: true,
		strings.Replace(text, `"pv":["`, `"pv":["z`, 1):        true,
		strings.Replace(text, `"version":1`, `"version":2`, 1): false,
	} {
		if err := os.WriteFile(path, []byte(changed), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := store.Get(game); err == nil || errors.Is(err, ErrDamaged) != damaged {
			t.Errorf("got %v for %s", err, changed)
		}
	}
}
