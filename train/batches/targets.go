package main

import (
	"math"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/selfplay"
)

const (
	targetsPerPlace = 4
	// shortHorizon is in moves. That target has little noise, and so teaches the
	// layers what the win rate's own would take many more games to show.
	shortHorizon = 4
)

// correct makes the win rates of games as sure as their results bear out. A target
// built on timid ones teaches the network to be timid in turn, and so on back to the opening.
func correct(games []selfplay.Game) {
	// Small boards are the most timid, so each has its own slopes if it has the games for them.
	const enough = 1000
	pooled := selfplay.Slopes(games) // before any board is sharpened
	for _, played := range selfplay.ByBoard(games) {
		if len(played) >= enough {
			sharpen(played, selfplay.Slopes(played))
		} else {
			sharpen(played, pooled)
		}
	}
}

func sharpen(games []selfplay.Game, slopes map[selfplay.Moment]float64) {
	const least, most = 0.5, 2.5 // beyond these a slope is an accident of few games
	for _, game := range games {
		for t, turn := range game.Turns {
			if slope, found := slopes[game.Moment(t)]; found && turn.Judged() {
				game.Turns[t].Winrate = selfplay.Fraction(1 / (1 + math.Exp(-min(max(slope, least), most)*turn.Logit())))
			}
		}
	}
}

type position struct {
	game *selfplay.Game
	turn int
}

func (p position) stones() []board.Colour {
	stones := make([]board.Colour, p.game.Shape.Cells())
	for t, turn := range p.game.Turns[:p.turn] {
		stones[turn.Move] = selfplay.Mover(t)
	}
	return stones
}

// winrate averages the win rates from here on, ending in the game's result,
// with weights that fade over horizon moves.
func (p position) winrate(horizon float64) float32 {
	turns, winrate, kept := p.game.Turns, 0.0, horizon/(horizon+1)
	if selfplay.Mover(len(turns)) == p.game.Winner {
		winrate = 1
	}
	for t := len(turns) - 1; t >= p.turn; t-- {
		winrate = kept*(1-winrate) + (1-kept)*float64(turns[t].Winrate)/selfplay.One
	}
	return float32(winrate)
}

func (p position) fillTargets(targets []float32, sampler *nn.Sampler) {
	const fade = 0.95 // nearer moves count for more
	weight := float32(1)
	for ahead, turn := range p.game.Turns[p.turn:] {
		place := sampler.Place(turn.Move) * targetsPerPlace
		targets[place+2+ahead%2] = weight
		weight *= fade
		if ahead >= 2 {
			continue
		}
		if ahead == 1 && len(turn.Policy) == 0 { // a quick reply
			targets[place+ahead] = 1
		}
		for _, share := range turn.Policy {
			targets[sampler.Place(share.Move)*targetsPerPlace+ahead] = float32(share.Weight) / selfplay.One
		}
	}
}
