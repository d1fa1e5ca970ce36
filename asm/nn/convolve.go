package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	groupsPerTap  = 8          // groups of four input channels
	bytesPerGroup = 128        // four weights for each of 32 outputs
	bytesPerSums  = 128        // 32 floats
	fullBits      = 0x42fe0000 // float32(127)
)

// convolver holds what differs between instruction sets.
type convolver struct {
	name string
	// cells are done at once, each in this many vectors.
	cells, vectors int
	vector         func() reg.VecVirtual
	// accumulate sums the products of a tile, and returns how to get each cell's totals.
	accumulate func(offsets []reg.GPVirtual) func(cell int) []reg.VecVirtual
	// narrow stores one cell's sums, already capped, as bytes.
	narrow func(sums []reg.VecVirtual, out Mem)
}

func (c convolver) begin() {
	TEXT(c.name, 0, "func(in, out *uint8, weights *int8, scale, bias *float32, "+
		"cells, taps []int32, residual, sums *float32, residualStep, sumsStep int)")
	Pragma("noescape")
}

func (c convolver) emit() {
	cell, left := Load(Param("cells").Base(), GP64()), AllocLocal(8)
	MOVQ(Load(Param("cells").Len(), GP64()), left)
	residual, sums := Load(Param("residual"), GP64()), Load(Param("sums"), GP64())

	Label("tile")
	offsets := make([]reg.GPVirtual, c.cells)
	for i := range c.cells {
		offsets[i] = GP64()
		MOVLQSX(Mem{Base: cell, Disp: 4 * i}, offsets[i])
	}
	c.finish(offsets, c.accumulate(offsets), residual, sums)
	for name, pointer := range []reg.Register{residual, sums} {
		step := Load(Param([]string{"residualStep", "sumsStep"}[name]), GP64())
		IMUL3Q(U32(c.cells*bytesPerSums), step, step)
		ADDQ(step, pointer)
	}
	ADDQ(U8(4*c.cells), cell)
	SUBQ(U8(c.cells), left)
	JG(LabelRef("tile"))
	VZEROUPPER()
	RET()
}

// eachTap runs body with the inputs and the weights of each tap.
func eachTap(body func(in reg.Register, weights Mem)) {
	weights, tap := Load(Param("weights"), GP64()), Load(Param("taps").Base(), GP64())
	tapsLeft := Load(Param("taps").Len(), GP64())
	Label("tap")
	in := GP64()
	MOVLQSX(Mem{Base: tap}, in)
	base, err := Param("in").Resolve()
	if err != nil {
		panic(err)
	}
	ADDQ(base.Addr, in)
	body(in, Mem{Base: weights})
	ADDQ(U32(groupsPerTap*bytesPerGroup), weights)
	ADDQ(U8(4), tap)
	DECQ(tapsLeft)
	JNZ(LabelRef("tap"))
}

// inRegisters makes c accumulate by multiply, which adds one group of inputs of
// every cell to its totals.
func (c *convolver) inRegisters(multiply func(totals [][]reg.VecVirtual, inputs []Mem, weights Mem)) {
	c.accumulate = func(offsets []reg.GPVirtual) func(int) []reg.VecVirtual {
		totals := make([][]reg.VecVirtual, c.cells)
		for i := range totals {
			for range c.vectors {
				total := c.vector()
				zero(total)
				totals[i] = append(totals[i], total)
			}
		}
		eachTap(func(in reg.Register, weights Mem) {
			for group := range groupsPerTap {
				var inputs []Mem
				for _, offset := range offsets {
					inputs = append(inputs, Mem{Base: in, Index: offset, Scale: 1, Disp: 4 * group})
				}
				multiply(totals, inputs, weights.Offset(group*bytesPerGroup))
			}
		})
		return func(cell int) []reg.VecVirtual { return totals[cell] }
	}
}

func (c convolver) finish(offsets []reg.GPVirtual, totals func(int) []reg.VecVirtual, residual, sums reg.Register) {
	full := broadcast(fullBits, c.vector())
	scale, bias, out := Load(Param("scale"), GP64()), Load(Param("bias"), GP64()), Load(Param("out"), GP64())
	for i := range offsets {
		cell := totals(i)
		for j, total := range cell {
			at := j * bytesPerSums / c.vectors
			VCVTDQ2PS(total, total)
			VMULPS(Mem{Base: scale, Disp: at}, total, total)
			VADDPS(Mem{Base: bias, Disp: at}, total, total)
			VADDPS(Mem{Base: residual, Disp: i*bytesPerSums + at}, total, total)
			VMOVUPS(total, Mem{Base: sums, Disp: i*bytesPerSums + at})
			VMINPS(full, total, total)
			VCVTTPS2DQ(total, total)
		}
		c.narrow(cell, Mem{Base: out, Index: offsets[i], Scale: 1})
	}
}

func zero(v reg.VecVirtual) {
	if v.Size() == 64 {
		VPXORD(v, v, v)
	} else {
		VPXOR(v, v, v)
	}
}

func broadcast(bits uint32, v reg.VecVirtual) reg.VecVirtual {
	scalar := GP32()
	MOVL(U32(bits), scalar)
	VMOVD(scalar, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func convolveVNNI() {
	c := convolver{name: "convolveVNNI", cells: 6, vectors: 2, vector: ZMM}
	c.begin()
	floor := ZMM()
	zero(floor)
	c.inRegisters(func(totals [][]reg.VecVirtual, inputs []Mem, weights Mem) {
		low, high := ZMM(), ZMM()
		VMOVDQU32(weights, low)
		VMOVDQU32(weights.Offset(64), high)
		for i, input := range inputs {
			four := ZMM()
			VPBROADCASTD(input, four)
			VPDPBUSD(low, four, totals[i][0])
			VPDPBUSD(high, four, totals[i][1])
		}
	})
	c.narrow = func(sums []reg.VecVirtual, out Mem) {
		for j, sum := range sums {
			VPMAXSD(floor, sum, sum)
			VPMOVDB(sum, sum.AsX())
			VMOVDQU32(sum.AsX(), out.Offset(16*j))
		}
	}
	c.emit()
}
