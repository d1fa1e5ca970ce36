package main

import "fmt"

// A chunk of 32 channels, at 32 bits each, fills this many registers.
const chunk vector = 8

func network() {
	convolve("convolveDot", 3, tapByDot)
	convolve("convolveDot", 1, tapByDot)
	convolve("convolveNEON", 2, tapByPairs)
	convolve("convolveNEON", 1, tapByPairs)
	fold()
	unfold()
	pool()
	weigh()
	sweep()
	count()
}

// convolve walks a run of tiles, which Plan.tiles in package kernel describes. The
// totals of a tile's cells stay in the first registers, where addTap adds to them.
func convolve(name string, cells vector, addTap func(inputs []pointer, weights pointer)) {
	function(fmt.Sprint(name, uint32(cells)), "(in, out *uint8, weights *int8, scale, bias, residual, sums *float32, tiles []int32)", 80)
	arguments("in+0", "out+8", "weights+16", "scale+24", "bias+32", "residual+40", "sums+48", "tiles_base+56", "tiles_len+64")
	const in, out, weights, scale, bias, residual, sums, tile, end pointer = 0, 1, 2, 3, 4, 5, 6, 7, 8
	const tapsLeft, tap, at pointer = 9, 10, 11
	offsets, inputs := []pointer{12, 13, 14}[:cells], []pointer{19, 20, 21}[:cells]
	const free vector = 24
	// unlessNil runs do with each cell's totals, and with at on its place in a buffer of floats.
	unlessNil := func(buffer pointer, skip string, do func(totals vector)) {
		emit("CBZ %v, %s", buffer, skip)
		for c, offset := range offsets {
			emit("ADD %v<<2, %v, %v", offset, buffer, at)
			do(vector(c) * chunk)
		}
		label(skip)
	}

	emit("ADD %v<<2, %v, %[1]v", end, tile)
	label("tile")
	for _, offset := range offsets {
		emit("MOVW.P 4(%v), %v", tile, offset)
	}
	emit("MOVW.P 4(%v), %v", tile, tapsLeft)
	zero.across(cells*chunk, 0)
	loop("tap", tapsLeft, 1, func() {
		emit("LDPSW.P 8(%v), (%v, %v)", tile, tap, at)
		emit("ADD %v, %v", in, tap)
		emit("ADD %v, %v", weights, at)
		for i, input := range inputs {
			emit("ADD %v, %v, %v", tap, offsets[i], input)
		}
		addTap(inputs, at)
	})

	toFloat.across(cells*chunk, 0, 0)
	for i, factors := range []pointer{scale, bias} {
		emit("MOVD %v, %v", factors, at)
		load(free, chunk, at)
		for c := range cells {
			[]instruction{fmul, fadd}[i].across(chunk, c*chunk, c*chunk, free)
		}
	}
	unlessNil(residual, "store", func(totals vector) {
		load(free, chunk, at)
		fadd.across(chunk, totals, totals, free)
	})
	unlessNil(sums, "narrow", func(totals vector) { store(totals, chunk, at) })
	emit("CBZ %v, done", out)
	for c, offset := range offsets {
		emit("ADD %v, %v, %v", out, offset, at)
		storeActivations(vector(c)*chunk, at)
	}
	label("done")
	emit("CMP %v, %v", end, tile)
	emit("BLO tile")
	emit("RET")
}

// storeActivations converts to fixed point with seven whole bits. That saturates,
// so those bits are the floor within 0..127.
func storeActivations(totals vector, to pointer) {
	toFixed.across(chunk, totals, totals)
	for i := range chunk / 2 {
		odds16.on(totals+i, totals+2*i, totals+2*i+1)
	}
	for i := range chunk / 4 {
		odds8.on(totals+i, totals+2*i, totals+2*i+1)
	}
	halve8.across(2, totals, totals)
	store(totals, 2, to)
}

