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
	games  []selfplay.Game
	groups []*group
	// searched is the number of searched positions in all groups.
	searched int
}

// group holds the positions of one layout, which can share a batch.
type group struct {
	layout          nn.Layout
	searched, quick []entry
}

// entry is a position without pointers, since the collector would have millions to follow.
type entry struct{ game, turn int32 }

func newPool(games []selfplay.Game) *pool {
	p, samplers, groups := &pool{games: games}, samplers{}, map[nn.Layout]*group{}
	for i := range games {
		var byColour [2]*group
		for t := range byColour {
			layout := samplers.at(position{&games[i], t}, false).Layout
			if groups[layout] == nil {
				groups[layout] = &group{layout: layout}
				p.groups = append(p.groups, groups[layout])
			}
			byColour[t] = groups[layout]
		}
		for t, turn := range games[i].Turns {
			switch g, at := byColour[t%2], (entry{int32(i), int32(t)}); {
			case len(turn.Policy) > 0:
				g.searched = append(g.searched, at)
				p.searched++
			case turn.Judged():
				g.quick = append(g.quick, at)
			}
		}
	}
	return p
}

// pick returns each group as often as it has searched positions.
func (p *pool) pick(random *rand.Rand) *group {
	groups, left := p.groups, random.IntN(p.searched)
	for left >= len(groups[0].searched) {
		groups, left = groups[1:], left-len(groups[0].searched)
	}
	return groups[0]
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

// draw picks positions of one layout.
func (m *maker) draw(number int) batch {
	random := rand.New(rand.NewPCG(m.options.seed, uint64(number)))
	group := m.pool.pick(random)
	layout := group.layout
	size, places := m.options.size, layout.Places()
	b := batch{
		sizes:  []int32{int32(size), int32(layout.Rows), int32(layout.Columns), int32(layout.Cells)},
		planes: make([]uint8, size*places*nn.Planes), targets: make([]float32, size*places*targetsPerPlace),
	}
	for i := range size {
		alike := group.searched
		if len(group.quick) > 0 && random.Float64() < m.options.quick {
			alike = group.quick
		}
		drawn := alike[random.IntN(len(alike))]
		at := position{&m.pool.games[drawn.game], int(drawn.turn)}
		sampler := m.samplers.at(at, random.IntN(2) == 1)
		sampler.Encode(at.stones(), b.planes[i*places*nn.Planes:])
		b.values = append(b.values, at.winrate(m.options.horizon*float64(layout.Cells)), at.winrate(shortHorizon))
		at.fillTargets(b.targets[i*places*targetsPerPlace:], sampler)
	}
	return b
}
