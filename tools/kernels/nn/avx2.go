package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func constant(name string, words ...uint32) Mem {
	table := GLOBL(name, RODATA|NOPTR)
	for i, word := range words {
		DATA(4*i, U32(word))
	}
	return table
}

// narrowAVX2 returns a function that stores a cell's capped sums as bytes.
func narrowAVX2() func(sums []reg.VecVirtual, out Mem) {
	// Packing works within each half of a vector; this puts the channels back.
	order := constant("packOrder", 0, 4, 1, 5, 2, 6, 3, 7)
	return func(sums []reg.VecVirtual, out Mem) {
		VPACKSSDW(sums[1], sums[0], sums[0])
		VPACKSSDW(sums[3], sums[2], sums[2])
		VPACKUSWB(sums[2], sums[0], sums[0])
		VMOVDQU(order, sums[1])
		VPERMD(sums[0], sums[1], sums[0])
		VMOVDQU(sums[0], out)
	}
}

func convolveAVX2(narrow func(sums []reg.VecVirtual, out Mem)) {
	const one = pairOfOnes
	ones := constant("ones", one, one, one, one, one, one, one, one)
	for _, cells := range []int{3, 1} {
		anyWeights(convolver{name: "convolveHeavy", cells: cells, vectors: 4, vector: YMM, narrow: narrow}, ones)
	}
	for _, cells := range []int{6, 3, 1} {
		lightWeights(convolver{name: "convolveLight", cells: cells, vectors: 4, vector: YMM, narrow: narrow}, ones)
	}
}

// anyWeights widens every product, which takes a second multiplication.
func anyWeights(c convolver, table Mem) {
	c.begin()
	ones := YMM()
	VMOVDQU(table, ones)
	c.inRegisters(eachGroup(func(totals [][]reg.VecVirtual, inputs []Mem, weights Mem) {
		for i, input := range inputs {
			four := YMM()
			VPBROADCASTD(input, four)
			for j, total := range totals[i] {
				products := YMM()
				VPMADDUBSW(weights.Offset(32*j), four, products)
				VPMADDWD(ones, products, products)
				VPADDD(products, total, total)
			}
		}
	}))
	c.emit()
}

// lightWeights sums a whole tap in 16 bits and widens once. The registers hold
// those sums for half of the outputs, and the totals live on the stack.
func lightWeights(c convolver, ones Mem) {
	const line = 64
	c.begin()
	totals := Mem{Base: GP64()}
	LEAQ(AllocLocal(c.cells*bytesPerSums+line).Offset(line), totals.Base)
	ANDQ(I8(-line), totals.Base)
	c.accumulate = func(tile Mem, offsets []reg.GPVirtual) func(int) []reg.VecVirtual {
		nothing := YMM()
		zero(nothing)
		for i := range c.cells * c.vectors {
			VMOVDQU(nothing, totals.Offset(32*i))
		}
		eachTap(tile, func(in reg.Register, weights Mem) {
			for half := 0; half < bytesPerSums; half += bytesPerSums / 2 {
				for i, pair := range c.sumTap(in, offsets, weights.Offset(half)) {
					for j, sum := range pair {
						total := totals.Offset(i*bytesPerSums + half + 32*j)
						VPMADDWD(ones, sum, sum)
						VPADDD(total, sum, sum)
						VMOVDQU(sum, total)
					}
				}
			}
		})
		return func(cell int) (loaded []reg.VecVirtual) {
			for j := range c.vectors {
				loaded = append(loaded, YMM())
				VMOVDQU(totals.Offset(cell*bytesPerSums+32*j), loaded[j])
			}
			return loaded
		}
	}
	c.emit()
}
