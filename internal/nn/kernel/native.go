//go:build !purego && (amd64 || arm64)

package kernel

import "unsafe"

type convolveFunc func(in, out *uint8, weights *int8, scale, bias, residual, sums *float32, tiles []int32)

// convolver is a convolution in assembly.
type convolver struct {
	// group is the number of inputs whose weights lie together.
	group int
	// There is a function for each size of tile.
	sizes     []int
	functions []convolveFunc
}

func (v convolver) filter(weights []int8) Filter {
	packed := Aligned[int8](len(weights))
	inGroups(packed, weights, Chunk, v.group)
	return func(c *Convolution) {
		for i, tiles := range c.Plan.tiles(v.sizes) {
			if len(tiles) > 0 {
				v.functions[i](&c.In[0], unsafe.SliceData(c.Out), &packed[0], &c.Scale[0], &c.Bias[0],
					unsafe.SliceData(c.Residual), unsafe.SliceData(c.Sums), tiles)
			}
		}
	}
}
