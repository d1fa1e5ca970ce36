package match

import (
	"math/rand/v2"
	"strings"
)

// fixture is a game to be played. It follows from the settings and the game's
// number alone, so every shard and every resumed run agrees on it.
type fixture struct {
	number int // from 1
	// pair is shared by the two games on one opening, and counts from 0.
	pair    int
	pairing int
	// seats holds the engine that begins as Black, then the other.
	seats   [2]int
	opening []string
}

// pairings lists who meets whom, the earlier engine first.
func (s *Settings) pairings() [][2]int {
	var all [][2]int
	for a := range s.Engines {
		for b := a + 1; b < len(s.Engines) && (a == 0 || !s.Gauntlet); b++ {
			all = append(all, [2]int{a, b})
		}
	}
	return all
}

// schedule lists every game. All pairings play one opening before any plays
// the next, so that a match cut short is still level.
func (s *Settings) schedule() []fixture {
	var all []fixture
	pairings := s.pairings()
	for round := 0; 2*round < s.Games; round++ {
		opening := strings.Fields(s.Openings[round%len(s.Openings)])
		for i, engines := range pairings {
			for leg := range min(2, s.Games-2*round) {
				all = append(all, fixture{
					number: len(all) + 1, pair: round*len(pairings) + i, pairing: i,
					seats: [2]int{engines[leg], engines[1-leg]}, opening: opening,
				})
			}
		}
	}
	return all
}

// engineSeed is positive and fits 31 bits, which any engine accepts.
func (s *Settings) engineSeed(f fixture, seat int) int {
	return int(rand.NewPCG(s.Seed, uint64(2*f.number+seat)).Uint64()>>34) + 1
}
