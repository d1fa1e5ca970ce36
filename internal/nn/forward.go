package nn

import (
	"hexane/internal/nn/features"
	"hexane/internal/nn/kernel"
	"hexane/internal/support/samemath"
)

// step is the worth of one unit of activation: the trainer clips at 6.
const step = 6.0 / kernel.Full

// pass holds the buffers to run a network on one view.
type pass struct {
	net *Network
	// cells are the byte offsets of the real cells, and tiled the same padded.
	cells, tiled       []int32
	stemTaps, wideTaps []int32
	// a and b take turns as input and output; points off the board stay zero.
	a, b []uint8
	// trunk is the residual stream, by chunk of channels.
	trunk          [][]float32
	zeros, discard []float32
	pooled, hidden []float32
	outputs        [max(maxChannels, maxHidden)]float32
	sums           [kernel.Chunk]uint32
	most           [kernel.Chunk]uint8
	job            kernel.Convolution
}

func newPass(net *Network, v *features.View) *pass {
	p := &pass{
		net: net,
		a:   kernel.Aligned[uint8](v.Size() * net.channels), b: kernel.Aligned[uint8](v.Size() * net.channels),
		zeros: kernel.Aligned[float32](kernel.Tile * kernel.Chunk), discard: kernel.Aligned[float32](kernel.Tile * kernel.Chunk),
		pooled: make([]float32, 2*net.channels), hidden: make([]float32, len(net.hidden.bias)),
	}
	stride := int32(net.channels)
	for i := range (len(v.Points) + kernel.Tile - 1) / kernel.Tile * kernel.Tile {
		p.tiled = append(p.tiled, v.Points[min(i, len(v.Points)-1)]*stride)
	}
	p.cells = p.tiled[:len(v.Points)]
	for _, offset := range append([]int32{0}, v.Around[:]...) {
		p.stemTaps = append(p.stemTaps, offset*stride)
		for first := int32(0); first < stride; first += kernel.Chunk {
			p.wideTaps = append(p.wideTaps, offset*stride+first)
		}
	}
	for range net.channels / kernel.Chunk {
		// The spare cell keeps a small board's from being taken for a shared tile.
		p.trunk = append(p.trunk, kernel.Aligned[float32]((len(p.tiled)+1)*kernel.Chunk))
	}
	return p
}

// run takes the planes in p.a and returns the win rate of the player to move.
func (p *pass) run() float32 {
	net, in, out := p.net, p.a, p.b
	for i := range net.layers {
		l := &net.layers[i]
		bias := l.bias
		if i == net.contextLayer {
			p.pool(in)
			bias = p.apply(&net.context, p.pooled)
			for c := range bias {
				bias[c] += l.bias[c]
			}
		}
		endsBlock, isHead := i%2 == 0, i == len(net.layers)-1
		for c, filter := range l.filters {
			first := c * kernel.Chunk
			p.job = kernel.Convolution{
				In: in, Out: out[first:], Cells: p.tiled, Taps: p.wideTaps,
				Scale: (*[kernel.Chunk]float32)(l.scale[first:]), Bias: (*[kernel.Chunk]float32)(bias[first:]),
				Residual: p.zeros, Sums: p.discard,
			}
			if endsBlock || isHead {
				p.job.Sums = p.trunk[c]
			}
			if i == 0 {
				p.job.Taps = p.stemTaps
			} else if endsBlock {
				p.job.Residual = p.trunk[c]
			}
			filter(&p.job)
		}
		in, out = out, in
	}
	p.pool(in)
	for i, h := range p.apply(&net.hidden, p.pooled) {
		p.hidden[i] = max(h, 0)
	}
	logit := p.apply(&net.value, p.hidden)[0]
	return float32(1 / (1 + samemath.Exp(-float64(logit))))
}

// logit returns, after run, the policy for the view's i-th cell.
func (p *pass) logit(i int) float32 { return float32(p.trunk[0][i*kernel.Chunk] * step) }

// pool puts each channel's mean and then its maximum in p.pooled.
func (p *pass) pool(activations []uint8) {
	channels, perCell := p.net.channels, step/float32(len(p.cells))
	for first := 0; first < channels; first += kernel.Chunk {
		p.net.kernel.Pool(&p.sums, &p.most, activations[first:], p.cells)
		for c, sum := range &p.sums {
			p.pooled[first+c], p.pooled[channels+first+c] = float32(sum)*perCell, float32(p.most[c])*step
		}
	}
}

// apply runs a dense layer, and returns the part of p.outputs that it fills.
func (p *pass) apply(d *dense, in []float32) []float32 {
	for first := 0; first < len(d.bias); first += kernel.Chunk {
		p.net.kernel.Weigh((*[kernel.Chunk]float32)(p.outputs[first:]), in, d.weights[first*len(in):])
	}
	for o, bias := range d.bias {
		p.outputs[o] += bias
	}
	return p.outputs[:len(d.bias)]
}
