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
	// stretches goes by what a layer reads.
	stretches [stencils][]kernel.Stretch
	// With twins, a layer's inputs are folded first, and its sums unfolded after. Those
	// that do not go to the trunk pass through inner.
	folded []uint8
	inner  []float32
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
	stem := kernel.NewPlan(v.Points, v.Around, net.channels, features.Planes)
	p.stretches[planesAround], p.cells = []kernel.Stretch{{Plan: stem}}, stem.Cells()
	for reads, around := range map[stencil][6]int32{neighbours: v.Around, bridges: across} {
		if !net.twins {
			p.stretches[reads] = []kernel.Stretch{{Plan: kernel.NewPlan(v.Points, around, net.channels, net.channels)}}
			continue
		}
		var size int
		if p.stretches[reads], size = kernel.Folded(v.Points, around, net.channels); p.folded == nil {
			p.folded, p.inner = kernel.Aligned[uint8](size), kernel.Aligned[float32](len(p.trunk))
		}
	}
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
		var residual, sums []float32
		switch endsBlock, isHead := i%2 == 0, i == len(net.layers)-1; {
		case endsBlock && i > 0:
			residual, sums = p.trunk, p.trunk
		case endsBlock || isHead:
			sums = p.trunk
		default:
			sums = p.inner
		}
		for s := range p.stretches[l.reads] {
			p.convolve(l, &p.stretches[l.reads][s], in, out, bias, residual, sums)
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

// convolve runs a layer on a stretch. Without twins, sums may be nil as well as residual.
func (p *pass) convolve(l *layer, s *kernel.Stretch, in, out []uint8, bias, residual, sums []float32) {
	k, half, job := p.net.kernel, p.net.channels/2, &p.job
	job.Plan, job.In, job.Out, job.Residual, job.Sums = s.Plan, in, nil, nil, nil
	if s.Folds != nil {
		k.Fold(p.folded, in, s.Folds)
		job.In = p.folded
	}
	for c, filter := range l.filters {
		channel := c * kernel.Chunk
		if s.Folds != nil && channel == half {
			job.In = p.folded[kernel.Chunk:]
		}
		job.Scale, job.Bias = (*[kernel.Chunk]float32)(l.scale[channel:]), (*[kernel.Chunk]float32)(bias[channel:])
		if !p.net.twins {
			job.Out = out[s.First+channel:]
		}
		if sums != nil {
			job.Sums = sums[s.First+channel:]
		}
		if residual != nil {
			job.Residual = residual[s.First+channel:]
		}
		filter(job)
	}
	for at := s.First; p.net.twins && at < s.First+half; at += kernel.Chunk {
		k.Unfold(out[at:], sums[at:], half, s.Plan.Cells())
	}
}

// choice returns, after run, what the heads say of the view's i-th cell.
func (p *pass) choice(i int, move board.Move) Choice {
	heads := p.trunk[p.cells[i]:]
	return Choice{Move: move, Logit: heads[0] * step, Advantage: heads[p.net.advantageChannel] * step}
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
