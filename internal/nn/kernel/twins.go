package kernel

import "slices"

// Middle is what Fold adds to a difference, to keep it within 0..Full.
const Middle = (Full + 1) / 2

// Folding lets a layer of twin channels be two convolutions of half its width. One
// reads the mean of each input and its twin at the opposite tap, and the other half their difference.
type Folding struct {
	// Folds are for Fold, which needs Size bytes to write to.
	Folds []int32
	Size  int
	// Plan reads the means from what Fold wrote, or the differences a chunk further on.
	Plan *Plan
}

// NewFolding takes what NewPlan does, with the points in order. The second half of the channels
// are the twins of the first. Point 0 must hold zeros, and stands in for all that are not cells.
func NewFolding(points []int32, around [reach - 1]int32, channels int) *Folding {
	width := int32(channels)
	offset := func(point int32) int32 {
		if _, isCell := slices.BinarySearch(points, point); !isCell {
			return 0
		}
		return point * width
	}
	perTap := (slices.Max(points) + 1) * width
	f := &Folding{Size: reach * int(perTap), Plan: &Plan{}}
	for tap := range int32(reach) {
		for c := int32(0); c < width/2; c += Chunk {
			f.Plan.taps = append(f.Plan.taps, tap*perTap+2*c)
		}
	}
	for _, point := range points {
		f.Plan.cells, f.Plan.onBoard = append(f.Plan.cells, point*width), append(f.Plan.onBoard, 1<<reach-1)
		to := f.Plan.taps
		for _, step := range append([]int32{0}, around[:]...) {
			for c := int32(0); c < width/2; c += Chunk {
				f.Folds = append(f.Folds, offset(point+step)+c, offset(point-step)+width/2+c, point*width+to[0])
				to = to[1:]
			}
		}
	}
	return f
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
