package dfpn

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/testutil/brute"
	"hexane/internal/testutil/slow"
)

var positions = flag.Int("positions", 1500, "random positions to check against brute force")

// check holds a solver's answers on one position to brute force.
func check(t *testing.T, solver *Solver, reference brute.Solver, pos board.Position) {
	t.Helper()
	winner, winning := reference.Winner(pos), reference.Winning(pos)
	one := solver.Solve(t.Context(), pos, Limits{})
	all := solver.SolveAll(t.Context(), pos, Limits{})
	if !slices.Equal(all.Winning, winning) || len(all.Winning)+len(all.Losing) != len(pos.Legal()) {
		t.Fatalf("%v to play\n%v\nwinning %v, losing %v; want winning %v", pos.ToPlay(), pos, all.Winning, all.Losing, winning)
	}
	for _, result := range []Result{one, all} {
		if result.Winner != winner || len(result.PV) == 0 || result.PV[0] != result.Move {
			t.Fatalf("%v to play\n%v\ngot %+v, want winner %v", pos.ToPlay(), pos, result, winner)
		}
		line, wins := pos, winner == pos.ToPlay()
		for _, m := range result.PV {
			if line, wins = line.After(m), !wins; reference.Wins(line) != wins {
				t.Fatalf("%v to play\n%v\nthe line %v throws the win away", pos.ToPlay(), pos, result.PV)
			}
		}
	}
}

// checkKnowledge holds each effort's pruning and fill-in to brute force.
func checkKnowledge(t *testing.T, analyser *knowledge.Analyser, reference brute.Solver, pos board.Position) {
	t.Helper()
	winner, winning := reference.Winner(pos), reference.Winning(pos)
	for effort := knowledge.Local; effort <= knowledge.Full; effort++ {
		r := analyser.Analyse(knowledge.Stones(nil, pos), pos.ToPlay(), effort)
		filled := pos
		for cell, c := range r.Filled {
			if pos.At(board.Move(cell)) != c {
				_ = filled.Set(board.Move(cell), c)
			}
		}
		keepsWin := slices.ContainsFunc(r.Moves, func(m board.Move) bool { return slices.Contains(winning, m) })
		occupied := slices.ContainsFunc(r.Moves, func(m board.Move) bool { return pos.At(m) != board.None })
		if r.Winner == winner.Opponent() || len(r.Moves) == 0 || occupied || keepsWin != (len(winning) > 0) ||
			reference.Winner(filled) != winner {
			t.Fatalf("effort %d, %v to play\n%v\ngot %+v, want winning %v", effort, pos.ToPlay(), pos, r, winning)
		}
	}
}

func TestHexAgreesWithBruteForce(t *testing.T) {
	random, checked := rand.New(rand.NewPCG(1, 1)), 0
	defer func() { t.Logf("%d positions", checked) }()
	shapes := brute.HexShapes(42)
	for i, shape := range shapes {
		solver := New(Options{Threads: 1 + i%2, Memory: 1 << 20})
		analyser := knowledge.New(shape)
		for range (*positions + len(shapes) - 1) / len(shapes) {
			pos, reference := brute.Random(random, shape, 3+random.IntN(7)), brute.Solver{}
			for len(pos.Legal()) > 10 { // a thin board can have many cells that end the game
				pos = pos.After(pos.Legal()[0])
			}
			if pos.Winner() == board.None {
				check(t, solver, reference, pos)
				checkKnowledge(t, analyser, reference, pos)
				checked++
			}
		}
	}
}

func TestOtherGamesAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i, game := range [][2]string{{"atoll", "11"}, {"atoll", "15"}, {"unlur", "4"}, {"unlur", "5"}} {
		shape := mustShape(t, game[0], game[1])
		solver := New(Options{Threads: 1 + i%2, Memory: 1 << 20})
		for range *positions / 40 {
			check(t, solver, brute.Solver{}, brute.Random(random, shape, 3+random.IntN(7)))
		}
	}
}

