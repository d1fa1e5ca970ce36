//go:build unix

package main

import (
	"slices"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/selfplay"
)

// teacher searches some positions for one thread, to improve the policy.
type teacher struct {
	net       *nn.Network
	share     float64
	playouts  int
	searchers map[*board.Shape]*selfplay.Searcher
}

func newTeacher(net *nn.Network, o options) *teacher {
	return &teacher{net, o.searched, o.playouts, map[*board.Shape]*selfplay.Searcher{}}
}

// teach writes the searched policy to the second map, whose cells are these. It
// leaves zeros if the position is not drawn for a search, or if knowledge decides it.
func (t *teacher) teach(g *game, cells []board.Move, winrate float64, maps [][2]float32) {
	for i := range maps {
		maps[i][1] = 0
	}
	if g.random.Float64() >= t.share {
		return
	}
	pos := board.New(g.shape)
	for i, move := range g.moves {
		_ = pos.Play(mover(i), g.image[move]) // the game has made these moves, and is still open
	}
	if t.searchers[g.shape] == nil {
		t.searchers[g.shape] = selfplay.NewSearcher(t.net, g.shape, t.playouts)
	}
	turn, _ := t.searchers[g.shape].Search(pos, winrate, g.random)
	for _, share := range turn.Policy {
		maps[slices.Index(cells, share.Move)][1] = float32(share.Weight) / selfplay.One
	}
}
