package nn

import (
	"encoding/binary"
	"math/bits"
)

// The kernels work on chunks of 32 channels and tiles of 6 cells.
const (
	chunk = 32
	tile  = 6
)

// convolution is one chunk of one layer's outputs over the whole board. For
// each cell and channel it computes
//
//	sum = float32(Σ weight × in) × scale + bias + residual
//
// and stores sum in sums, and its floor within 0..full in out.
type convolution struct {
	in, out     []uint8
	filter      *filter
	scale, bias *[chunk]float32
	// cells has each cell's byte offset in in and out, padded to whole tiles.
	// taps has the offset from there of each chunk of inputs.
	cells, taps []int32
	// residual and sums hold one chunk for each of cells. If one of them is a
	// single tile, it serves for every tile.
	residual, sums []float32
}

// kernel is one implementation of the hot loops. All give identical results.
type kernel struct {
	name     string
	convolve func(c *convolution)
	pool     func(sums *[chunk]uint32, most *[chunk]uint8, in []uint8, cells []int32)
	weigh    func(sums *[chunk]float32, in, weights []float32)
	sweep    func(reached [][edges]lanes, ours []lanes, order []int32, from *[3]int32) bool
	count    func(tallies []tally, reached [][edges]lanes, points []int32, around *[6]int32)
}

var portable = &kernel{name: "go", convolve: convolveGo, pool: poolGo, weigh: weighGo, sweep: sweepGo, count: countGo}

// Kernel names the code that networks run on with this CPU.
func Kernel() string { return kernels()[0].name }

func convolveGo(c *convolution) {
	weights := c.filter.triples()
	for i, cell := range c.cells {
		var totals [len(triples{}) * 3]int32
		for t, tap := range c.taps {
			sums := sumTap((*[chunk]uint8)(c.in[cell+tap:]), (*[chunk]triples)(weights[t*chunk:]))
			for j, word := range &sums {
				// The offset makes each field positive, so that none borrows from the next.
				const half, mask = 1 << (fieldBits - 1), 1<<fieldBits - 1
				word += half | half<<fieldBits
				totals[3*j] += int32(word&mask) - half
				totals[3*j+1] += int32(word>>fieldBits&mask) - half
				totals[3*j+2] += int32(word >> (2 * fieldBits))
			}
		}
		residual, sums := c.residual[i*chunk%len(c.residual):], c.sums[i*chunk%len(c.sums):]
		for o, total := range totals[:chunk] {
			// The conversion stops the compiler from fusing, which rounds differently.
			sum := float32(float32(total)*c.scale[o]) + c.bias[o] + residual[o]
			sums[o] = sum
			c.out[int(cell)+o] = uint8(min(max(sum, 0), full))
		}
	}
}

// sumTap skips the inputs that are zero, which is about half of them.
func sumTap(in *[chunk]uint8, weights *[chunk]triples) triples {
	const ones = 0x0101010101010101
	var set uint64 // input i is bit i/8 of byte i%8
	for i := range chunk / 8 {
		set |= (binary.LittleEndian.Uint64(in[8*i:]) + full*ones) >> 7 & ones << i
	}
	var s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10 int64 // an array would not stay in registers
	for ; set != 0; set &= set - 1 {
		bit := bits.TrailingZeros64(set)
		i := bit&3<<3 | bit>>3&7
		x, w := int64(in[i]), &weights[i]
		s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
		s4, s5, s6, s7 = s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
		s8, s9, s10 = s8+x*w[8], s9+x*w[9], s10+x*w[10]
	}
	return triples{s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10}
}

// poolGo finds the sum and the maximum over the cells of a chunk of channels.
func poolGo(sums *[chunk]uint32, most *[chunk]uint8, in []uint8, cells []int32) {
	*sums, *most = [chunk]uint32{}, [chunk]uint8{}
	for _, cell := range cells {
		for c, activation := range (*[chunk]uint8)(in[cell:]) {
			sums[c], most[c] = sums[c]+uint32(activation), max(most[c], activation)
		}
	}
}

// weighGo takes a chunk of weights for each input.
func weighGo(sums *[chunk]float32, in, weights []float32) {
	*sums = [chunk]float32{}
	for i, x := range in {
		for o, weight := range (*[chunk]float32)(weights[i*chunk:]) {
			sums[o] += float32(x * weight)
		}
	}
}