func mustShape(t testing.TB, game, size string) *board.Shape {
	t.Helper()
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

// Once connections have decided a game, a small budget a move must win it against
// stubborn and random defence alike, on boards too large for brute force.
func TestADecidedGameIsConverted(t *testing.T) {
	slow.OnOneThread(t)
	const budget = 100
	random := rand.New(rand.NewPCG(4, 4))
	for _, name := range [][2]string{{"hex", "7"}, {"hex", "9x8"}, {"hex", "11"}, {"rectangle", "8x9"}} {
		shape := mustShape(t, name[0], name[1])
		analyser, solver := knowledge.New(shape), New(Options{Threads: 1})
		analyse := func(pos board.Position) *knowledge.Result {
			return analyser.Analyse(knowledge.Stones(nil, pos), pos.ToPlay(), knowledge.Quick)
		}
		for game := range *positions / 100 {
			pos := board.New(shape)
			known := analyse(pos)
			for ; known.Winner == board.None; known = analyse(pos) {
				pos = pos.After(known.Moves[random.IntN(len(known.Moves))])
			}
			winner := known.Winner
			for pos.Winner() == board.None {
				moves := pos.Legal()
				if pos.ToPlay() == winner {
					r := solver.Solve(t.Context(), pos, Limits{Nodes: budget})
					if moves = r.Winning; r.Winner != winner {
						t.Fatalf("%v has lost sight of the win\n%v", winner, pos)
					}
				} else if game%4 > 0 {
					moves = analyse(pos).Moves
				}
				pos = pos.After(moves[random.IntN(len(moves))])
			}
			if pos.Winner() != winner {
				t.Fatalf("%v was said to win\n%v", winner, pos)
			}
		}
	}
}

// Brute force stops at about ten empty cells, where connections are short. The
// search by rules alone, itself held to brute force on other games, goes further.
func TestHexAgreesWithTheSearchByRules(t *testing.T) {
	slow.OnOneThread(t)
	random := rand.New(rand.NewPCG(5, 5))
	for _, name := range [][2]string{{"hex", "5"}, {"hex", "6"}, {"hex", "7x6"}, {"hex", "8"}, {"rectangle", "5x7"}} {
		shape := mustShape(t, name[0], name[1])
		solver, plain := New(Options{Threads: 1}), byRules()
		for left := *positions / 250; left > 0; {
			pos := brute.Random(random, shape, 14+random.IntN(6))
			got := solver.SolveAll(t.Context(), pos, Limits{})
			if len(got.Winning) == 0 || len(got.Losing) == 0 {
				continue // a close position tests more
			}
			if want := plain.SolveAll(t.Context(), pos, Limits{}); !slices.Equal(got.Winning, want.Winning) {
				t.Fatalf("%v to play\n%v\nwinning %v, want %v", pos.ToPlay(), pos, got.Winning, want.Winning)
			}
			left--
		}
	}
}

// byRules returns a solver that has no knowledge of Hex.
func byRules() *Solver { return New(Options{Threads: 1, Judge: board.Position.Winner}) }

// A proof that leaves out a cell it needs seldom changes a result, so proofs are
// checked for themselves.
func TestProofsHoldWhenTheLoserHasEveryOtherCell(t *testing.T) {
	slow.OnOneThread(t)
	random := rand.New(rand.NewPCG(6, 6))
	for _, name := range [][2]string{{"hex", "4"}, {"hex", "5"}, {"hex", "6x5"}, {"rectangle", "5x5"}} {
		shape := mustShape(t, name[0], name[1])
		solver, plain := New(Options{Threads: 1}), byRules()
		for range *positions / 4 {
			pos := brute.Random(random, shape, 9+random.IntN(8))
			r := solver.Solve(t.Context(), pos, Limits{})
			winner := r.Winner
			cramped := brute.Concede(pos, winner.Opponent(), r.Proof.Has)
			if winner == pos.ToPlay() && r.Proof.Has(r.Move) {
				cramped = cramped.After(r.Move)
			}
			if plain.Solve(t.Context(), cramped, Limits{}).Winner != winner {
				t.Fatalf("%v to play\n%v\n%v's proof fails\n%v", pos.ToPlay(), pos, winner, cramped)
			}
		}
	}
}
