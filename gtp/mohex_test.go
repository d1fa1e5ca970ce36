package gtp

import (
	"testing"

	"hexane/search"
)

func TestMoHexsPlayoutsStandForALevel(t *testing.T) {
	for playouts, want := range map[int]search.Level{
		1: 9, 12: 9, 500: 9, 2000: 10, 8000: 11, 2_000_000: 15, 99_999_999: search.Max, 0: search.Max,
	} {
		if got := levelLikeMoHex(playouts); got != want {
			t.Errorf("%d playouts stand for level %v, want %v", playouts, got, want)
		}
	}
}

func TestTheWeakerOfTheLevelAndMoHexsPlayoutsPlays(t *testing.T) {
	game := func(level search.Level, commands ...string) string {
		options := quick
		options.Search.Level = level
		c := connect(t, options)
		c.ok(append(commands, "boardsize 7")...)
		for range 6 {
			c.ok("genmove b", "genmove w")
		}
		return c.ok("printsgf")
	}
	const weakest, lifted = "param_mohex max_games 12", "param_mohex max_games 99999999"
	for name, games := range map[string][2]string{
		"the playouts":  {game(search.Max, weakest), game(9)},
		"the option":    {game(search.Easy, weakest), game(1)},
		"a later level": {game(search.Max, weakest, "hexane-param level 13"), game(9)},
		"lifted":        {game(11, weakest, lifted), game(11)},
	} {
		if games[0] != games[1] {
			t.Errorf("%s: played %s, want %s", name, games[0], games[1])
		}
	}
	if game(9) == game(11) {
		t.Error("the games do not tell levels apart")
	}
}
