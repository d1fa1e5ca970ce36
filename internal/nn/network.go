// Package nn evaluates Hex positions with a small quantised residual network
// that works on every board size.
package nn

import "hexane/internal/nn/kernel"

// taps are the cells that a convolution reads: one and six around it.
const taps = 7

// stencil is what a convolution reads.
type stencil int

const (
	planesAround stencil = iota // the inputs of a cell and its neighbours
	neighbours                  // the layer before, at a cell and its neighbours
	bridges                     // the layer before, at a cell and those a bridge away
	stencils
)

// Pooling sums a channel up in three numbers: its mean over the board, its
// maximum, and the mean weighted by the board's size.
const poolings = 3

// Network is a set of weights. It never changes, so threads can share it.
type Network struct {
	kernel   *kernel.Kernel
	checksum uint32
	channels int
	// In a network with twins, the second half of the channels is to the board turned
	// round what the first half is to the board. Its layers' outputs are even, then odd.
	twins bool
	// layers are the stem, two for each block, and one that holds the
	// convolutions of all the heads, with the policy as its first channel.
	layers []layer
	// hidden and value turn the last layer's pooled outputs into a win rate.
	hidden, value *dense
	// advantageChannel of the last layer has the moves' advantages. It is 0 if only the policy tells of them.
	advantageChannel int
}

// layer is a convolution.
type layer struct {
	reads       stencil
	inputs      int
	filters     []kernel.Filter
	scale, bias []float32
	// context, if not nil, turns the layer's pooled inputs into more bias.
	context *dense
}

// dense is a fully connected layer, its weights by chunk of outputs, input, then
// output in the chunk.
type dense struct {
	inputs        int
	weights, bias []float32
}

// Kernel names the code that networks run on with this CPU.
func Kernel() string { return string(kernel.Best().Set) }

// Checksum tells one network from another.
func (n *Network) Checksum() uint32 { return n.checksum }

// MultiplyAdds returns the int8 multiply-adds in one evaluation of a board
// with so many cells.
func (n *Network) MultiplyAdds(cells int) int {
	total := 0
	for _, l := range n.layers {
		total += cells * taps * l.inputs * n.channels
	}
	return total
}
