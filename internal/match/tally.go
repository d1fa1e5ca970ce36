package match

import (
	"fmt"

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
	// pairs counts the finished pairs of each pairing, for its first engine.
	pairs []stats.Pairs
	// The sequential test takes pairs in the order of the schedule: in the
	// order of finishing, short games would get more than their share.
	tested  stats.Pairs
	llr     float64
	verdict stats.Verdict
}

func newTally(settings *Settings, part shard.Shard) *Tally {
	t := &Tally{settings: settings, shard: part, schedule: settings.schedule(), verdict: stats.Inconclusive}
	t.games = make([]*Game, len(t.schedule))
	t.pairs = make([]stats.Pairs, len(settings.pairings()))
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

func (t *Tally) add(game Game) {
	i := game.Number - 1
	t.games[i] = &game
	t.played++
	for _, first := range []int{i - 1, i} {
		if wins, _, ok := t.pairAt(first); ok {
			t.pairs[t.schedule[first].pairing][wins]++
		}
	}
	// A shard sees only part of the evidence, and leaves the test to the merge.
	for test := t.settings.SPRT; test != nil && t.shard.Whole() && t.verdict == stats.Inconclusive; {
		wins, _, ok := t.pairAt(2 * t.tested.Count())
		if !ok {
			break
		}
		t.tested[wins]++
		t.llr, t.verdict = test.Judge(t.tested)
	}
}

// pairAt reports whether a finished pair starts at an index of the schedule,
// how many games its pairing's first engine won, and whether it has a fault.
func (t *Tally) pairAt(i int) (wins int, faulted, ok bool) {
	if i < 0 || i+1 >= len(t.games) || t.schedule[i].pair != t.schedule[i+1].pair ||
		t.games[i] == nil || t.games[i+1] == nil {
		return 0, false, false
	}
	first, second := t.games[i], t.games[i+1]
	return 1 - first.Winner + second.Winner, first.Ending.isFault() || second.Ending.isFault(), true
}

// Summary is the first engine's standing, short enough for a progress line.
func (t *Tally) Summary() string {
	var p stats.Pairs
	for i, engines := range t.settings.pairings() {
		if engines[0] == 0 {
			p = plus(p, t.pairs[i])
		}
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
