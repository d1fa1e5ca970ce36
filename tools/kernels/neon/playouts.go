package main

import "fmt"

// lanes is the number of words in a register.
const lanes = 4

func playouts() {
	connects(4)
	connects(8)
	selectMove()
	credit()
	merge()
}

// connects floods all rows at once, four to a register. The last row is always
// empty, so rows may wrap around from the last register to the first.
func connects(n vector) {
	function(fmt.Sprintf("connects%dVector", n*lanes), "(stones *uint64, route *uint32) bool", 17)
	arguments("stones+0", "route+8")
	const stones, route, at pointer = 0, 1, 2
	const within, reached, moved, before, now vector = 0, 8, 16, 24, 25
	loadSet := func(into vector, set int) {
		emit("ADD $%d, %v, %v", set*32*4, route, at)
		load(into, n, at)
	}
	load(reached, 2*n, stones)
	for i := range n {
		evens32.on(within+i, reached+2*i, reached+2*i+1) // the low halves
	}
	loadSet(moved, 0)
	and.across(n, within, within, moved)
	loadSet(reached, 1)
	and.across(n, reached, reached, within)

	// Words only gain bits, so any change shows in their sum, which cannot
	// overflow while a row is at most 28 bits wide.
	sum := func(into vector) {
		add32.on(into, reached, reached+1)
		for i := vector(2); i < n; i++ {
			add32.on(into, into, reached+i)
		}
	}
	label("grow")
	sum(before)
	for _, down := range []bool{true, true, true, false} { // most paths run down
		if down {
			halve32.across(n, moved, reached)
		} else {
			add32.across(n, moved, reached, reached)
		}
		or.across(n, moved, moved, reached)
		for i := range n {
			if down {
				afterThree.on(reached+i, moved+(i+n-1)%n, moved+i)
			} else {
				afterOne.on(reached+i, moved+i, moved+(i+1)%n)
			}
		}
		or.across(n, reached, reached, moved)
		and.across(n, reached, reached, within)
	}
	sum(now)
	xor.on(now, now, before)
	emit("CBNZ %v, grow", anyBit(now))

	loadSet(moved, 2)
	and.across(n, reached, reached, moved)
	sum(now)
	returnAnyBit(now, "ret+16")
}

func selectMove() {
	function("selectVector", "(table *int32, width int, bias, explore float32) int32", 28)
	arguments("width+8", "table+0")
	const left, firstColumn pointer = 0, 1
	const visits, wins, raveVisits, raveWins, links, priors, weight, total vector = 0, 1, 2, 3, 4, 5, 6, 7
	const bias, explore, one, root, indexMask, signBit, index, stride, best vector = 16, 17, 18, 19, 20, 21, 22, 23, 24
	for column := firstColumn; column < firstColumn+pointer(priors); column++ {
		emit("ADD %v<<2, %v, %v", left, column, column+1)
	}
	for i, source := range []string{"bias+16(FP)", "explore+20(FP)", "$0x3f800000", "$0x5f3759df", "$1023", "$-0x80000000", "$0", "$4", "$-1"} {
		spread(bias+vector(i), source)
	}
	for i := 1; i < lanes; i++ {
		emit("MOVW $%d, %v", i, spare)
		emit("VMOV %v, %v.S[%d]", spare, index, i)
	}
	loop("next", left, lanes, func() {
		for column := range priors + 1 {
			load(column, 1, firstColumn+pointer(column))
		}
		toFloat.across(4, visits, visits)
		fmul.on(weight, raveVisits, bias)
		fadd.on(weight, weight, one)
		fmul.on(wins, wins, weight)
		fadd.on(wins, wins, raveWins)
		fmul.on(total, visits, weight)
		fadd.on(total, total, raveVisits)
		fdiv.on(wins, wins, total)
		fadd.on(visits, visits, one)
		halve32.on(visits, visits)
		sub32.on(visits, root, visits)
		fadd.on(priors, priors, explore)
		fmul.on(priors, priors, visits)
		fadd.on(wins, wins, priors)
		insert.on(wins, index, indexMask)
		insert.on(wins, links, signBit) // a closed move's score turns negative
		max32.on(best, best, wins)
		add32.on(index, index, stride)
	})
	maxOfSigned.on(best, best)
	emit("FMOVS F%d, ret+24(FP)", best)
	emit("RET")
}

func credit() {
	function("creditVector", "(raveVisits *int32, owners *int8, width int, owner, won int32)", 32)
	arguments("raveVisits+0", "owners+8", "width+16")
	const visits, owners, left, wins pointer = 0, 1, 2, 3
	const mine, counts, bytes, owner, won vector = 0, 2, 4, 5, 6
	emit("ADD %v<<2, %v, %v", left, visits, wins)
	spread(owner, "owner+24(FP)")
	spread(won, "won+28(FP)")
	loop("next", left, 2*lanes, func() {
		emit("VLD1.P 8(%v), [%v.B8]", owners, bytes)
		widenTo16[0].on(bytes, bytes)
		for i := range vector(2) {
			widenTo32[i].on(mine+i, bytes)
			equal32.on(mine+i, mine+i, owner)
		}
		update(counts, visits, sub32, mine)
		and.on(mine, mine, won)
		and.on(mine+1, mine+1, won)
		update(counts, wins, add32, mine)
	})
	emit("RET")
}

// update changes eight words in memory, and moves the pointer past them.
func update(free vector, at pointer, change instruction, by vector) {
	emit("VLD1 (%v), [%v.B16, %v.B16]", at, free, free+1)
	change.across(2, free, free, by)
	store(free, 2, at)
}

func merge() {
	function("mergeVector", "(shared, private, base *int32, count int)", 32)
	arguments("shared+0", "private+8", "base+16", "count+24")
	const shared, private, base, left pointer = 0, 1, 2, 3
	const gain, free vector = 0, 2
	loop("next", left, 2*lanes, func() {
		load(gain, 2, private)
		load(free, 2, base)
		sub32.across(2, gain, gain, free)
		update(free, shared, add32, gain)
	})
	emit("RET")
}
