package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func convolveAVX512() {
	for _, cells := range []int{6, 3, 1} {
		withVNNI(begin512("convolveVNNI", cells))
		withoutVNNI(begin512("convolveWide", cells))
	}
}

func begin512(name string, cells int) convolver {
	c := convolver{name: name, cells: cells, vectors: 2, vector: ZMM}
	c.begin()
	floor := ZMM()
	zero(floor)
	c.narrow = func(sums []reg.VecVirtual, out Mem) {
		for j, sum := range sums {
			VPMAXSD(floor, sum, sum)
			VPMOVDB(sum, sum.AsX())
			VMOVDQU32(sum.AsX(), out.Offset(16*j))
		}
	}
	return c
}

func withVNNI(c convolver) {
	c.inRegisters(eachGroup(func(totals [][]reg.VecVirtual, inputs []Mem, weights Mem) {
		low, high := ZMM(), ZMM()
		VMOVDQU32(weights, low)
		VMOVDQU32(weights.Offset(64), high)
		for i, input := range inputs {
			four := ZMM()
			VPBROADCASTD(input, four)
			VPDPBUSD(low, four, totals[i][0])
			VPDPBUSD(high, four, totals[i][1])
		}
	}))
	c.emit()
}

// withoutVNNI is lightWeights with registers enough for all outputs and the totals.
func withoutVNNI(c convolver) {
	ones := broadcast(pairOfOnes, ZMM())
	c.inRegisters(func(totals [][]reg.VecVirtual, in reg.Register, offsets []reg.GPVirtual, weights Mem) {
		for i, pair := range c.sumTap(in, offsets, weights) {
			for j, sum := range pair {
				VPMADDWD(ones, sum, sum)
				VPADDD(sum, totals[i][j], totals[i][j])
			}
		}
	})
	c.emit()
}
