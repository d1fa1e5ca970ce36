package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	groupsPerTap  = 8          // groups of four input channels
	bytesPerGroup = 128        // four weights for each of 32 outputs
	bytesPerSums  = 128        // 32 floats
	fullBits      = 0x42fe0000 // float32(127)
	pairOfOnes    = 0x00010001
)

// convolver holds what differs between instruction sets.
type convolver struct {
	name string
	// cells are done at once, each in this many vectors.
	cells, vectors int
	vector         func() reg.VecVirtual
	// accumulate sums the products of a tile, and returns how to get each cell's totals.
	accumulate func(tile Mem, offsets []reg.GPVirtual) func(cell int) []reg.VecVirtual
	// narrow stores one cell's sums, already capped, as bytes.
	narrow func(sums []reg.VecVirtual, out Mem)
}

func (c convolver) begin() {
	TEXT(fmt.Sprint(c.name, c.cells), 0, "func(in, out *uint8, weights *int8, scale, bias, residual, sums *float32, tiles []int32)")
	Pragma("noescape")
}

// emit walks a run of tiles, which Plan.tiles in package kernel describes.
func (c convolver) emit() {
	tile, end := Mem{Base: Load(Param("tiles").Base(), GP64())}, Load(Param("tiles").Len(), GP64())
	LEAQ(tile.Idx(end, 4), end)

	Label("tile")
	offsets := make([]reg.GPVirtual, c.cells)
	for i := range c.cells {
		offsets[i] = GP64()
		MOVLQSX(tile.Offset(4*i), offsets[i])
	}
	ADDQ(U8(4*c.cells), tile.Base)
	c.finish(offsets, c.accumulate(tile, offsets))
	CMPQ(tile.Base, end)
	JB(LabelRef("tile"))
	VZEROUPPER()
	RET()
}

// eachTap runs body with the inputs and the weights of each of a tile's taps, and
// moves past them.
func eachTap(tile Mem, body func(in reg.Register, weights Mem)) {
	left := GP32()
	MOVL(tile, left)
	ADDQ(U8(4), tile.Base)
	Label("tap")
	var at [2]reg.Register
	for i, name := range []string{"in", "weights"} {
		base, err := Param(name).Resolve()
		if err != nil {
			panic(err)
		}
		at[i] = GP64()
		MOVLQSX(tile.Offset(4*i), at[i])
		ADDQ(base.Addr, at[i])
	}
	body(at[0], Mem{Base: at[1]})
	ADDQ(U8(8), tile.Base)
	DECL(left)
	JNZ(LabelRef("tap"))
}

// tapAdder adds one tap of every cell to its totals.
type tapAdder func(totals [][]reg.VecVirtual, in reg.Register, offsets []reg.GPVirtual, weights Mem)

// eachGroup adds a tap by multiply, which adds one group of inputs.
func eachGroup(multiply func(totals [][]reg.VecVirtual, inputs []Mem, weights Mem)) tapAdder {
	return func(totals [][]reg.VecVirtual, in reg.Register, offsets []reg.GPVirtual, weights Mem) {
		for group := range groupsPerTap {
			var inputs []Mem
			for _, offset := range offsets {
				inputs = append(inputs, Mem{Base: in, Index: offset, Scale: 1, Disp: 4 * group})
			}
			multiply(totals, inputs, weights.Offset(group*bytesPerGroup))
		}
	}
}

// inRegisters makes c accumulate in registers.
func (c *convolver) inRegisters(add tapAdder) {
	c.accumulate = func(tile Mem, offsets []reg.GPVirtual) func(int) []reg.VecVirtual {
		totals := make([][]reg.VecVirtual, c.cells)
		for i := range totals {
			for range c.vectors {
				total := c.vector()
				zero(total)
				totals[i] = append(totals[i], total)
			}
		}
		eachTap(tile, func(in reg.Register, weights Mem) { add(totals, in, offsets, weights) })
		return func(cell int) []reg.VecVirtual { return totals[cell] }
	}
}

// sumTap returns each cell's 16-bit sums for two vectors of outputs.
func (c convolver) sumTap(in reg.Register, offsets []reg.GPVirtual, weights Mem) [][2]reg.VecVirtual {
	sums := make([][2]reg.VecVirtual, len(offsets))
	for group := range groupsPerTap {
		loaded := [2]reg.VecVirtual{c.vector(), c.vector()}
		for j, w := range loaded {
			VMOVUPS(weights.Offset(group*bytesPerGroup+int(w.Size())*j), w)
		}
		for i, offset := range offsets {
			four := c.vector()
			VPBROADCASTD(Mem{Base: in, Index: offset, Scale: 1, Disp: 4 * group}, four)
			products := [2]reg.VecVirtual{c.vector(), c.vector()}
			for j, w := range loaded {
				VPMADDUBSW(w, four, products[j])
			}
			if group == 0 {
				sums[i] = products
				continue
			}
			for j, sum := range sums[i] {
				VPADDW(products[j], sum, sum)
			}
		}
	}
	return sums
}

func (c convolver) finish(offsets []reg.GPVirtual, totals func(int) []reg.VecVirtual) {
	full := broadcast(fullBits, c.vector())
	scale, bias := Mem{Base: Load(Param("scale"), GP64())}, Mem{Base: Load(Param("bias"), GP64())}
	for i, offset := range offsets {
		cell := totals(i)
		each := func(do func(total reg.VecVirtual, at int)) {
			for j, total := range cell {
				do(total, j*bytesPerSums/c.vectors)
			}
		}
		unlessNil := func(param string, width uint8, do func(place Mem)) {
			base, skip := Load(Param(param), GP64()), fmt.Sprint("no_", param, i)
			TESTQ(base, base)
			JZ(LabelRef(skip))
			do(Mem{Base: base, Index: offset, Scale: width})
			Label(skip)
		}
		each(func(total reg.VecVirtual, at int) {
			VCVTDQ2PS(total, total)
			VMULPS(scale.Offset(at), total, total)
			VADDPS(bias.Offset(at), total, total)
		})
		unlessNil("residual", 4, func(place Mem) {
			each(func(total reg.VecVirtual, at int) { VADDPS(place.Offset(at), total, total) })
		})
		unlessNil("sums", 4, func(place Mem) {
			each(func(total reg.VecVirtual, at int) { VMOVUPS(total, place.Offset(at)) })
		})
		unlessNil("out", 1, func(place Mem) {
			each(func(total reg.VecVirtual, _ int) {
				VMINPS(full, total, total)
				VCVTTPS2DQ(total, total)
			})
			c.narrow(cell, place)
		})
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
