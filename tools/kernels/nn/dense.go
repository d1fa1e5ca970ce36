package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// chunkOfZeros returns the vectors that hold 32 bits for each of 32 channels.
func chunkOfZeros() (vectors [4]reg.VecVirtual) {
	for i := range vectors {
		vectors[i] = YMM()
		zero(vectors[i])
	}
	return vectors
}

// eachItem runs body with the address of each item, of so many words, of the named slice.
func eachItem(param string, words uint8, body func(item Mem)) {
	item, left := Load(Param(param).Base(), GP64()), Load(Param(param).Len(), GP64())
	Label("item")
	body(Mem{Base: item})
	ADDQ(U8(4*words), item)
	SUBQ(U8(words), left)
	JNZ(LabelRef("item"))
}

func storeChunk(vectors [4]reg.VecVirtual, param string) {
	out := Mem{Base: Load(Param(param), GP64())}
	for i, vector := range vectors {
		VMOVDQU(vector, out.Offset(32*i))
	}
}

func pool() {
	TEXT("poolVector", NOSPLIT, "func(sums *[32]uint32, most *[32]uint8, in *uint8, cells []int32)")
	Pragma("noescape")
	in, sums, most := Load(Param("in"), GP64()), chunkOfZeros(), YMM()
	zero(most)
	eachItem("cells", 1, func(cell Mem) {
		at := Mem{Base: in, Index: GP64(), Scale: 1}
		MOVLQSX(cell, at.Index)
		VPMAXUB(at, most, most)
		for i, sum := range sums {
			wide := YMM()
			VPMOVZXBD(at.Offset(8*i), wide)
			VPADDD(wide, sum, sum)
		}
	})
	storeChunk(sums, "sums")
	VMOVDQU(most, Mem{Base: Load(Param("most"), GP64())})
	VZEROUPPER()
	RET()
}

func weigh() {
	TEXT("weighVector", NOSPLIT, "func(sums *[32]float32, in []float32, weights *float32)")
	Pragma("noescape")
	weights, sums := Mem{Base: Load(Param("weights"), GP64())}, chunkOfZeros()
	eachItem("in", 1, func(input Mem) {
		factor := YMM()
		VBROADCASTSS(input, factor)
		for i, sum := range sums {
			product := YMM()
			VMULPS(weights.Offset(32*i), factor, product)
			VADDPS(product, sum, sum)
		}
		ADDQ(U32(bytesPerSums), weights.Base)
	})
	storeChunk(sums, "sums")
	VZEROUPPER()
	RET()
}
