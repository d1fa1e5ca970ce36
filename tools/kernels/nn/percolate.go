package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A point has four floods of 256 lanes: 32 bytes each, 128 in all.
const (
	floods     = 4
	laneBytes  = 32
	pointShift = 7
)

// neighbours returns reached moved by each of n offsets in the named parameter.
func neighbours(reached reg.Register, param string, n int) []reg.Register {
	offsets := Load(Param(param), GP64())
	var bases []reg.Register
	for i := range n {
		base := GP64()
		MOVLQSX(Mem{Base: offsets, Disp: 4 * i}, base)
		SHLQ(U8(pointShift), base)
		ADDQ(reached, base)
		bases = append(bases, base)
	}
	return bases
}

// union returns one flood's lanes that have reached any neighbour of a point.
func union(bases []reg.Register, at reg.Register, flood int) reg.VecVirtual {
	lanes := YMM()
	for i, base := range bases {
		from := Mem{Base: base, Index: at, Scale: 4, Disp: flood * laneBytes}
		if i == 0 {
			VMOVDQU(from, lanes)
		} else {
			VPOR(from, lanes, lanes)
		}
	}
	return lanes
}

// eachPoint runs body with each point of the named slice, times laneBytes.
func eachPoint(param string, body func(at reg.Register)) {
	eachItem(param, 1, func(point Mem) {
		at := GP64()
		MOVLQSX(point, at)
		SHLQ(U8(pointShift-2), at)
		body(at)
	})
}

func sweep() {
	TEXT("sweepVector", NOSPLIT, "func(reached, ours *uint64, order []int32, from *int32) bool")
	Pragma("noescape")
	reached, ours := Load(Param("reached"), GP64()), Load(Param("ours"), GP64())
	bases := neighbours(reached, "from", 3)
	grew := YMM()
	zero(grew)
	eachPoint("order", func(at reg.Register) {
		mine := YMM()
		VMOVDQU(Mem{Base: ours, Index: at, Scale: 1}, mine)
		for flood := range floods {
			lanes, old := union(bases, at, flood), YMM()
			here := Mem{Base: reached, Index: at, Scale: 4, Disp: flood * laneBytes}
			if flood < floods/2 {
				VPAND(lanes, mine, lanes)
			} else {
				VPANDN(lanes, mine, lanes)
			}
			VMOVDQU(here, old)
			VPOR(old, lanes, lanes)
			VMOVDQU(lanes, here)
			VPXOR(lanes, old, old)
			VPOR(old, grew, grew)
		}
	})
	result := GP8()
	VPTEST(grew, grew)
	SETNE(result)
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func count() {
	TEXT("countVector", NOSPLIT, "func(tallies *uint16, reached *uint64, points []int32, around *int32)")
	Pragma("noescape")
	const counts, tallyBytes = 7, 16
	scratch := AllocLocal(counts * laneBytes)
	tallies := Load(Param("tallies"), GP64())
	bases := neighbours(Load(Param("reached"), GP64()), "around", 6)
	eachPoint("points", func(at reg.Register) {
		var near []reg.VecVirtual
		for flood := range floods {
			near = append(near, union(bases, at, flood))
		}
		for i := 0; len(near) < counts; i += 2 {
			both := YMM()
			VPAND(near[i], near[i+1], both)
			near = append(near, both)
		}
		for i, lanes := range near {
			VMOVDQU(lanes, scratch.Offset(i*laneBytes))
		}
		for i := range counts {
			total, part := GP64(), GP64()
			POPCNTQ(scratch.Offset(i*laneBytes), total)
			for word := 1; word < laneBytes/8; word++ {
				POPCNTQ(scratch.Offset(i*laneBytes+8*word), part)
				ADDQ(part, total)
			}
			MOVW(total.As16(), Mem{Base: tallies, Disp: 2 * i})
		}
		ADDQ(U8(tallyBytes), tallies)
	})
	VZEROUPPER()
	RET()
}
