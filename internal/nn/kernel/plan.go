package kernel

import (
	"cmp"
	"slices"
)

// Plan says where on one board a convolution reads and writes. It is for one
// goroutine.
type Plan struct {
	// cells has each cell's offset in the buffers, and taps the offset from there
	// of each chunk of inputs.
	cells, taps []int32
	// onBoard has for each cell a bit for itself and for each neighbour that is a cell.
	onBoard []uint8
	// tiled remembers the results of tiles, by their first size.
	tiled [mostCellsInTile + 1][][]int32
}

const (
	reach           = 7 // a cell and its neighbours
	mostCellsInTile = 6
)

// NewPlan takes the points that are cells, the offsets from a point to the six
// that it reads, and how many channels each point has in the buffers, of which the
// first so many are inputs. Points that are not cells are never read.
func NewPlan(points []int32, around [reach - 1]int32, channels, inputs int) *Plan {
	p, steps := &Plan{}, append([]int32{0}, around[:]...)
	isCell := make([]bool, slices.Max(points)+slices.Max(steps)+1)
	for _, point := range points {
		isCell[point] = true
	}
	for _, point := range points {
		var onBoard uint8
		for i, step := range steps {
			if point+step >= 0 && isCell[point+step] {
				onBoard |= 1 << i
			}
		}
		p.cells, p.onBoard = append(p.cells, point*int32(channels)), append(p.onBoard, onBoard)
	}
	for _, step := range steps {
		for first := 0; first < inputs; first += Chunk {
			p.taps = append(p.taps, step*int32(channels)+int32(first))
		}
	}
	return p
}

// Cells returns each cell's offset in the buffers.
func (p *Plan) Cells() []int32 { return p.cells }

// tiles sorts the cells into tiles of the given sizes, which fall to 1, and returns
// a run of tiles for each size. The cells of a tile lack the same neighbours, so
// those taps are left out: a tenth of the work on 11x11. A tile is its cells'
// offsets, the number of its taps, and for each tap its offset and its first
// weight's index.
func (p *Plan) tiles(sizes []int) [][]int32 {
	if runs := p.tiled[sizes[0]]; runs != nil {
		return runs
	}
	left, runs := make([]int, len(p.cells)), make([][]int32, len(sizes))
	for i := range left {
		left[i] = i
	}
	slices.SortStableFunc(left, func(a, b int) int { return cmp.Compare(p.onBoard[a], p.onBoard[b]) })
	for len(left) > 0 {
		onBoard := p.onBoard[left[0]]
		n := slices.IndexFunc(sizes, func(size int) bool { return size <= len(left) && p.onBoard[left[size-1]] == onBoard })
		for _, i := range left[:sizes[n]] {
			runs[n] = append(runs[n], p.cells[i])
		}
		left, runs[n] = left[sizes[n]:], p.appendTaps(runs[n], onBoard)
	}
	p.tiled[sizes[0]] = runs
	return runs
}

// reads reports whether a cell's t-th chunk of inputs is on the board.
func (p *Plan) reads(onBoard uint8, t int) bool { return onBoard>>(t*reach/len(p.taps))&1 != 0 }

func (p *Plan) appendTaps(run []int32, onBoard uint8) []int32 {
	count := len(run)
	run = append(run, 0)
	for t, tap := range p.taps {
		if p.reads(onBoard, t) {
			run = append(run, tap, int32(t*Chunk*Chunk))
			run[count]++
		}
	}
	return run
}
