package main

import (
	"math/rand/v2"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/selfplay"
)

const (
	targetsPerPlace = 4
	// horizon weighs each later search value against the one before, ending in
	// the game's result. The result alone is too noisy for so few games.
	horizon = 0.92
)

type position struct {
	game *selfplay.Game
	turn int
}

func (p position) toPlay() board.Colour { return board.Black + board.Colour(p.turn%2) }

// kind groups the positions that the network sees on the same grid.
type kind struct {
	shape  *board.Shape
	toPlay board.Colour
}

func (p position) kind() kind {
	shape := p.game.Shape
	if columns, rows := shape.Grid(); columns == rows && shape.Cells() == columns*rows {
		return kind{shape: shape}
	}
	return kind{shape, p.toPlay()}
}

type viewpoint struct {
	kind
	turned bool
}

// pool holds every searched position of some games.
type pool struct {
	random   *rand.Rand
	all      []position
	byKind   map[kind][]position
	samplers map[viewpoint]*nn.Sampler
}

func newPool(random *rand.Rand) *pool {
	return &pool{random: random, byKind: map[kind][]position{}, samplers: map[viewpoint]*nn.Sampler{}}
}

func (p *pool) add(games []selfplay.Game) {
	for i := range games {
		for t, turn := range games[i].Turns {
			if at := (position{&games[i], t}); len(turn.Policy) > 0 {
				p.all, p.byKind[at.kind()] = append(p.all, at), append(p.byKind[at.kind()], at)
			}
		}
	}
}

type batch struct {
	sizes             []int32
	planes            []uint8
	winrates, targets []float32
}

// draw picks positions of one kind, each kind as often as it has positions.
func (p *pool) draw(size int) batch {
	alike := p.byKind[p.all[p.random.IntN(len(p.all))].kind()]
	columns, rows := p.sampler(alike[0]).Grid()
	places := columns * rows
	b := batch{
		sizes:  []int32{int32(size), int32(rows), int32(columns), nn.Planes},
		planes: make([]uint8, size*places*nn.Planes), targets: make([]float32, size*places*targetsPerPlace),
	}
	for i := range size {
		at := alike[p.random.IntN(len(alike))]
		sampler := p.sampler(at)
		stones := make([]board.Colour, at.game.Shape.Cells())
		for t, turn := range at.game.Turns[:at.turn] {
			stones[turn.Move] = position{turn: t}.toPlay()
		}
		sampler.Encode(stones, b.planes[i*places*nn.Planes:])
		b.winrates = append(b.winrates, at.winrate())
		at.fillTargets(b.targets[i*places*targetsPerPlace:], sampler)
	}
	return b
}

func (p *pool) sampler(at position) *nn.Sampler {
	v := viewpoint{kind{at.game.Shape, at.toPlay()}, p.random.IntN(2) == 1}
	if p.samplers[v] == nil {
		p.samplers[v] = nn.NewSampler(v.shape, v.toPlay, v.turned)
	}
	return p.samplers[v]
}

func (p position) winrate() float32 {
	turns, winrate := p.game.Turns, float32(0)
	if (position{turn: len(turns)}).toPlay() == p.game.Winner {
		winrate = 1
	}
	for t := len(turns) - 1; t >= p.turn; t-- {
		winrate = horizon*(1-winrate) + (1-horizon)*float32(turns[t].Winrate)/selfplay.One
	}
	return winrate
}

func (p position) fillTargets(targets []float32, sampler *nn.Sampler) {
	const fade = 0.95 // nearer moves count for more
	weight := float32(1)
	for ahead, turn := range p.game.Turns[p.turn:] {
		targets[sampler.Place(turn.Move)*targetsPerPlace+2+ahead%2] = weight
		weight *= fade
		if ahead < 2 {
			for _, share := range turn.Policy {
				targets[sampler.Place(share.Move)*targetsPerPlace+ahead] = float32(share.Weight) / selfplay.One
			}
		}
	}
}
