package kernel

import "slices"

// Middle is what Fold adds to a difference, to keep it within 0..Full.
const Middle = (Full + 1) / 2

// stretchCells is few enough that their folded inputs stay in the nearest cache, beside a layer's weights.
const stretchCells = 4 * mostCellsInTile

// Stretch is some of a board's cells, for which a layer is run at once.
//
// Folding lets a layer of twin channels be two convolutions of half its width. One
// reads the mean of each input and its twin at the opposite tap, and the other half their difference.
type Stretch struct {
	// First is the offset in the outputs from which Plan counts.
	First int
	// Folds are for Fold. Plan then reads the means from what that wrote, or the differences a chunk further on.
	Folds []int32
	Plan  *Plan
}

// Folded takes what NewPlan does, with the points in order, and also returns how many bytes Fold
// writes to. The second half of the channels are the twins of the first. Point 0 must hold
// zeros, and stands in for all that are not cells.
func Folded(points []int32, around [reach - 1]int32, channels int) (stretches []Stretch, size int) {
	width := int32(channels)
	offset := func(point int32) int32 {
		if _, isCell := slices.BinarySearch(points, point); !isCell {
			return 0
		}
		return point * width
	}
	for some := range slices.Chunk(points, stretchCells) {
		perTap := (slices.Max(some) - some[0] + 1) * width
		s := Stretch{First: int(some[0] * width), Plan: &Plan{}}
		for tap := range int32(reach) {
			for c := int32(0); c < width/2; c += Chunk {
				s.Plan.taps = append(s.Plan.taps, tap*perTap+2*c)
			}
		}
		for _, point := range some {
			cell, to := (point-some[0])*width, s.Plan.taps
			s.Plan.cells, s.Plan.onBoard = append(s.Plan.cells, cell), append(s.Plan.onBoard, 1<<reach-1)
			for _, step := range append([]int32{0}, around[:]...) {
				for c := int32(0); c < width/2; c += Chunk {
					s.Folds = append(s.Folds, offset(point+step)+c, offset(point-step)+width/2+c, cell+to[0])
					to = to[1:]
				}
			}
		}
		stretches, size = append(stretches, s), max(size, reach*int(perTap))
	}
	return stretches, size
}

func foldGo(out, in []uint8, folds []int32) {
	for ; len(folds) > 0; folds = folds[3:] {
		twins, to := (*[Chunk]uint8)(in[folds[1]:]), (*[2 * Chunk]uint8)(out[folds[2]:])
		for c, first := range (*[Chunk]uint8)(in[folds[0]:]) {
			to[c], to[Chunk+c] = (first+twins[c]+1)/2, (first+2*Middle-twins[c])/2
		}
	}
}

func unfoldGo(out []uint8, sums []float32, half int, cells []int32) {
	for _, cell := range cells {
		for at := int(cell); at < int(cell)+Chunk; at++ {
			even, odd := sums[at], sums[at+half]
			out[at], out[at+half] = activation(even+odd), activation(even-odd)
		}
	}
}
