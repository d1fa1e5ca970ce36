package main

import "fmt"

// vector is one of the 32 registers of 16 bytes.
type vector uint32

const vectorBytes = 16

func (v vector) String() string { return fmt.Sprint("V", uint32(v)) }

// instruction is one that is written as a number, because Go's assembler lacks
// most of NEON. The bits are those of the Arm Architecture Reference Manual with
// every register zero, and the text goes in a comment, in that manual's syntax.
type instruction struct {
	bits uint32
	text string
}

var (
	// Three registers.
	add8    = instruction{0x4e208400, "add v%d.16b, v%d.16b, v%d.16b"}
	add32   = instruction{0x4ea08400, "add v%d.4s, v%d.4s, v%d.4s"}
	sub32   = instruction{0x6ea08400, "sub v%d.4s, v%d.4s, v%d.4s"}
	and     = instruction{0x4e201c00, "and v%d.16b, v%d.16b, v%d.16b"}
	andNot  = instruction{0x4e601c00, "bic v%d.16b, v%d.16b, v%d.16b"}
	or      = instruction{0x4ea01c00, "orr v%d.16b, v%d.16b, v%d.16b"}
	xor     = instruction{0x6e201c00, "eor v%d.16b, v%d.16b, v%d.16b"}
	insert  = instruction{0x6ea01c00, "bit v%d.16b, v%d.16b, v%d.16b"}
	equal32 = instruction{0x6ea08c00, "cmeq v%d.4s, v%d.4s, v%d.4s"}
	max8    = instruction{0x4e206400, "smax v%d.16b, v%d.16b, v%d.16b"}
	max32   = instruction{0x4ea06400, "smax v%d.4s, v%d.4s, v%d.4s"}
	evens32 = instruction{0x4e801800, "uzp1 v%d.4s, v%d.4s, v%d.4s"}
	odds16  = instruction{0x4e405800, "uzp2 v%d.8h, v%d.8h, v%d.8h"}
	odds8   = instruction{0x4e005800, "uzp2 v%d.16b, v%d.16b, v%d.16b"}
	fadd    = instruction{0x4e20d400, "fadd v%d.4s, v%d.4s, v%d.4s"}
	fsub    = instruction{0x4ea0d400, "fsub v%d.4s, v%d.4s, v%d.4s"}
	mean8   = instruction{0x6e201400, "urhadd v%d.16b, v%d.16b, v%d.16b"}
	fmul    = instruction{0x6e20dc00, "fmul v%d.4s, v%d.4s, v%d.4s"}
	fdiv    = instruction{0x6e20fc00, "fdiv v%d.4s, v%d.4s, v%d.4s"}
	// These take four words in a row from a pair of registers, after the first
	// word or after the third.
	afterOne   = instruction{0x6e002000, "ext v%d.16b, v%d.16b, v%d.16b, #4"}
	afterThree = instruction{0x6e006000, "ext v%d.16b, v%d.16b, v%d.16b, #12"}

	// Two registers.
	toFloat       = instruction{0x4e21d800, "scvtf v%d.4s, v%d.4s"}
	toFixed       = instruction{0x6f27fc00, "fcvtzu v%d.4s, v%d.4s, #25"}
	halve8        = instruction{0x6f0f0400, "ushr v%d.16b, v%d.16b, #1"}
	addPairs      = instruction{0x4e606800, "sadalp v%d.4s, v%d.8h"}
	countBits     = instruction{0x4e205800, "cnt v%d.16b, v%d.16b"}
	halve32       = instruction{0x6f3f0400, "ushr v%d.4s, v%d.4s, #1"}
	sumOfBytes    = instruction{0x6e303800, "uaddlv h%d, v%d.16b"}
	maxOfSigned   = instruction{0x4eb0a800, "smaxv s%d, v%d.4s"}
	maxOfUnsigned = instruction{0x6eb0a800, "umaxv s%d, v%d.4s"}

	// These read or write the low half of a register, or the high.
	multiply = [2]instruction{
		{0x0e20c000, "smull v%d.8h, v%d.8b, v%d.8b"}, {0x4e20c000, "smull2 v%d.8h, v%d.16b, v%d.16b"},
	}
	multiplyAdd = [2]instruction{
		{0x0e208000, "smlal v%d.8h, v%d.8b, v%d.8b"}, {0x4e208000, "smlal2 v%d.8h, v%d.16b, v%d.16b"},
	}
	addWide = [2]instruction{
		{0x0e601000, "saddw v%d.4s, v%d.4s, v%d.4h"}, {0x4e601000, "saddw2 v%d.4s, v%d.4s, v%d.8h"},
	}
	widenTo16 = [2]instruction{{0x0f08a400, "sxtl v%d.8h, v%d.8b"}, {0x4f08a400, "sxtl2 v%d.8h, v%d.16b"}}
	widenTo32 = [2]instruction{{0x0f10a400, "sxtl v%d.4s, v%d.4h"}, {0x4f10a400, "sxtl2 v%d.4s, v%d.8h"}}

	zero = instruction{0x6f00e400, "movi v%d.2d, #0"}
)

// dot adds to each word the products of its four bytes with one word's of the
// last register.
func dot(word int) instruction {
	return instruction{0x4f80e000 | uint32(word&1<<21|word>>1<<11), "sdot v%d.4s, v%d.16b, v%d.4b[" + fmt.Sprint(word) + "]"}
}

// on emits the instruction, with its destination first.
func (i instruction) on(registers ...vector) {
	var numbers []any
	for n, register := range registers {
		i.bits |= uint32(register) << []int{0, 5, 16}[n]
		numbers = append(numbers, uint32(register))
	}
	emit("WORD $0x%08x // %s", i.bits, fmt.Sprintf(i.text, numbers...))
}

// across emits the instruction for n registers in a row from each of those given.
func (i instruction) across(n vector, firsts ...vector) {
	for offset := range n {
		var registers []vector
		for _, first := range firsts {
			registers = append(registers, first+offset)
		}
		i.on(registers...)
	}
}

// load fills n registers in a row, and moves the pointer past what it has read.
func load(first, n vector, from pointer) {
	inFours(first, n, func(list string, bytes int) { emit("VLD1.P %d(%v), %s", bytes, from, list) })
}

// store is the reverse of load.
func store(first, n vector, to pointer) {
	inFours(first, n, func(list string, bytes int) { emit("VST1.P %s, %d(%v)", list, bytes, to) })
}

func inFours(first, n vector, each func(list string, bytes int)) {
	for end := first + n; first < end; first += 4 {
		list, count := fmt.Sprint("[", first, ".B16"), min(end-first, 4)
		for next := first + 1; next < first+count; next++ {
			list += fmt.Sprint(", ", next, ".B16")
		}
		each(list+"]", int(count)*vectorBytes)
	}
}

// spare is a register that the helpers below overwrite.
const spare pointer = 25

// spread puts a 32-bit constant or argument in each word of a register.
func spread(to vector, source string) {
	emit("MOVW %s, %v", source, spare)
	emit("VDUP %v, %v.S4", spare, to)
}

// anyBit returns a general register that is zero only if the vector was.
func anyBit(v vector) pointer {
	maxOfUnsigned.on(v, v)
	emit("VMOV %v.S[0], %v", v, spare)
	return spare
}

// returnAnyBit ends a function with whether a vector has any bit set.
func returnAnyBit(v vector, result string) {
	emit("CMP $0, %v", anyBit(v))
	emit("CSET NE, %v", spare)
	emit("MOVB %v, %s(FP)", spare, result)
	emit("RET")
}
