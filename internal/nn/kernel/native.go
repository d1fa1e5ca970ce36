//go:build !purego && (amd64 || arm64)

package kernel

type convolveFunc func(in, out *uint8, weights *int8, scale, bias *float32,
	cells, taps []int32, residual, sums *float32, residualStep, sumsStep int)

// filter binds weights to a convolution that takes its inputs in groups of so many.
func (convolve convolveFunc) filter(weights []int8, group int) Filter {
	packed := Aligned[int8](len(weights))
	inGroups(packed, weights, Chunk, group)
	return func(c *Convolution) {
		convolve(&c.In[0], &c.Out[0], &packed[0], &c.Scale[0], &c.Bias[0],
			c.Cells, c.Taps, &c.Residual[0], &c.Sums[0], c.step(c.Residual), c.step(c.Sums))
	}
}
