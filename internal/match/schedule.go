package match

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// fixture is a game to be played. It follows from the settings and the game's
// number alone, so every shard and every resumed run agrees on it.
type fixture struct {
	number int // from 1
	// pair is shared by the two games on one opening, and counts from 0.
	pair int
	// turn counts the games of its pairing from 0, so it is odd in a return game.
	turn int
	// seats holds the engine that begins as Black, then the other.
	seats [2]int
}

// extent is how large a match is, or once was.
type extent struct {
	Engines int `json:"engines"`
	Games   int `json:"games"`
}

func (s *Settings) extent() extent { return extent{len(s.Engines), s.Games} }

// rounds is how many openings each pairing plays.
func (s *Settings) rounds() int { return (s.Games + 1) / 2 }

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

func (f fixture) pairing() [2]int {
	return [2]int{min(f.seats[0], f.seats[1]), max(f.seats[0], f.seats[1])}
}

// schedule lists every game. All pairings play one opening before any plays
// the next, so that a match cut short is still level. The games that a match
// gains by growing come last, so that no game changes its number or its shard.
func (s *Settings) schedule() []fixture {
	var all []fixture
	pairings, pairs := s.pairings(), 0
	// latest holds each pairing's last game so far.
	latest := slices.Repeat([]fixture{{turn: -1}}, len(pairings))
	for _, size := range slices.Concat(s.GrownFrom, []extent{s.extent()}) {
		for end := 2; end < size.Games+2; end += 2 {
			for i, engines := range pairings {
				for f := &latest[i]; engines[1] < size.Engines && f.turn+1 < min(end, size.Games); {
					if f.turn++; f.turn%2 == 0 {
						f.pair, pairs = pairs, pairs+1
					}
					f.number, f.seats = len(all)+1, [2]int{engines[f.turn%2], engines[1-f.turn%2]}
					all = append(all, *f)
				}
			}
		}
	}
	return all
}

func (s *Settings) opening(f fixture) []string { return strings.Fields(s.openingOfRound(f.turn / 2)) }

func (s *Settings) openingOfRound(round int) string { return s.Openings[round%len(s.Openings)] }

// engineSeed is positive and fits 31 bits, which any engine accepts. It does
// not use the game's number, which depends on how the match has grown.
func (s *Settings) engineSeed(f fixture, seat int) int {
	engines := f.pairing()
	pairing := uint64(engines[0]*MostEngines + engines[1] - 1)
	return int(rand.NewPCG(s.Seed, pairing<<32|uint64(2*(f.turn+1)+seat)).Uint64()>>34) + 1
}
