package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const fullBytes = 0x7f7f7f7f

func fold() {
	TEXT("foldVector", NOSPLIT, "func(out, in *uint8, folds []int32)")
	Pragma("noescape")
	out, in, full := Load(Param("out"), GP64()), Load(Param("in"), GP64()), broadcast(fullBytes, YMM())
	eachItem("folds", 3, func(item Mem) {
		var at [3]Mem
		for i, base := range []reg.Register{in, in, out} {
			at[i] = Mem{Base: base, Index: GP64(), Scale: 1}
			MOVLQSX(item.Offset(4*i), at[i].Index)
		}
		first, twin, even := YMM(), YMM(), YMM()
		VMOVDQU(at[0], first)
		VMOVDQU(at[1], twin)
		VPAVGB(first, twin, even)
		VPXOR(full, twin, twin)
		VPAVGB(first, twin, twin)
		VMOVDQU(even, at[2])
		VMOVDQU(twin, at[2].Offset(32))
	})
	VZEROUPPER()
	RET()
}

func unfold(narrow func(sums []reg.VecVirtual, out Mem)) {
	TEXT("unfoldVector", NOSPLIT, "func(first, twin *uint8, even, odd *float32, cells []int32)")
	Pragma("noescape")
	full, cell := broadcast(fullBits, YMM()), GP64()
	place := func(param string, scale uint8) Mem {
		return Mem{Base: Load(Param(param), GP64()), Index: cell, Scale: scale}
	}
	first, twin, even, odd := place("first", 1), place("twin", 1), place("even", 4), place("odd", 4)
	eachItem("cells", 1, func(item Mem) {
		MOVLQSX(item, cell)
		var sums, differences []reg.VecVirtual
		for at := 0; at < bytesPerSums; at += 32 {
			e, o, sum := YMM(), YMM(), YMM()
			VMOVUPS(even.Offset(at), e)
			VMOVUPS(odd.Offset(at), o)
			VADDPS(o, e, sum)
			VSUBPS(o, e, e)
			for _, v := range []reg.VecVirtual{sum, e} {
				VMINPS(full, v, v)
				VCVTTPS2DQ(v, v)
			}
			sums, differences = append(sums, sum), append(differences, e)
		}
		narrow(sums, first)
		narrow(differences, twin)
	})
	VZEROUPPER()
	RET()
}
