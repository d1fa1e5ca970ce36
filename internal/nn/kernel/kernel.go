// Package kernel holds the network's hot loops, once for each instruction set.
// All kernels give identical results. docs/kernels.md describes them.
package kernel

import (
	"math/bits"
	"unsafe"

	"hexane/internal/support/isa"
)

//go:generate go run -C ../../../tools/kernels ./nn -out ../../internal/nn/kernel/generated_amd64.s -stubs ../../internal/nn/kernel/generated_amd64.go -pkg kernel
//go:generate go run -C ../../../tools/kernels ./neon -pkg kernel -out ../../internal/nn/kernel/generated_arm64

const (
	// Chunk is the number of channels that kernels take at once.
	Chunk = 32

	// Full is the largest activation. Staying below 128 keeps AVX2's 16-bit
	// sums from saturating, and lets Arm read activations as signed.
	Full = 127
)

// Kernel is one implementation of the hot loops. No slice may be empty.
type Kernel struct {
	Set isa.Set
	// Filter takes the weights of a chunk of outputs, by output, tap and input,
	// and lays them out as this kernel wants them. A tap is a chunk of inputs.
	Filter func(weights []int8) Filter
	// Fold takes offsets in threes. From the chunks of in at the first two, it writes to
	// out at the third their means rounded up, and then Middle plus half their
	// differences, rounded down.
	Fold func(out, in []uint8, folds []int32)
	// Unfold takes at each cell a chunk of even sums, and the odd ones half further on.
	// It writes the activations of even plus odd, and of even minus odd, to the same places in out.
	Unfold func(out []uint8, sums []float32, half int, cells []int32)
	// Pool finds the sum and the maximum of a chunk of channels, over the cells
	// at the given byte offsets.
	Pool func(sums *[Chunk]uint32, most *[Chunk]uint8, in []uint8, cells []int32)
	// Weigh multiplies each input by its chunk of weights, and adds up in order.
	Weigh func(sums *[Chunk]float32, in, weights []float32)
	// Sweep extends the floods to each point in order, from the three neighbours
	// at the given offsets, and reports whether any grew.
	Sweep func(reached [][Floods]Lanes, ours []Lanes, order []int32, from *[3]int32) bool
	// Count tallies, for each of the points, the floods around it.
	Count func(tallies []Tally, reached [][Floods]Lanes, points []int32, around *[6]int32)
}

// Usable lists the kernels that this processor can run, fastest first.
func Usable() []*Kernel {
	var usable []*Kernel
	for _, set := range isa.Usable {
		for _, k := range append(vectorKernels(), plain) {
			if k.Set == set {
				usable = append(usable, k)
			}
		}
	}
	return usable
}

// Best returns the fastest usable kernel.
func Best() *Kernel { return Usable()[0] }

// Filter runs a convolution with the weights that it was made from. Threads can
// share it.
type Filter func(c *Convolution)

// Convolution is one chunk of one layer's outputs over the whole board. For
// each cell and channel it computes
//
//	sum = float32(Σ weight × in) × scale + bias + residual
//
// and stores sum in Sums, and its floor within 0..Full in Out.
type Convolution struct {
	Plan        *Plan
	In, Out     []uint8
	Scale, Bias *[Chunk]float32
	// Residual and Sums are laid out like Out. They may be the same, and any of the three may be nil.
	Residual, Sums []float32
}

// Lanes holds one bit for each of the ways in which a board is filled.
type Lanes [4]uint64

// Count returns the number of bits that are set.
func (l *Lanes) Count() int {
	return bits.OnesCount64(l[0]) + bits.OnesCount64(l[1]) + bits.OnesCount64(l[2]) + bits.OnesCount64(l[3])
}

// Floods is the number of floods: the first two spread over our points, and the
// last two over the rest.
const Floods = 4

// Tally counts the lanes in which a point is next to each flood, and then to the
// combinations below. The last place stays zero.
type Tally [8]uint16

// The later counts of a Tally.
const (
	OwnSpan   = Floods + iota // both of our floods
	TheirSpan                 // both of theirs
	Pivotal                   // all four
)

// Aligned returns a slice that starts on a cache line, so that no vector
// straddles two.
func Aligned[T uint8 | int8 | int16 | float32](n int) []T {
	const line = 64
	buffer := make([]T, n+line)
	skip := -uintptr(unsafe.Pointer(&buffer[0])) % line / unsafe.Sizeof(buffer[0])
	return buffer[skip:][:n]
}
