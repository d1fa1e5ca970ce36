package nn

import (
	"math"

	"hexane/board"
	"hexane/internal/nn/features"
	"hexane/internal/nn/kernel"
	"hexane/internal/support/samemath"
)

// step is the worth of one unit of activation: the trainer clips at 6.
const step = 6.0 / kernel.Full

// pass holds the buffers to run a network on one view.
type pass struct {
	net *Network
	// plans goes by what a layer reads.
	plans [stencils]*kernel.Plan
	// cells has each cell's offset in the buffers.
	cells []int32
	// a and b take turns as input and output; points off the board stay zero.
	a, b []uint8
	// trunk is the residual stream, laid out like them.
	trunk          []float32
	pooled, hidden []float32
	// sizeWeight lets a mean over the board act as a sum.
	sizeWeight float32
	outputs    [max(maxChannels, maxHidden)]float32
	sums       [kernel.Chunk]uint32
	most       [kernel.Chunk]uint8
	job        kernel.Convolution
}

func newPass(net *Network, v *features.View) *pass {
	p := &pass{
		net: net,
		a:   kernel.Aligned[uint8](v.Size() * net.channels), b: kernel.Aligned[uint8](v.Size() * net.channels),
		trunk:  kernel.Aligned[float32](v.Size() * net.channels),
		pooled: make([]float32, poolings*net.channels), hidden: make([]float32, len(net.hidden.bias)),
	}
	var across [6]int32
	for i, step := range v.Around {
		across[i] = step + v.Around[(i+1)%6]
	}
	p.plans = [...]*kernel.Plan{
		planesAround: kernel.NewPlan(v.Points, v.Around, net.channels, features.Planes),
		neighbours:   kernel.NewPlan(v.Points, v.Around, net.channels, net.channels),
		bridges:      kernel.NewPlan(v.Points, across, net.channels, net.channels),
	}
	p.cells = p.plans[neighbours].Cells()
	p.sizeWeight = float32((math.Sqrt(float64(len(v.Points))) - 12) / 6)
	return p
}

// run returns the win rate of the inputs in p.a, and overwrites them.
func (p *pass) run() float32 {
	net, in, out := p.net, p.a, p.b
	for i := range net.layers {
		l := &net.layers[i]
		bias := l.bias
		if l.context != nil {
			p.pool(in)
			bias = p.apply(l.context, p.pooled)
			for c := range bias {
				bias[c] += l.bias[c]
			}
		}
		endsBlock, isHead := i%2 == 0, i == len(net.layers)-1
		for c, filter := range l.filters {
			first := c * kernel.Chunk
			p.job = kernel.Convolution{
				Plan: p.plans[l.reads], In: in, Out: out[first:],
				Scale: (*[kernel.Chunk]float32)(l.scale[first:]), Bias: (*[kernel.Chunk]float32)(bias[first:]),
			}
			if endsBlock || isHead {
				p.job.Sums = p.trunk[first:]
			}
			if endsBlock && i > 0 {
				p.job.Residual = p.trunk[first:]
			}
			filter(&p.job)
		}
		in, out = out, in
	}
	p.pool(in)
	for i, h := range p.apply(net.hidden, p.pooled) {
		p.hidden[i] = max(h, 0)
	}
	logit := p.apply(net.value, p.hidden)[0]
	return float32(1 / (1 + samemath.Exp(-float64(logit))))
}

// choice returns, after run, what the heads say of the view's i-th cell.
func (p *pass) choice(i int, move board.Move) Choice {
	heads := p.trunk[p.cells[i]:]
	return Choice{Move: move, Logit: heads[0] * step, Advantage: heads[p.net.advantageChannel] * p.net.advantageUnit}
}

// pool fills p.pooled, by pooling and then channel.
func (p *pass) pool(activations []uint8) {
	channels, perCell := p.net.channels, step/float32(len(p.cells))
	for first := 0; first < channels; first += kernel.Chunk {
		p.net.kernel.Pool(&p.sums, &p.most, activations[first:], p.cells)
		for c, sum := range &p.sums {
			mean, at := float32(sum)*perCell, first+c
			p.pooled[at], p.pooled[channels+at], p.pooled[2*channels+at] = mean, float32(p.most[c])*step, mean*p.sizeWeight
		}
	}
}

// apply runs a dense layer, and returns the part of p.outputs that it fills.
func (p *pass) apply(d *dense, in []float32) []float32 {
	in = in[:d.inputs]
	for first := 0; first < len(d.bias); first += kernel.Chunk {
		p.net.kernel.Weigh((*[kernel.Chunk]float32)(p.outputs[first:]), in, d.weights[first*len(in):])
	}
	for o, bias := range d.bias {
		p.outputs[o] += bias
	}
	return p.outputs[:len(d.bias)]
}
