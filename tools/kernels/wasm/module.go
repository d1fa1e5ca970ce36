package main

import (
	"encoding/binary"
	"slices"
)

// code is a run of instructions, in the binary format of the WebAssembly core
// specification. One that stands for a value leaves it on the stack.
type code []byte

func join(parts ...code) code { return slices.Concat(parts...) }

func unsigned(n int) code { return binary.AppendUvarint(nil, uint64(n)) }

func sized(c code) code { return join(unsigned(len(c)), c) }

func list(items ...code) code { return join(unsigned(len(items)), join(items...)) }

// operator is an instruction that takes its operands from the stack.
type operator func(operands ...code) code

func scalar(opcode ...byte) operator {
	return func(operands ...code) code { return join(join(operands...), opcode) }
}

func simd(opcode int, immediates ...byte) operator {
	return scalar(join(code{0xfd}, unsigned(opcode), immediates)...)
}

var (
	add, shiftLeft, below = scalar(0x6a), scalar(0x74), scalar(0x49)
	positive              = scalar(0x41, 0, 0x4a) // i32.const 0, i32.gt_s

	and, andNot, or, anyBit = simd(0x4e), simd(0x4f), simd(0x50), simd(0x53)

	countBits, add8, max8 = simd(0x62), simd(0x6e), simd(0x78) // i8x16: popcnt, add, max_s
	add32                 = simd(0xae)
	addBytePairs          = simd(0x7d) // i16x8.extadd_pairwise_i8x16_u
	addShortPairs         = simd(0x7f) // i32x4.extadd_pairwise_i16x8_u
	dot                   = simd(0xba) // i32x4.dot_i16x8_s
	narrowTo8, narrowTo16 = simd(0x65), simd(0x85)
	widenTo32             = [2]operator{simd(0xa9), simd(0xaa)} // the low half, the high half
	fadd, fsub, fmul      = simd(0xe4), simd(0xe5), simd(0xe6)
	sub8, mean8           = simd(0x71), simd(0x7b) // i8x16: sub, avgr_u
	toInteger, toFloat    = simd(0xf8), simd(0xfa)

	zero = simd(0x0c, make([]byte, vectorBytes)...)()
	full = simd(0x0c, slices.Repeat([]byte{127}, vectorBytes)...)()
)

const vectorBytes = 16

func constant(n int) code {
	c := code{0x41}
	for ; n < -64 || n >= 64; n >>= 7 {
		c = append(c, byte(n)|0x80)
	}
	return append(c, byte(n)&0x7f)
}

// access returns a load or store of the bytes at an offset from an address.
func access(opcode ...byte) func(offset int, operands ...code) code {
	return func(offset int, operands ...code) code {
		return join(join(operands...), opcode, code{0}, unsigned(offset))
	}
}

var (
	loadWord      = access(0x28)
	load, store   = access(0xfd, 0x00), access(0xfd, 0x0b)
	loadWidened   = access(0xfd, 0x02) // eight bytes, to 16 bits each
	loadFourTimes = access(0xfd, 0x09) // one word
)

// The types of values.
const (
	word   = 0x7f
	vector = 0x7b
)

// function is a kernel being written. Its parameters are words.
type function struct {
	name            string
	params, results int
	locals          []code
	body            code
}

// variable is a parameter or a local, as the code that reads it.
type variable = code

// newFunction returns a function and its parameters.
func newFunction(name string, params ...*variable) *function {
	for i, param := range params {
		*param = join(code{0x20}, unsigned(i))
	}
	return &function{name: name, params: len(params)}
}

func (f *function) do(c code) { f.body = append(f.body, c...) }

func (f *function) set(v variable, value code) { f.do(join(value, code{0x21}, v[1:])) }

// let returns a new local that has been given a value.
func (f *function) let(kind byte, value code) variable {
	v := join(code{0x20}, unsigned(f.params+len(f.locals)))
	f.locals = append(f.locals, code{1, kind})
	f.set(v, value)
	return v
}

func (f *function) zeros(n int) (vectors []variable) {
	for range n {
		vectors = append(vectors, f.let(vector, zero))
	}
	return vectors
}

func (f *function) advance(v variable, by int) { f.set(v, add(v, constant(by))) }

// when runs body unless a word is zero.
func (f *function) when(condition code, body func()) {
	f.do(join(condition, code{0x04, 0x40}))
	body()
	f.do(code{0x0b})
}

// repeat runs body until the word that it returns is zero.
func (f *function) repeat(body func() code) {
	f.do(code{0x03, 0x40})
	f.do(join(body(), code{0x0d, 0, 0x0b}))
}

// loop runs body until a count, which falls by step, is no longer positive.
func (f *function) loop(count code, step int, body func()) {
	left := f.let(word, count)
	f.repeat(func() code {
		body()
		f.advance(left, -step)
		return positive(left)
	})
}

// each runs body with each word of a slice.
func (f *function) each(base, length code, body func(item variable)) {
	at := f.let(word, base)
	f.loop(length, 1, func() {
		body(f.let(word, loadWord(0, at)))
		f.advance(at, 4)
	})
}

// module exports the functions, and imports the Go program's memory as go.memory.
func module(functions ...*function) code {
	var types, indexes, exports, bodies []code
	words := func(n int) code { return sized(slices.Repeat(code{word}, n)) }
	for i, f := range functions {
		types = append(types, join(code{0x60}, words(f.params), words(f.results)))
		indexes = append(indexes, unsigned(i))
		exports = append(exports, join(sized(code(f.name)), code{0}, unsigned(i)))
		bodies = append(bodies, sized(join(list(f.locals...), f.body, code{0x0b})))
	}
	section := func(id byte, items ...code) code { return join(code{id}, sized(list(items...))) }
	memory := join(sized(code("go")), sized(code("memory")), code{2, 0, 0})
	return join(code("\x00asm\x01\x00\x00\x00"),
		section(1, types...), section(2, memory), section(3, indexes...), section(7, exports...), section(10, bodies...))
}