// tapByDot takes weights by group of four inputs, output, then input in the group.
func tapByDot(inputs []pointer, weights pointer) {
	const activations, loaded vector = 24, 28
	for group := range 8 {
		if group%4 == 0 {
			for c, input := range inputs {
				load(activations+vector(c), 1, input)
			}
		}
		for first := vector(0); first < chunk; first += 4 {
			load(loaded, 4, weights)
			for i := range vector(4) {
				for c := range vector(len(inputs)) {
					dot(group%4).on(c*chunk+first+i, loaded+i, activations+c)
				}
			}
		}
	}
}

// tapByPairs takes weights by pair of inputs, output, then input in the pair.
// Sixteen bits hold two products, so it widens after every second pair.
func tapByPairs(inputs []pointer, weights pointer) {
	const activations, firstPair, secondPair, products vector = 16, 20, 24, 28
	for range 8 {
		load(firstPair, chunk, weights)
		for c, input := range inputs {
			pairs := activations + 2*vector(c)
			emit("VLD2R.P 4(%v), [%v.H8, %v.H8]", input, pairs, pairs+1)
			for first := vector(0); first < chunk; first += 4 {
				for i := first; i < first+4; i++ {
					multiply[i%2].on(products+i%4, firstPair+i/2, pairs)
				}
				for i := first; i < first+4; i++ {
					multiplyAdd[i%2].on(products+i%4, secondPair+i/2, pairs+1)
				}
				addPairs.across(4, vector(c)*chunk+first, products)
			}
		}
	}
}

func fold() {
	function("foldVector", "(out, in *uint8, folds []int32)", 40)
	arguments("out+0", "in+8", "folds_base+16", "folds_len+24")
	const out, in, item, left, at pointer = 0, 1, 2, 3, 4
	const first, twin, even, odd, full vector = 0, 2, 4, 6, 8
	next := func(base pointer) pointer {
		emit("MOVW.P 4(%v), %v", item, at)
		emit("ADD %v, %v", base, at)
		return at
	}
	spread(full, "$0x7f7f7f7f")
	loop("fold", left, 3, func() {
		load(first, 2, next(in))
		load(twin, 2, next(in))
		mean8.across(2, even, first, twin)
		for i := range vector(2) {
			xor.on(twin+i, twin+i, full)
		}
		mean8.across(2, odd, first, twin)
		store(even, 4, next(out))
	})
	emit("RET")
}

func unfold() {
	function("unfoldVector", "(first, twin *uint8, even, odd *float32, cells []int32)", 56)
	arguments("first+0", "twin+8", "even+16", "odd+24", "cells_base+32", "cells_len+40")
	const first, twin, evens, odds, cells, left, cell, at pointer = 0, 1, 2, 3, 4, 5, 6, 7
	const even, odd, sum vector = 0, 8, 16
	place := func(base pointer, shift int) pointer {
		emit("ADD %v<<%d, %v, %v", cell, shift, base, at)
		return at
	}
	loop("cell", left, 1, func() {
		emit("MOVW.P 4(%v), %v", cells, cell)
		load(even, chunk, place(evens, 2))
		load(odd, chunk, place(odds, 2))
		fadd.across(chunk, sum, even, odd)
		fsub.across(chunk, even, even, odd)
		storeActivations(sum, place(first, 0))
		storeActivations(even, place(twin, 0))
	})
	emit("RET")
}

func pool() {
	function("poolVector", "(sums *[32]uint32, most *[32]uint8, in *uint8, cells []int32)", 48)
	arguments("sums+0", "most+8", "in+16", "cells_base+24", "cells_len+32")
	const sumsOut, mostOut, in, cell, left, at pointer = 0, 1, 2, 3, 4, 5
	const sums, most, bytes, wide vector = 0, 8, 10, 12
	zero.across(chunk+2, sums)
	loop("cell", left, 1, func() {
		emit("MOVW.P 4(%v), %v", cell, at)
		emit("ADD %v, %v", in, at)
		load(bytes, 2, at)
		max8.across(2, most, most, bytes)
		for i := range chunk / 2 {
			widenTo16[i%2].on(wide+i, bytes+i/2)
		}
		for i := range chunk {
			addWide[i%2].on(sums+i, sums+i, wide+i/2)
		}
	})
	store(sums, chunk, sumsOut)
	store(most, 2, mostOut)
	emit("RET")
}

