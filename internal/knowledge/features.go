package knowledge

import (
	"math"
	"sync"

	"hexane/board"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
	"hexane/internal/support/samemath"
)

// Features are the ranking model's inputs, all from the mover's point of view.
type Features struct {
	Shared [Shared]float32
	Moves  []MoveFeatures
}

// MoveFeatures describe one move.
type MoveFeatures struct {
	Dense [Dense]float32
	Picks [Picks]uint8
	Cell  board.Move
}

// ranker holds what ranking needs beyond the verdict.
type ranker struct {
	// These are by colour and cell. settles counts the cells that a stone would
	// kill or capture, and depth is the distance to the colour's nearer side.
	traits         [3][]vc.Traits
	settles, depth [3][]uint8
	features       Features
	outputs        [][Outputs]float32
	scores         []float32
}

const mostDepth = 3

func newRanker(shape *board.Shape) ranker {
	n := shape.Cells()
	r := ranker{scores: make([]float32, n)}
	for c := board.Black; c <= board.White; c++ {
		r.traits[c], r.settles[c], r.depth[c] = make([]vc.Traits, n), make([]uint8, n), make([]uint8, n)
		for cell := range n {
			r.depth[c][cell] = mostDepth
		}
	}
	for _, border := range shape.Rules().Borders {
		depth := r.depth[border.Owner]
		for _, cell := range border.Cells {
			depth[cell] = 0
		}
		for range mostDepth {
			for cell := range board.Move(n) {
				for _, near := range shape.Neighbours(cell) {
					if near.IsCell() {
						depth[cell] = min(depth[cell], depth[near]+1)
					}
				}
			}
		}
	}
	return r
}

// Where each range of categories starts. Ties and contacts have one range for
// each colour.
const (
	// ringKinds is the number of rings that differ by more than a turn or a flip.
	ringKinds    = 92
	firstTies    = ringKinds
	firstDepths  = firstTies + 2*16
	firstContact = firstDepths + 16
	firstKeys    = firstContact + 2*16
)

// A move's dense features are a block for each colour, then two pairs.
const blockSize = 9

// ringKind numbers the rings by kind, for each colour as the mover.
var ringKind = sync.OnceValue(func() *[3][inferior.Rings]uint8 {
	var table [3][inferior.Rings]uint8
	kinds := map[int]uint8{}
	for mover := board.Black; mover <= board.White; mover++ {
		relative := [3]int{board.Black: int(mover), board.White: int(mover.Opponent())}
		for ring := range inferior.Ring(inferior.Rings) {
			if !ring.Valid() {
				continue
			}
			least := math.MaxInt
			for turn := range 12 {
				code := 0
				for d := range 6 {
					code = 3*code + relative[ring.At((turn+d*(1+turn/6*4))%6)]
				}
				least = min(least, code)
			}
			if _, known := kinds[least]; !known {
				kinds[least] = uint8(len(kinds))
			}
			table[mover][ring] = kinds[least]
		}
	}
	return &table
})

func log(x float32) float32  { return float32(samemath.Log(float64(x))) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(max(x, 0)))) }

// Features describes the moves of the last Verdict, on the same terms as Rank.
// The next call overwrites the result.
func (a *Analyser) Features(toPlay board.Colour) *Features {
	r, v, opponent, stones := &a.ranker, &a.verdict, toPlay.Opponent(), a.board.Stones()
	own := log(a.searchers[toPlay].Traits(r.traits[toPlay]))
	other := log(a.searchers[opponent].Traits(r.traits[opponent]))
	empty := 0
	top := [2]float32{1e-3, 1e-3}
	for cell, stone := range stones {
		if stone == board.None {
			empty++
			top = [2]float32{max(top[0], r.traits[toPlay][cell].Flow), max(top[1], r.traits[opponent][cell].Flow)}
		}
	}
	f, threats := &r.features, float32(min(len(v.Threats), 4))
	f.Shared = [Shared]float32{
		1, own, other, log(float32(v.Moves.Len())) - 2, log(float32(min(empty, 100))) - 3.5,
		min(threats, 1), threats / 2,
	}
	f.Moves = f.Moves[:0]
	kinds := &ringKind()[toPlay]
	for cell := range v.Moves.All() {
		m := MoveFeatures{Cell: cell}
		for i, c := range [2]board.Colour{toPlay, opponent} {
			t := &r.traits[c][cell]
			var around float32
			for _, near := range a.shape.Neighbours(cell) {
				if near.IsCell() && stones[near] == board.None {
					around += r.traits[c][near].Flow
				}
			}
			m.Dense[2*blockSize+i], m.Dense[2*blockSize+2+i] = t.Flow/top[i], t.Onward
			*(*[blockSize]float32)(m.Dense[i*blockSize:]) = [...]float32{
				3 * sqrt(t.Flow), around, 2 * max(t.Volts-0.5, 0.5-t.Volts), 2 * sqrt(t.InFull), 2 * sqrt(t.InSemi),
				2 * t.Spread, min(float32(r.settles[c][cell]), 6) / 3,
				float32(min(t.Groups[vc.Full], 4)) / 2, float32(min(t.Groups[vc.Semi], 4)) / 2,
			}
			near, far := t.Sides[0], t.Sides[1]
			if t.Volts > 0.5 {
				near, far = far, near
			}
			m.Picks[i] = firstTies + uint8(16*i) + uint8(4*near+far)
			m.Picks[2+i] = firstContact + uint8(16*i) + 4*min(t.Groups[vc.Touching], 3) + min(r.settles[c][cell], 3)
		}
		keys := uint8(0)
		for i := range v.Threats {
			if v.Threats[i].Key == cell && keys < 2 {
				keys++
			}
		}
		m.Picks[4] = kinds[a.board.Ring(cell)]
		m.Picks[5] = firstDepths + 4*r.depth[toPlay][cell] + r.depth[opponent][cell]
		m.Picks[6] = firstKeys + keys
		f.Moves = append(f.Moves, m)
	}
	return f
}
