package match

import (
	"math"
	"strings"

	"hexane/board"
	"hexane/internal/match/stats"
)

// Report is the result of a match, as --json prints it.
type Report struct {
	Game string `json:"game"`
	Size string `json:"size"`
	Swap bool   `json:"swap"`
	// Games counts those finished, of the Planned that this shard has.
	Games     int `json:"games"`
	Planned   int `json:"planned"`
	BlackWins int `json:"black_wins"`
	WhiteWins int `json:"white_wins"`
	// SplitByColour counts those of the FinishedPairs in which each engine won
	// with the same colour. They say nothing about which is stronger.
	FinishedPairs int `json:"finished_pairs"`
	SplitByColour int `json:"split_by_colour"`
	// Identical lists the games that repeat an earlier one of their pairing.
	Identical []int           `json:"identical"`
	Engines   []EngineReport  `json:"engines"`
	Pairings  []PairingReport `json:"pairings"`
	SPRT      *SPRTReport     `json:"sprt"`
	// Ratings is nil for a match of two engines.
	Ratings *Ratings `json:"ratings"`
}

// Strength is what finished pairs say about an engine against its opponents.
type Strength struct {
	Pairs   stats.Pairs `json:"pairs"`
	Score   float64     `json:"score"`
	Elo     float64     `json:"elo"`
	EloLow  float64     `json:"elo_low"`
	EloHigh float64     `json:"elo_high"`
	LOS     float64     `json:"los"`
}

// Record counts games.
type Record struct {
	Games int `json:"games"`
	Wins  int `json:"wins"`
}

// EngineReport is one engine's result against all its opponents together.
type EngineReport struct {
	Name string `json:"name"`
	Record
	Strength
	// WithoutFaults leaves out each pair in which either engine had a fault.
	WithoutFaults     Strength       `json:"without_faults"`
	AsBlack           Record         `json:"as_black"`
	AsWhite           Record         `json:"as_white"`
	Moves             int            `json:"moves"`
	SecondsPerMove    float64        `json:"seconds_per_move"`
	SecondsPerGame    float64        `json:"seconds_per_game"`
	CPUSecondsPerMove *float64       `json:"cpu_seconds_per_move"`
	Faults            int            `json:"faults"`
	FaultKinds        map[Ending]int `json:"fault_kinds"`

	seconds, cpuSeconds float64
}

// PairingReport is one engine's result against one other.
type PairingReport struct {
	Name     string `json:"name"`
	Opponent string `json:"opponent"`
	Strength
}

// SPRTReport is the state of the sequential test for the first engine.
type SPRTReport struct {
	stats.SPRT
	Pairs   int           `json:"pairs"`
	LLR     float64       `json:"llr"`
	Lower   float64       `json:"lower"`
	Upper   float64       `json:"upper"`
	Verdict stats.Verdict `json:"verdict"`
}

// round drops digits that mean nothing, and the sign of a zero.
func round(x float64, digits int) float64 {
	return math.Round(x*math.Pow10(digits))/math.Pow10(digits) + 0
}

func strengthOf(p stats.Pairs) Strength {
	low, high := p.Interval()
	return Strength{p, round(p.Score(), 4), round(p.Elo(), 1), round(low, 1), round(high, 1), round(p.LOS(), 4)}
}

// Report works out the statistics.
func (t *Tally) Report() Report {
	s := t.settings
	r := Report{Game: s.Game, Size: s.Size, Swap: s.Swap, Games: t.played, Planned: t.planned, Identical: []int{}}
	for _, e := range s.Engines {
		r.Engines = append(r.Engines, EngineReport{Name: e.Name, FaultKinds: map[Ending]int{}})
	}
	type course struct {
		pairing [2]int
		moves   string
	}
	seen := map[course]bool{}
	for game := range t.finished() {
		f := t.schedule[game.Number-1]
		r.addGame(f, game)
		c := course{f.pairing(), strings.Join(game.Moves, " ")}
		if seen[c] && !game.Ending.isFault() {
			r.Identical = append(r.Identical, game.Number)
		}
		seen[c] = true
	}
	for _, p := range t.pairs {
		if p.finished() {
			r.addPair(p)
		}
	}
	for i := range r.Engines {
		r.Engines[i].derive()
	}
	for _, engines := range s.pairings() {
		r.Pairings = append(r.Pairings,
			PairingReport{s.Engines[engines[0]].Name, s.Engines[engines[1]].Name, strengthOf(t.scores[engines])})
	}
	if len(s.Engines) > 2 {
		r.Ratings = t.ratings()
	}
	if s.SPRT != nil {
		lower, upper := s.SPRT.Bounds()
		r.SPRT = &SPRTReport{*s.SPRT, t.tested.Count(), round(t.llr, 3), round(lower, 3), round(upper, 3), t.verdict}
	}
	return r
}

func (r *Report) addGame(f fixture, game *Game) {
	blackWon := game.Colour == board.Black.String()
	if blackWon {
		r.BlackWins++
	} else {
		r.WhiteWins++
	}
	for seat, used := range game.Seats {
		e, won := &r.Engines[f.seats[seat]], seat == game.Winner
		asColour := &e.AsWhite
		if won == blackWon {
			asColour = &e.AsBlack
		}
		e.Games++
		asColour.Games++
		if won {
			e.Wins++
			asColour.Wins++
		} else if game.Ending.isFault() {
			e.Faults++
			e.FaultKinds[game.Ending]++
		}
		e.Moves += used.Moves
		e.seconds += used.Seconds
		e.cpuSeconds += used.CPUSeconds
	}
}

func (r *Report) addPair(p pair) {
	if r.FinishedPairs++; p.splitByColour() {
		r.SplitByColour++
	}
	for side, wins := range [2]int{p.wins(), 2 - p.wins()} {
		e := &r.Engines[p.engines[side]]
		if e.Pairs[wins]++; !p.faulted() {
			e.WithoutFaults.Pairs[wins]++
		}
	}
}

// derive turns the sums into rates.
func (e *EngineReport) derive() {
	e.Strength, e.WithoutFaults = strengthOf(e.Pairs), strengthOf(e.WithoutFaults.Pairs)
	e.SecondsPerMove = round(e.seconds/float64(max(e.Moves, 1)), 6)
	e.SecondsPerGame = round(e.seconds/float64(max(e.Games, 1)), 6)
	if e.cpuSeconds > 0 {
		e.CPUSecondsPerMove = new(round(e.cpuSeconds/float64(max(e.Moves, 1)), 6))
	}
}
