package kernel

import (
	"encoding/binary"
	"math/bits"

	"hexane/internal/support/isa"
)

// plain is the Go twin of every other kernel, and says what each part computes.
var plain = &Kernel{
	Set: isa.Go, Filter: filterGo, Fold: foldGo, Unfold: unfoldGo,
	Pool: poolGo, Weigh: weighGo, Sweep: sweepGo, Count: countGo,
}

// triples holds one input's weights, three outputs to a word, so that one
// multiplication does three. A field is wide enough for a sum over one tap.
type triples [(Chunk + 2) / 3]int64

const fieldBits = 21

func filterGo(weights []int8) Filter {
	inputs := len(weights) / Chunk
	packed := make([]triples, inputs)
	for i, weight := range weights {
		output := i / inputs
		packed[i%inputs][output/3] += int64(weight) << (output % 3 * fieldBits)
	}
	return func(c *Convolution) { convolveGo(c, packed) }
}

func convolveGo(c *Convolution, weights []triples) {
	for i, cell := range c.Plan.cells {
		var totals [len(triples{}) * 3]int32
		for t, tap := range c.Plan.taps {
			if !c.Plan.reads(c.Plan.onBoard[i], t) {
				continue
			}
			sums := sumTap((*[Chunk]uint8)(c.In[cell+tap:]), (*[Chunk]triples)(weights[t*Chunk:]))
			for j, word := range &sums {
				// The offset makes each field positive, so that none borrows from the next.
				const half, mask = 1 << (fieldBits - 1), 1<<fieldBits - 1
				word += half | half<<fieldBits
				totals[3*j] += int32(word&mask) - half
				totals[3*j+1] += int32(word>>fieldBits&mask) - half
				totals[3*j+2] += int32(word >> (2 * fieldBits))
			}
		}
		for o, total := range totals[:Chunk] {
			// The conversion stops the compiler from fusing, which rounds differently.
			sum := float32(float32(total)*c.Scale[o]) + c.Bias[o]
			if c.Residual != nil {
				sum += c.Residual[int(cell)+o]
			}
			if c.Sums != nil {
				c.Sums[int(cell)+o] = sum
			}
			if c.Out != nil {
				c.Out[int(cell)+o] = activation(sum)
			}
		}
	}
}

func activation(sum float32) uint8 { return uint8(min(max(sum, 0), Full)) }

// sumTap skips the inputs that are zero, which is about half of them.
func sumTap(in *[Chunk]uint8, weights *[Chunk]triples) triples {
	const ones = 0x0101010101010101
	var set uint64 // input i is bit i/8 of byte i%8
	for i := range Chunk / 8 {
		set |= (binary.LittleEndian.Uint64(in[8*i:]) + Full*ones) >> 7 & ones << i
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

func poolGo(sums *[Chunk]uint32, most *[Chunk]uint8, in []uint8, cells []int32) {
	*sums, *most = [Chunk]uint32{}, [Chunk]uint8{}
	for _, cell := range cells {
		for c, activation := range (*[Chunk]uint8)(in[cell:]) {
			sums[c], most[c] = sums[c]+uint32(activation), max(most[c], activation)
		}
	}
}

func weighGo(sums *[Chunk]float32, in, weights []float32) {
	*sums = [Chunk]float32{}
	for i, x := range in {
		for o, weight := range (*[Chunk]float32)(weights[i*Chunk:]) {
			sums[o] += float32(x * weight)
		}
	}
}

func sweepGo(reached [][Floods]Lanes, ours []Lanes, order []int32, from *[3]int32) bool {
	var grew uint64
	for _, point := range order {
		here, a, b, c := &reached[point], &reached[point+from[0]], &reached[point+from[1]], &reached[point+from[2]]
		for flood := range Floods {
			flip := -uint64(flood / 2)
			for i, mine := range &ours[point] {
				added := (a[flood][i] | b[flood][i] | c[flood][i]) & (mine ^ flip) &^ here[flood][i]
				here[flood][i] |= added
				grew |= added
			}
		}
	}
	return grew != 0
}

func countGo(tallies []Tally, reached [][Floods]Lanes, points []int32, around *[6]int32) {
	for n, point := range points {
		var near [Pivotal + 1]Lanes
		for i := range near[0] {
			for _, step := range around {
				for flood := range Floods {
					near[flood][i] |= reached[point+step][flood][i]
				}
			}
			near[OwnSpan][i] = near[0][i] & near[1][i]
			near[TheirSpan][i] = near[2][i] & near[3][i]
			near[Pivotal][i] = near[OwnSpan][i] & near[TheirSpan][i]
		}
		for i := range near {
			tallies[n][i] = uint16(near[i].Count())
		}
	}
}
