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

// pool holds every judged position of some games.
type pool struct {
	// layouts has an entry for each searched position.
	layouts         []nn.Layout
	searched, quick map[nn.Layout][]position
}

func newPool(games []selfplay.Game) *pool {
	p, samplers := &pool{searched: map[nn.Layout][]position{}, quick: map[nn.Layout][]position{}}, samplers{}
	for i := range games {
		for t, turn := range games[i].Turns {
			at := position{&games[i], t}
			switch layout := samplers.at(at, false).Layout; {
			case len(turn.Policy) > 0:
				p.layouts, p.searched[layout] = append(p.layouts, layout), append(p.searched[layout], at)
			case turn.Judged():
				p.quick[layout] = append(p.quick[layout], at)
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
	options  options
	samplers samplers
}

// draw picks positions of one layout, each layout as often as it has positions.
func (m *maker) draw(number int) batch {
	random := rand.New(rand.NewPCG(m.options.seed, uint64(number)))
	layout := m.pool.layouts[random.IntN(len(m.pool.layouts))]
	size, places := m.options.size, layout.Places()
	b := batch{
		sizes:  []int32{int32(size), int32(layout.Rows), int32(layout.Columns), int32(layout.Cells)},
		planes: make([]uint8, size*places*nn.Planes), targets: make([]float32, size*places*targetsPerPlace),
	}
	for i := range size {
		alike := m.pool.searched[layout]
		if quick := m.pool.quick[layout]; len(quick) > 0 && random.Float64() < m.options.quick {
			alike = quick
		}
		at := alike[random.IntN(len(alike))]
		sampler := m.samplers.at(at, random.IntN(2) == 1)
		sampler.Encode(at.stones(), b.planes[i*places*nn.Planes:])
		b.values = append(b.values, at.winrate(m.options.horizon*float64(layout.Cells)), at.winrate(shortHorizon))
		at.fillTargets(b.targets[i*places*targetsPerPlace:], sampler)
	}
	return b
}
