package match

import (
	"fmt"
	"iter"

	"hexane/internal/match/stats"
	"hexane/internal/support/plaintext"
	"hexane/internal/support/shard"
)

// Tally holds the finished games of a match. What it reports depends only on
// which games it holds, never on the order in which they came.
type Tally struct {
	settings *Settings
	shard    shard.Shard
	schedule []fixture
	// games has a place for each fixture, nil until it is played.
	games           []*Game
	played, planned int
	// pairs has a place for each pair of the schedule, and its games once played.
	pairs []pair
	// scores counts the finished pairs of each pairing, for its first engine.
	scores map[[2]int]stats.Pairs
	// The sequential test takes pairs in the order of the schedule: in the
	// order of finishing, short games would get more than their share.
	tested  stats.Pairs
	llr     float64
	verdict stats.Verdict
}

// pair is the two games of a pairing on one opening. The pairing's first engine
// begins the first of them.
type pair struct {
	engines [2]int
	games   [2]*Game
}

func (p pair) finished() bool { return p.games[0] != nil && p.games[1] != nil }

// wins counts those of the first engine.
func (p pair) wins() int { return 1 - p.games[0].Winner + p.games[1].Winner }

func (p pair) faulted() bool { return p.games[0].Ending.isFault() || p.games[1].Ending.isFault() }

func (p pair) splitByColour() bool { return p.wins() == 1 && p.games[0].Colour == p.games[1].Colour }

func newTally(settings *Settings, part shard.Shard) *Tally {
	t := &Tally{settings: settings, shard: part, schedule: settings.schedule(), verdict: stats.Inconclusive}
	t.games = make([]*Game, len(t.schedule))
	t.pairs = make([]pair, len(settings.pairings())*settings.rounds())
	t.scores = map[[2]int]stats.Pairs{}
	t.planned = len(t.unplayed())
	return t
}

// Count returns the games played, and the most that will be.
func (t *Tally) Count() (played, planned int) { return t.played, t.planned }

// Finished reports whether no game is left to play.
func (t *Tally) Finished() bool { return t.played == t.planned || t.verdict != stats.Inconclusive }

func (t *Tally) unplayed() []fixture {
	var left []fixture
	for i, f := range t.schedule {
		if t.games[i] == nil && t.shard.Has(f.pair) && t.verdict == stats.Inconclusive {
			left = append(left, f)
		}
	}
	return left
}

// finished yields the games that have been played, by number.
func (t *Tally) finished() iter.Seq[*Game] {
	return func(yield func(*Game) bool) {
		for _, game := range t.games {
			if game != nil && !yield(game) {
				return
			}
		}
	}
}

func (t *Tally) add(game Game) {
	f := t.schedule[game.Number-1]
	p := &t.pairs[f.pair]
	t.games[game.Number-1], p.games[f.turn%2], p.engines = &game, &game, f.pairing()
	t.played++
	if p.finished() {
		score := t.scores[p.engines]
		score[p.wins()]++
		t.scores[p.engines] = score
	}
	// A shard sees only part of the evidence, and leaves the test to the merge.
	for test := t.settings.SPRT; test != nil && t.shard.Whole() && t.verdict == stats.Inconclusive; {
		next := t.tested.Count()
		if next == len(t.pairs) || !t.pairs[next].finished() {
			break
		}
		t.tested[t.pairs[next].wins()]++
		t.llr, t.verdict = test.Judge(t.tested)
	}
}

// Summary is the first engine's standing, short enough for a progress line.
func (t *Tally) Summary() string {
	var p stats.Pairs
	for other := range t.settings.Engines {
		p = plus(p, t.scores[[2]int{0, other}])
	}
	line := fmt.Sprintf("%d-%d", p[1]+2*p[2], p[1]+2*p[0])
	if p.Count() > 0 {
		line += " Elo " + strengthOf(p).eloText()
	}
	if t.tested.Count() > 0 {
		line += fmt.Sprintf(" LLR %.2f", t.llr)
	}
	return line + " for " + t.settings.Engines[0].Name
}

func plus(a, b stats.Pairs) stats.Pairs { return stats.Pairs{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

func (g *Game) faultLine() string {
	return plaintext.Line(fmt.Sprintf("game %d: %s loses (%s): %s", g.Number, g.Seats[1-g.Winner].Name, g.Ending, g.Detail))
}
