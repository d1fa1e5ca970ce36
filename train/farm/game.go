//go:build unix

package main

import (
	"math"
	"math/rand/v2"

	"hexane/board"
	"hexane/internal/nn"
)

// sequel is what came of a move.
type sequel int

const (
	goesOn sequel = iota
	won
	lost
	dropped // the move was not played, and the next position is of another game
)

const (
	// Little is left to learn once a side is this sure, so such a game may be
	// dropped at each move. Some are played out, which ties the values to the truth.
	sure, dropChance, playedOutShare = 0.96, 0.3, 0.1
	// Some games start up to forkReach moves before the last one's greatest surprise.
	forkShare, forkReach = 0.3, 10
)

// samplers are one thread's.
type samplers struct {
	// net judges the positions, unless it is nil.
	net  *nn.Network
	made map[viewpoint]*nn.Sampler
}

type viewpoint struct {
	shape  *board.Shape
	toPlay board.Colour
}

func newSamplers(net *nn.Network) samplers { return samplers{net, map[viewpoint]*nn.Sampler{}} }

func (s samplers) of(shape *board.Shape, toPlay board.Colour) *nn.Sampler {
	v := viewpoint{shape, toPlay}
	if s.made[v] == nil {
		s.made[v] = nn.NewSampler(shape, toPlay, s.net)
	}
	return s.made[v]
}

// moment is a position as the network saw it.
type moment struct {
	moves []board.Move
	// image is the symmetry that it was seen through, or nil before the first position.
	image []board.Move
}

func (m *moment) set(to moment) { m.moves, m.image = append(m.moves[:0], to.moves...), to.image }

// game is an endless run of games on one shape.
type game struct {
	moment
	shape  *board.Shape
	random *rand.Rand
	stones []board.Colour
	// past has the latest positions, each at its number modulo the length.
	past  []moment
	shown int

	start     int // moves that the game began with
	playedOut bool
	// expected is the win rate that the player to move was to have, by the last move's value.
	expected float64
	// surprise is the furthest that was out, and surpriseAt after how many moves.
	surprise   float64
	surpriseAt int
}

func newGame(shape *board.Shape, seed, number uint64, remembered int) *game {
	return &game{
		shape: shape, random: rand.New(rand.NewPCG(seed, number)),
		stones: make([]board.Colour, shape.Cells()), past: make([]moment, remembered),
	}
}

func mover(move int) board.Colour { return board.Black + board.Colour(move%2) }

func (g *game) toPlay() board.Colour { return mover(len(g.moves)) }

// advance plays the i-th cell that the network saw, given the mover's win rate before
// and after it. It writes the planes of the next position, of a new game if need be.
func (g *game) advance(own samplers, i int, before, after float64, planes []uint8) sequel {
	defer g.remember()
	result := dropped
	if g.image != nil && !g.drops(before) {
		if off := math.Abs(before - g.expected); len(g.moves) > g.start && off > g.surprise {
			g.surprise, g.surpriseAt = off, len(g.moves)
		}
		g.expected = 1 - after
		if result = g.play(own, i, planes); result == goesOn {
			return goesOn
		}
	}
	for {
		g.restart()
		if g.turn(); g.show(own, planes) == board.None {
			return result
		}
	}
}

func (g *game) remember() {
	g.past[g.shown%len(g.past)].set(g.moment)
	g.shown++
}

// try writes the planes after the i-th cell that the network saw, and leaves the game as it was.
func (g *game) try(own samplers, i int, planes []uint8) sequel {
	result := g.play(own, i, planes)
	g.moves = g.moves[:len(g.moves)-1]
	return result
}

func (g *game) play(own samplers, i int, planes []uint8) sequel {
	player := g.toPlay()
	g.moves = append(g.moves, g.image[own.of(g.shape, g.toPlay()).Cells()[i]])
	switch g.show(own, planes) {
	case board.None:
		return goesOn
	case player:
		return won
	}
	return lost
}

func (g *game) drops(winrate float64) bool {
	return !g.playedOut && max(winrate, 1-winrate) > sure && g.random.Float64() < dropChance
}

// turn picks the view for a whole game. The network errs differently in each, so moves are best compared in one.
func (g *game) turn() {
	symmetries := g.shape.Symmetries()
	g.image = symmetries[g.random.IntN(len(symmetries))]
}

// show writes the planes of the position, or returns its winner.
func (g *game) show(own samplers, planes []uint8) board.Colour {
	clear(g.stones)
	for i, move := range g.moves {
		g.stones[g.image[move]] = mover(i) // each symmetry is its own inverse
	}
	return own.of(g.shape, g.toPlay()).Encode(g.stones, planes)
}

func (g *game) restart() {
	if g.surprise > 0 && g.random.Float64() < forkShare {
		g.moves = g.moves[:max(g.surpriseAt-1-g.random.IntN(forkReach), 0)]
	} else {
		g.moves = g.moves[:0]
		for _, cell := range g.random.Perm(g.shape.Cells())[:g.randomStones()] {
			g.moves = append(g.moves, board.Move(cell))
		}
	}
	g.start, g.surprise, g.playedOut = len(g.moves), 0, g.random.Float64() < playedOutShare
}

// randomStones is mostly one, as under the swap rule.
func (g *game) randomStones() int {
	switch chance := g.random.Float64(); {
	case chance < 0.04:
		return 0
	case chance < 0.68:
		return 1
	case chance < 0.92:
		return 2 + g.random.IntN(3)
	}
	return 2 + g.random.IntN(g.shape.Cells()/8)
}
