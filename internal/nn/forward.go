package nn

import (
	"math"
	"unsafe"
)

// step is the worth of one unit of activation: the trainer clips at 6.
const step = 6.0 / full

// pass holds the buffers to run a network on one view.
type pass struct {
	net    *Network
	kernel *kernel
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
	sums           [chunk]uint32
	most           [chunk]uint8
	job            convolution
}

func newPass(net *Network, v *view, k *kernel) *pass {
	p := &pass{
		net: net, kernel: k,
		a: aligned[uint8](v.size() * net.channels), b: aligned[uint8](v.size() * net.channels),
		zeros: aligned[float32](tile * chunk), discard: aligned[float32](tile * chunk),
		pooled: make([]float32, 2*net.channels), hidden: make([]float32, len(net.hidden.bias)),
	}
	stride := int32(net.channels)
	for i := range (len(v.points) + tile - 1) / tile * tile {
		p.tiled = append(p.tiled, v.points[min(i, len(v.points)-1)]*stride)
	}
	p.cells = p.tiled[:len(v.points)]
	for _, offset := range append([]int32{0}, v.around[:]...) {
		p.stemTaps = append(p.stemTaps, offset*stride)
		for first := int32(0); first < stride; first += chunk {
			p.wideTaps = append(p.wideTaps, offset*stride+first)
		}
	}
	for range net.channels / chunk {
		// The spare cell keeps a small board's from being taken for a shared tile.
		p.trunk = append(p.trunk, aligned[float32]((len(p.tiled)+1)*chunk))
	}
	return p
}

// aligned returns a slice that starts on a cache line, so that no vector
// straddles two.
func aligned[T uint8 | int8 | float32](n int) []T {
	const line = 64
	buffer := make([]T, n+line)
	skip := -uintptr(unsafe.Pointer(&buffer[0])) % line / unsafe.Sizeof(buffer[0])
	return buffer[skip:][:n]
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
			first := c * chunk
			p.job = convolution{
				in: in, out: out[first:], filter: filter, cells: p.tiled, taps: p.wideTaps,
				scale: (*[chunk]float32)(l.scale[first:]), bias: (*[chunk]float32)(bias[first:]),
				residual: p.zeros, sums: p.discard,
			}
			if endsBlock || isHead {
				p.job.sums = p.trunk[c]
			}
			if i == 0 {
				p.job.taps = p.stemTaps
			} else if endsBlock {
				p.job.residual = p.trunk[c]
			}
			p.kernel.convolve(&p.job)
		}
		in, out = out, in
	}
	p.pool(in)
	for i, h := range p.apply(&net.hidden, p.pooled) {
		p.hidden[i] = max(h, 0)
	}
	logit := p.apply(&net.value, p.hidden)[0]
	return float32(1 / (1 + math.Exp(-float64(logit))))
}

// logit returns, after run, the policy for the view's i-th cell.
func (p *pass) logit(i int) float32 { return p.trunk[0][i*chunk] * step }

// pool puts each channel's mean and then its maximum in p.pooled.
func (p *pass) pool(activations []uint8) {
	channels, perCell := p.net.channels, step/float32(len(p.cells))
	for first := 0; first < channels; first += chunk {
		p.kernel.pool(&p.sums, &p.most, activations[first:], p.cells)
		for c, sum := range &p.sums {
			p.pooled[first+c], p.pooled[channels+first+c] = float32(sum)*perCell, float32(p.most[c])*step
		}
	}
}

// apply runs a dense layer, and returns the part of p.outputs that it fills.
func (p *pass) apply(d *dense, in []float32) []float32 {
	for first := 0; first < len(d.bias); first += chunk {
		p.kernel.weigh((*[chunk]float32)(p.outputs[first:]), in, d.weights[first*len(in):])
	}
	for o, bias := range d.bias {
		p.outputs[o] += bias
	}
	return p.outputs[:len(d.bias)]
}
