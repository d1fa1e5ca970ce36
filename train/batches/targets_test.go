package main

import (
	"math"
	"testing"

	"hexane/board"
	"hexane/internal/selfplay"
)

func TestWinrateFadesFromTheSearchToTheResult(t *testing.T) {
	// Both sides think that they are even, and after three turns Black has won.
	even := selfplay.Turn{Winrate: selfplay.One / 2}
	game := &selfplay.Game{Winner: board.Black, Turns: []selfplay.Turn{even, even, even}}
	for _, c := range []struct {
		turn          int
		horizon, want float64
	}{{2, 1, 0.75}, {1, 1, 0.375}, {0, 1, 0.5625}, {0, 1e9, 1}, {1, 1e9, 0}, {2, 0, 0.5}} {
		if got := (position{game, c.turn}).winrate(c.horizon); math.Abs(float64(got)-c.want) > 1e-4 {
			t.Errorf("turn %d, horizon %g: got %g, want %g", c.turn, c.horizon, got, c.want)
		}
	}
}

func TestCorrectedWinratesMatchTheResults(t *testing.T) {
	shape, err := board.ParseShape("hex", "11")
	if err != nil {
		t.Fatal(err)
	}
	// Black is given 60% after an opening move, and wins seven games in ten.
	games := make([]selfplay.Game, 10)
	for i := range games {
		games[i] = selfplay.Game{Shape: shape, Winner: board.Black, Turns: []selfplay.Turn{{}, {Winrate: selfplay.Fraction(0.4)}}}
		if i >= 7 {
			games[i].Winner = board.White
		}
	}
	correct(games)
	if turns := games[0].Turns; turns[0].Judged() || math.Abs(float64(turns[1].Winrate)/selfplay.One-0.3) > 1e-3 {
		t.Errorf("got %v, want no win rate and then 30%%", turns)
	}
}

func TestEachBoardWithEnoughGamesHasItsOwnCorrection(t *testing.T) {
	// Black is given 60% everywhere, and wins so many games in a hundred: 61 on all boards together.
	boards := []struct {
		size        string
		games, wins int
		want        float64
	}{{"9", 1000, 70, 0.7}, {"19", 1000, 56, 0.56}, {"13", 100, 21, 0.61}}
	var games []selfplay.Game
	var firsts []int
	for _, b := range boards {
		shape, err := board.ParseShape("hex", b.size)
		if err != nil {
			t.Fatal(err)
		}
		firsts = append(firsts, len(games))
		for i := range b.games {
			game := selfplay.Game{Shape: shape, Winner: board.Black, Turns: []selfplay.Turn{{}, {Winrate: selfplay.Fraction(0.4)}}}
			if i%100 >= b.wins {
				game.Winner = board.White
			}
			games = append(games, game)
		}
	}
	correct(games)
	for i, b := range boards {
		if got := 1 - float64(games[firsts[i]].Turns[1].Winrate)/selfplay.One; math.Abs(got-b.want) > 1e-3 {
			t.Errorf("size %s: Black has %.3f, want %g", b.size, got, b.want)
		}
	}
}
