// Command simd generates the AVX2 kernels of internal/mcts/uct/simd, where the Go twins
// say what each one computes. Run it with go generate ./internal/mcts/uct/simd.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 8
	vectorBytes = 32
	// setBytes is the size of each of the three sets in a Route.
	setBytes = 32 * 4
)

func main() {
	ConstraintExpr("!purego")
	fromAbove := table("fromAbove", 7, 0, 1, 2, 3, 4, 5, 6)
	fromBelow := table("fromBelow", 1, 2, 3, 4, 5, 6, 7, 0)
	connects(2, fromAbove, fromBelow)
	connects(4, fromAbove, fromBelow)
	selectMove(table("indexes", 0, 1, 2, 3, 4, 5, 6, 7))
	credit()
	merge()
	Generate()
}

func table(name string, values ...uint32) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for i, v := range values {
		DATA(4*i, U32(v))
	}
	return m
}

func kernel(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

func load(m Mem) reg.VecVirtual {
	v := YMM()
	VMOVDQU(m, v)
	return v
}

// spread puts a 32-bit register in every lane.
func spread(r reg.Register) reg.VecVirtual {
	v := YMM()
	VMOVD(r, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func constant(value uint32) reg.VecVirtual {
	r := GP32()
	MOVL(U32(value), r)
	return spread(r)
}

func floatParam(name string) reg.VecVirtual {
	v := YMM()
	address, _ := Param(name).Resolve()
	VBROADCASTSS(address.Addr, v)
	return v
}

// connects floods all rows at once, eight to a register. The last row is always
// empty, so rows may wrap around from the last register to the first.
func connects(registers int, fromAbove, fromBelow Mem) {
	kernel(fmt.Sprintf("connects%dVector", registers*lanes), "func(stones *uint64, route *uint32) bool")
	stones, route := pointer("stones"), pointer("route")
	var within, reached []reg.VecVirtual
	for i := range registers {
		w, r := load(stones.Offset(2*i*vectorBytes)), YMM()
		VSHUFPS(U8(0x88), stones.Offset((2*i+1)*vectorBytes), w, w) // the low halves
		VPERMQ(U8(0xd8), w, w)
		VPAND(route.Offset(i*vectorBytes), w, w)
		VPAND(route.Offset(setBytes+i*vectorBytes), w, r)
		within, reached = append(within, w), append(reached, r)
	}
	above, below := load(fromAbove), load(fromBelow)

	// step passes each row's points down (or up) to the next row.
	step := func(down bool) {
		var moved []reg.VecVirtual
		for _, r := range reached {
			m := YMM()
			if down {
				VPSRLD(U8(1), r, m)
			} else {
				VPADDD(r, r, m)
			}
			VPOR(m, r, r)
			if down {
				VPERMD(r, above, m)
			} else {
				VPERMD(r, below, m)
			}
			moved = append(moved, m)
		}
		for i, r := range reached {
			m := YMM()
			if down {
				VPBLENDD(U8(0x01), moved[(i+registers-1)%registers], moved[i], m)
			} else {
				VPBLENDD(U8(0x80), moved[(i+1)%registers], moved[i], m)
			}
			VPOR(m, r, r)
			VPAND(within[i], r, r)
		}
	}
	// Lanes only gain bits, so any change shows in their sum, which cannot
	// overflow while a row is at most 30 bits wide.
	sum := func() reg.VecVirtual {
		total := YMM()
		VPADDD(reached[0], reached[1], total)
		for _, r := range reached[2:] {
			VPADDD(r, total, total)
		}
		return total
	}

	Label("grow")
	before := sum()
	for _, down := range []bool{true, true, true, false} { // most paths run down
		step(down)
	}
	VPXOR(sum(), before, before)
	VPTEST(before, before)
	JNZ(LabelRef("grow"))

	for i, r := range reached {
		VPAND(route.Offset(2*setBytes+i*vectorBytes), r, r)
	}
	arrived, result := sum(), GP8()
	VPTEST(arrived, arrived)
	SETNE(result)
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func selectMove(indexes Mem) {
	kernel("selectVector", "func(table *int32, width int, bias, explore float32) int32")
	visits, width := pointer("table"), Load(Param("width"), GP64())
	column := func(base Mem, n uint8) Mem { return base.Idx(width, 4*n) }
	raveVisits, links, left := Mem{Base: GP64()}, Mem{Base: GP64()}, GP64()
	LEAQ(column(visits, 2), raveVisits.Base)
	LEAQ(column(raveVisits, 2), links.Base)
	MOVQ(width, left)
	inverseRoot := constant(0x5f3759df)
	bias, explore := floatParam("bias"), floatParam("explore")
	one, scoreMask, signBit := constant(0x3f800000), constant(^uint32(1023)), constant(1<<31)
	index, stride, best := load(indexes), constant(lanes), constant(^uint32(0))

	Label("next")
	n, wins, raveN, raveWins, weight, t := YMM(), YMM(), YMM(), YMM(), YMM(), YMM()
	VCVTDQ2PS(visits, n)
	VCVTDQ2PS(column(visits, 1), wins)
	VCVTDQ2PS(raveVisits, raveN)
	VCVTDQ2PS(column(raveVisits, 1), raveWins)
	VMULPS(bias, raveN, weight)
	VADDPS(one, weight, weight)
	VMULPS(weight, wins, wins)
	VADDPS(raveWins, wins, wins)
	VMULPS(weight, n, t)
	VADDPS(raveN, t, t)
	VDIVPS(t, wins, wins)
	VADDPS(one, n, n)
	VPSRLD(U8(1), n, n)
	VPSUBD(n, inverseRoot, n)
	VADDPS(column(links, 1), explore, t)
	VMULPS(t, n, n)
	VADDPS(n, wins, wins)
	VPAND(scoreMask, wins, wins)
	VPAND(links, signBit, t) // a closed move's score turns negative
	VPOR(index, t, t)
	VPOR(t, wins, wins)
	VPMAXSD(wins, best, best)
	VPADDD(stride, index, index)
	advance(left, visits, raveVisits, links)

	half, result := XMM(), GP32()
	VEXTRACTI128(U8(1), best, half)
	VPMAXSD(half, best.AsX(), best.AsX())
	for _, order := range []U8{0x4e, 0xb1} {
		VPSHUFD(order, best.AsX(), half)
		VPMAXSD(half, best.AsX(), best.AsX())
	}
	VMOVD(best.AsX(), result)
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// advance moves pointers on by a vector and loops while lanes are left.
func advance(left reg.Register, pointers ...Mem) {
	for _, p := range pointers {
		ADDQ(U8(vectorBytes), p.Base)
	}
	SUBQ(U8(lanes), left)
	JG(LabelRef("next"))
}

func credit() {
	kernel("creditVector", "func(raveVisits *int32, owners *int8, width int, owner, won int32)")
	visits, owners, width := pointer("raveVisits"), pointer("owners"), Load(Param("width"), GP64())
	owner, won := spread(Load(Param("owner"), GP32())), spread(Load(Param("won"), GP32()))
	wins, left := visits.Idx(width, 4), GP64()
	MOVQ(width, left)

	Label("next")
	mine := YMM()
	VPMOVSXBD(owners, mine)
	VPCMPEQD(owner, mine, mine)
	n := load(visits)
	VPSUBD(mine, n, n)
	VMOVDQU(n, visits)
	VPAND(won, mine, mine)
	VPADDD(wins, mine, mine)
	VMOVDQU(mine, wins)
	ADDQ(U8(lanes), owners.Base)
	advance(left, visits)
	VZEROUPPER()
	RET()
}

func merge() {
	kernel("mergeVector", "func(shared, private, base *int32, count int)")
	shared, private, base := pointer("shared"), pointer("private"), pointer("base")
	left := Load(Param("count"), GP64())

	Label("next")
	v := load(private)
	VPSUBD(base, v, v)
	VPADDD(shared, v, v)
	VMOVDQU(v, shared)
	advance(left, shared, private, base)
	VZEROUPPER()
	RET()
}