func weigh() {
	function("weighVector", "(sums *[32]float32, in []float32, weights *float32)", 40)
	arguments("sums+0", "in_base+8", "in_len+16", "weights+32")
	const out, in, left, weights pointer = 0, 1, 2, 3
	const sums, products, factor vector = 0, 8, 16
	zero.across(chunk, sums)
	loop("input", left, 1, func() {
		emit("VLD1R.P 4(%v), [%v.S4]", in, factor)
		load(products, chunk, weights)
		for i := range chunk {
			fmul.on(products+i, products+i, factor)
		}
		fadd.across(chunk, sums, sums, products)
	})
	store(sums, chunk, out)
	emit("RET")
}

// A point has four floods of two registers each: 1<<pointShift bytes.
const (
	floods     vector = 8
	pointShift        = 7
)

// neighbours returns registers that hold reached moved by each of n offsets.
func neighbours(reached, offsets pointer, n int) []pointer {
	bases := []pointer{10, 11, 12, 13, 14, 15}[:n]
	for _, base := range bases {
		emit("MOVW.P 4(%v), %v", offsets, base)
		emit("ADD %v<<%d, %v, %[1]v", base, pointShift, reached)
	}
	return bases
}

func loadFloods(into vector, base, point pointer) {
	emit("ADD %v<<%d, %v, %v", point, pointShift, base, spare)
	load(into, floods, spare)
}

// unite puts the floods around a point in the first registers, by way of the next.
func unite(bases []pointer, point pointer) {
	loadFloods(0, bases[0], point)
	for _, base := range bases[1:] {
		loadFloods(floods, base, point)
		or.across(floods, 0, 0, floods)
	}
}

func sweep() {
	function("sweepVector", "(reached, ours *uint64, order []int32, from *int32) bool", 49)
	arguments("reached+0", "ours+8", "order_base+16", "order_len+24", "from+40")
	const reached, ours, order, left, from, point, at pointer = 0, 1, 2, 3, 4, 5, 6
	const added, here, mine, grew vector = 0, 8, 16, 18
	bases := neighbours(reached, from, 3)
	zero.across(2, grew)
	loop("point", left, 1, func() {
		emit("MOVW.P 4(%v), %v", order, point)
		unite(bases, point)
		emit("ADD %v<<%d, %v, %v", point, pointShift-2, ours, at)
		load(mine, 2, at)
		for i := range floods {
			[]instruction{and, andNot}[i/4].on(added+i, added+i, mine+i%2)
		}
		loadFloods(here, reached, point)
		andNot.across(floods, added, added, here)
		or.across(floods, here, here, added)
		emit("ADD %v<<%d, %v, %v", point, pointShift, reached, at)
		store(here, floods, at)
		or.across(4, added, added, added+4)
		or.across(2, added, added, added+2)
		or.across(2, grew, grew, added)
	})
	or.on(grew, grew, grew+1)
	returnAnyBit(grew, "ret+48")
}

func count() {
	function("countVector", "(tallies *uint16, reached *uint64, points []int32, around *int32)", 48)
	arguments("tallies+0", "reached+8", "points_base+16", "points_len+24", "around+40")
	const tallies, reached, points, left, around, point pointer = 0, 1, 2, 3, 4, 5
	const counts, tally vector = 7, 16
	bases := neighbours(reached, around, 6)
	zero.on(tally)
	loop("point", left, 1, func() {
		emit("MOVW.P 4(%v), %v", points, point)
		unite(bases, point)
		for i := range counts - floods/2 {
			and.across(2, floods+2*i, 4*i, 4*i+2)
		}
		countBits.across(2*counts, 0, 0)
		for i := range counts {
			add8.on(2*i, 2*i, 2*i+1)
			sumOfBytes.on(2*i, 2*i)
			emit("VMOV %v.H[0], %v.H[%d]", 2*i, tally, i)
		}
		store(tally, 1, tallies)
	})
	emit("RET")
}
