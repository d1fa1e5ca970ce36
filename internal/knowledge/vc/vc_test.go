package vc

import (
	"math/rand/v2"
	"testing"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/testutil/brute"
)

// A threat must win by its key alone when the opponent has every cell outside
// its carrier, at every width of set.
func TestThreatsWinWithinTheirCarriers(t *testing.T) {
	random, checked := rand.New(rand.NewPCG(1, 1)), 0
	for _, shape := range brute.HexShapes(49) {
		searcher, b := New(shape), inferior.NewBoard(shape)
		engines := searcher.engines
		for _, engine := range engines {
			for i := range searcher.engines {
				searcher.engines[i] = engine
			}
			pos := brute.Random(random, shape, shape.Cells()*2/3)
			c := pos.ToPlay()
			var stones []board.Colour
			var empty cellset.Set
			for cell := range board.Move(shape.Cells()) {
				if stones = append(stones, pos.At(cell)); pos.At(cell) == board.None {
					empty.Add(cell)
				}
			}
			b.Load(stones)
			for _, threat := range searcher.Search(b, c, Limits{Fulls: 4, Semis: 12, Steps: 10_000}, &empty).Threats {
				if threat.Carrier.Len() > 10 {
					continue
				}
				cramped := pos
				for cell := range empty.All() {
					if !threat.Carrier.Has(cell) {
						_ = cramped.Set(cell, c.Opponent())
					}
				}
				if cramped.SetToPlay(c.Opponent()); threat.Key.IsCell() {
					_ = cramped.Set(threat.Key, c)
				}
				if checked++; (brute.Solver{}).Winner(cramped) != c {
					t.Fatalf("%v's threat at %s fails\n%v", c, shape.Name(threat.Key), cramped)
				}
			}
		}
	}
	if checked < 300 {
		t.Errorf("only %d threats were checked", checked)
	}
}

// Four nodes in a chain, the last a hub, with a short cut from the first to it.
func TestNetworkSolvesABridgeCircuit(t *testing.T) {
	var n network
	n.reset(4, 3)
	n.ground(0, 1, 0)
	n.join(0, 1, 3)
	n.join(1, 2, 3)
	n.join(2, 3, 3)
	n.join(0, 3, 1)
	n.ground(3, 1, 1)
	n.solve()
	for i, want := range []float32{0.4, 0.4 + 0.2/3, 0.6 - 0.2/3, 0.6} {
		if abs(n.volts[i]-want) > 1e-3 {
			t.Errorf("node %d is at %v volts, want %v", i, n.volts[i], want)
		}
	}
}
