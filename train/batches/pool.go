package main

import (
	"math/rand/v2"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/selfplay"
)

// viewpoint is one way for the network to see a board.
type viewpoint struct {
	shape  *board.Shape
	toPlay board.Colour
	turned bool
}

type samplers map[viewpoint]*nn.Sampler

func (s samplers) at(p position, turned bool) *nn.Sampler {
	v := viewpoint{p.game.Shape, selfplay.Mover(p.turn), turned}
	if s[v] == nil {
		s[v] = nn.NewSampler(v.shape, v.toPlay, v.turned)
	}
	return s[v]
}

// pool holds every searched position of some games.
type pool struct {
	all      []position
	byLayout map[nn.Layout][]position
}

func newPool(games []selfplay.Game) *pool {
	p, samplers := &pool{byLayout: map[nn.Layout][]position{}}, samplers{}
	for i := range games {
		for t, turn := range games[i].Turns {
			if at := (position{&games[i], t}); len(turn.Policy) > 0 {
				layout := samplers.at(at, false).Layout
				p.all, p.byLayout[layout] = append(p.all, at), append(p.byLayout[layout], at)
			}
		}
	}
	return p
}

type batch struct {
	sizes           []int32
	planes          []uint8
	values, targets []float32
}

// maker makes batches on one goroutine.
type maker struct {
	pool     *pool
	horizon  float64
	samplers samplers
}

func newMaker(p *pool, horizon float64) *maker { return &maker{p, horizon, samplers{}} }

// draw picks positions of one layout, each layout as often as it has positions.
func (m *maker) draw(size int, seed uint64, number int) batch {
	random := rand.New(rand.NewPCG(seed, uint64(number)))
	layout := m.samplers.at(m.pool.all[random.IntN(len(m.pool.all))], false).Layout
	alike, places := m.pool.byLayout[layout], layout.Places()
	b := batch{
		sizes:  []int32{int32(size), int32(layout.Rows), int32(layout.Columns), int32(layout.Cells)},
		planes: make([]uint8, size*places*nn.Planes), targets: make([]float32, size*places*targetsPerPlace),
	}
	for i := range size {
		at := alike[random.IntN(len(alike))]
		sampler := m.samplers.at(at, random.IntN(2) == 1)
		sampler.Encode(at.stones(), b.planes[i*places*nn.Planes:])
		b.values = append(b.values, at.winrate(m.horizon*float64(layout.Cells)), at.winrate(shortHorizon))
		at.fillTargets(b.targets[i*places*targetsPerPlace:], sampler)
	}
	return b
}
