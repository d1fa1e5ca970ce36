package nn

import (
	"encoding/binary"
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
	trunk                [][]float32
	zeros, discard       []float32
	pooled, bias, hidden []float32
	job                  convolution
}

func newPass(net *Network, v *view, k *kernel) *pass {
	p := &pass{
		net: net, kernel: k,
		a: aligned[uint8](v.size() * net.channels), b: aligned[uint8](v.size() * net.channels),
		zeros: aligned[float32](tile * chunk), discard: aligned[float32](tile * chunk),
		pooled: make([]float32, 2*net.channels), bias: make([]float32, net.channels),
		hidden: make([]float32, len(net.hidden.bias)),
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
			net.context.apply(p.pooled, p.bias)
			for c := range p.bias {
				p.bias[c] += l.bias[c]
			}
			bias = p.bias
		}
		endsBlock, isHead := i%2 == 0, i == len(net.layers)-1
		for c, weights := range l.weights {
			first := c * chunk
			p.job = convolution{
				in: in, out: out[first:], weights: weights, light: l.light, cells: p.tiled, taps: p.wideTaps,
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
	net.hidden.apply(p.pooled, p.hidden)
	for i, h := range p.hidden {
		p.hidden[i] = max(h, 0)
	}
	var logit [1]float32
	net.value.apply(p.hidden, logit[:])
	return float32(1 / (1 + math.Exp(-float64(logit[0]))))
}

// logit returns, after run, the policy for the view's i-th cell.
func (p *pass) logit(i int) float32 { return p.trunk[0][i*chunk] * step }

// pool puts each channel's mean and then its maximum in p.pooled, eight
// channels to a word.
func (p *pass) pool(activations []uint8) {
	const (
		evenBytes = 0x00ff00ff00ff00ff
		highBits  = 0x8080808080808080
		batch     = math.MaxUint16 / full // cells that a 16-bit sum can take
	)
	channels := p.net.channels
	for first := 0; first < channels; first += 8 {
		var sums [8]uint32
		var most uint64
		for cells := p.cells; len(cells) > 0; cells = cells[min(batch, len(cells)):] {
			var even, odd uint64
			for _, cell := range cells[:min(batch, len(cells))] {
				word := binary.LittleEndian.Uint64(activations[int(cell)+first:])
				even, odd = even+word&evenBytes, odd+word>>8&evenBytes
				larger := ((word | highBits) - most) & highBits
				most ^= (most ^ word) & (larger - larger>>7)
			}
			for i := range 4 {
				sums[2*i] += uint32(uint16(even >> (16 * i)))
				sums[2*i+1] += uint32(uint16(odd >> (16 * i)))
			}
		}
		for i, sum := range sums {
			p.pooled[first+i] = float32(sum) * step / float32(len(p.cells))
			p.pooled[channels+first+i] = float32(uint8(most>>(8*i))) * step
		}
	}
}

func (d *dense) apply(in, out []float32) {
	for o := range out {
		// Four chains hide the adder's latency. The conversions forbid fusing,
		// so that every CPU rounds alike.
		var s0, s1, s2, s3 float32
		x, w := in, d.weights[o*len(in):]
		for ; len(x) >= 4 && len(w) >= 4; x, w = x[4:], w[4:] {
			s0, s1 = s0+float32(x[0]*w[0]), s1+float32(x[1]*w[1])
			s2, s3 = s2+float32(x[2]*w[2]), s3+float32(x[3]*w[3])
		}
		out[o] = s0 + s1 + s2 + s3 + d.bias[o]
	}
}
