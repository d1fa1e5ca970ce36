// Package collection holds many games, and finds what was played in them from a
// position or in a corner.
package collection

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"hexane/board"
	"hexane/internal/support/deadline"
	"hexane/internal/support/plaintext"
	"hexane/record"
)

// The limits on a collection. Whoever opens its files holds them to MostBytes.
const (
	MostGames = 500_000
	MostBytes = 256 << 20
)

// mostFaults is how many faulty games have their cause kept.
const mostFaults = 5

// Collection is the games of some files. The zero value is empty.
type Collection struct {
	// Limit, if not 0, replaces MostGames.
	Limit int
	Games []*Game
	// Faulty games could not be read, and Faults has the first few causes.
	Faulty int
	Faults []string
	// Warnings are the reader's first few about games that were kept.
	Warnings []string
	// Repeated games were in an earlier file, and SizeAssumed ones are lists that name no board.
	Repeated, SizeAssumed int

	earlier map[identity]bool
}

// identity is what two downloads of one game have in common.
type identity struct {
	shape *board.Shape
	hash  uint64
}

var seed = maphash.MakeSeed()

// identity is not known for a bare list of moves, which two games may share.
func (g *Game) identity() (id identity, known bool) {
	var h maphash.Hash
	h.SetSeed(seed)
	header := [...]string{g.Black, g.White, g.Name, g.Event, g.Date}
	maphash.WriteComparable(&h, header)
	for _, s := range g.steps {
		maphash.WriteComparable(&h, s)
	}
	return identity{g.Shape, h.Sum64()}, header != [len(header)]string{}
}

// Add reads one file's games. It leaves out those that are faulty or were in an
// earlier file, and fails only past the limit or when ctx ends.
func (c *Collection) Add(ctx context.Context, source string, games iter.Seq2[*record.Game, error]) error {
	var fresh []identity
	number, limit := 0, cmp.Or(c.Limit, MostGames)
	for r, err := range games {
		if number++; len(c.Games)+c.Faulty+c.Repeated >= limit {
			return fmt.Errorf("there are more games than the limit of %s", humanize.Comma(int64(limit)))
		}
		if deadline.Passed(ctx) {
			return context.Canceled
		}
		var g *Game
		if err == nil {
			g, err = newGame(r)
		}
		if err != nil {
			if c.Faulty++; c.Faulty <= mostFaults {
				c.Faults = append(c.Faults, place(source, number)+": "+plaintext.Line(err.Error()))
			}
			continue
		}
		if id, known := g.identity(); c.earlier[id] {
			c.Repeated++
			continue
		} else if known {
			fresh = append(fresh, id)
		}
		for _, warning := range r.Warnings() {
			if len(c.Warnings) < mostFaults {
				c.Warnings = append(c.Warnings, place(source, number)+": warning: "+warning)
			}
		}
		if r.SizeAssumed {
			c.SizeAssumed++
		}
		g.Source, g.Number = source, number
		c.Games = append(c.Games, g)
	}
	if c.earlier == nil {
		c.earlier = map[identity]bool{}
	}
	for _, id := range fresh {
		c.earlier[id] = true
	}
	return nil
}

// Place names a game by its file, if that has a name, and its number there.
func (g *Game) Place() string { return place(g.Source, g.Number) }

func place(source string, number int) string {
	return strings.TrimPrefix(fmt.Sprintf("%s, game %d", source, number), ", ")
}

// foldName is the same for names that differ only in case, spacing or the encoding of accents.
func foldName(name string) string {
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(strings.Join(strings.Fields(name), " "))))
}

// Player is a name, as it is first spelt.
type Player struct {
	Name  string `json:"name"`
	Games int    `json:"games"`
}

// Players returns everyone who has a name, those with the most games first.
func Players(games []*Game) []Player {
	var players []Player
	places := map[string]int{}
	for _, g := range games {
		for i, name := range []string{g.Black, g.White} {
			key := foldName(name)
			if key == "" || i == 1 && key == foldName(g.Black) {
				continue
			}
			if _, ok := places[key]; !ok {
				places[key], players = len(players), append(players, Player{Name: name})
			}
			players[places[key]].Games++
		}
	}
	slices.SortStableFunc(players, func(a, b Player) int { return b.Games - a.Games })
	return players
}

// Of returns one player's games. If there are none, the error lists the names that there are.
func Of(games []*Game, player string) ([]*Game, error) {
	own := slices.DeleteFunc(slices.Clone(games), func(g *Game) bool { return g.ColourOf(player) == board.None })
	if len(own) > 0 {
		return own, nil
	}
	const mostNames, longestName = 30, 40
	players := Players(games)
	if len(players) == 0 {
		return nil, fmt.Errorf(`no game has a player "%s": the games name no players`, plaintext.Short(player, longestName))
	}
	// In a long list, the name that was meant must not be cut off.
	unlike := func(p Player) int { return -min(1, strings.Count(bareName(p.Name), bareName(player))) }
	slices.SortStableFunc(players, func(a, b Player) int { return unlike(a) - unlike(b) })
	var names []string
	for _, p := range players[:min(len(players), mostNames)] {
		names = append(names, fmt.Sprintf("%s (%d)", plaintext.Short(p.Name, longestName), p.Games))
	}
	if len(players) > mostNames {
		names = append(names, fmt.Sprintf("and %d more", len(players)-mostNames))
	}
	return nil, fmt.Errorf(`no game has a player "%s": the names are %s`, plaintext.Short(player, longestName), strings.Join(names, ", "))
}

// bareName also drops accents and all but letters and digits.
func bareName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, norm.NFD.String(foldName(name)))
}

// Boards returns the boards that the games start on, the commonest first.
func Boards(games []*Game) []*board.Shape {
	counts := map[*board.Shape]int{}
	for _, g := range games {
		counts[g.Shape]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b *board.Shape) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a.String(), b.String()))
	})
}

// fewGames is the number of results below which a score says little.
const fewGames = 10

// Score counts games for one player. Games that have no result are neither wins nor losses.
type Score struct{ Games, Wins, Losses int }

// Add counts a game for the player who ended it in a colour.
func (s *Score) Add(g *Game, player board.Colour) {
	s.Games++
	switch g.Winner {
	case player:
		s.Wins++
	case player.Opponent():
		s.Losses++
	}
}

// Share is the part of the decided games that were won, if there are any.
func (s Score) Share() (share float64, ok bool) {
	return float64(s.Wins) / float64(max(1, s.Wins+s.Losses)), s.Wins+s.Losses > 0
}

// Unsure reports whether the score comes from a handful of games.
func (s Score) Unsure() bool { return s.Wins+s.Losses < fewGames }
