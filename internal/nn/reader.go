package nn

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"hexane/internal/nn/kernel"
)

// maxWeight keeps every sum finite.
const maxWeight = 1e6

// reader takes the parts of a network file from the front. It keeps its first
// error, and gives zeros for what is missing.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) take(n uint32) []byte {
	if int64(n) > int64(len(r.rest)) {
		r.fail("the file holds fewer weights than its header says")
		n = uint32(len(r.rest))
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) read(into any) {
	// take has reported a shortage, the only error there can be.
	_, _ = binary.Decode(r.take(uint32(binary.Size(into))), binary.LittleEndian, into)
}

func (r *reader) number() (n uint32) {
	r.read(&n)
	return n
}

// name reads eight bytes of text, padded with zeros.
func (r *reader) name() string { return string(bytes.TrimRight(r.take(8), "\x00")) }

// size reads a positive multiple of unit. It returns 0 for any other number.
func (r *reader) size(of string, unit, most int) int {
	n := int64(r.number())
	if n == 0 || n%int64(unit) != 0 || n > int64(most) {
		r.fail("unsupported size: %d %s", n, of)
		return 0
	}
	return int(n)
}

func (r *reader) floats(into []float32) {
	r.read(into)
	for _, v := range into {
		if inRange := math.Abs(float64(v)) <= maxWeight; !inRange {
			r.fail("weight %v is out of range", v)
		}
	}
}

// convolution is a layer as stored, its weights by output, tap and input.
type convolution struct {
	inputs      int
	weights     []int8
	scale, bias []float32
}

func blankConvolution(inputs, outputs int) convolution {
	return convolution{inputs, make([]int8, outputs*taps*inputs), make([]float32, outputs), make([]float32, outputs)}
}

func (c *convolution) add(more convolution) {
	c.weights = append(c.weights, more.weights...)
	c.scale, c.bias = append(c.scale, more.scale...), append(c.bias, more.bias...)
}

func (r *reader) convolution(inputs, outputs int) convolution {
	c := blankConvolution(inputs, outputs)
	r.read(c.weights)
	r.floats(c.scale)
	r.floats(c.bias)
	return c
}

// pooledInputs says which inputs of a dense layer the file has weights for: of
// the first few poolings, a run of channels. The others weigh nothing.
type pooledInputs struct{ poolings, first, count, of int }

// plainInputs are those of a layer that pools nothing.
func plainInputs(count int) pooledInputs { return pooledInputs{poolings: 1, count: count, of: count} }

func (r *reader) dense(in pooledInputs, outputs int) *dense {
	const chunk = kernel.Chunk
	inputs := in.poolings * in.of
	d := &dense{
		inputs:  inputs,
		weights: kernel.Aligned[float32]((outputs + chunk - 1) / chunk * chunk * inputs), bias: make([]float32, outputs),
	}
	stored := make([]float32, in.poolings*in.count)
	for output := range outputs {
		r.floats(stored)
		for i, weight := range stored {
			input := i/in.count*in.of + in.first + i%in.count
			d.weights[(output/chunk*inputs+input)*chunk+output%chunk] = weight
		}
	}
	r.floats(d.bias)
	return d
}
