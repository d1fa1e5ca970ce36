// Package nn evaluates Hex positions with a small quantised residual network
// that works on every board size.
package nn

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"

	"hexane/internal/nn/kernel"
)

// The file format, which docs/training.md describes.
const (
	magic       = "HXNN"
	fileVersion = 1
	taps        = 7

	maxFileSize = 32 << 20
	maxChannels = 256
	maxBlocks   = 32
	maxHidden   = 256
	// maxWeight keeps every sum finite.
	maxWeight = 1e6
)

// Network is a set of weights. It never changes, so threads can share it.
type Network struct {
	kernel   *kernel.Kernel
	checksum uint32
	channels int
	// layers are the stem, two for each block, and the head.
	layers []layer
	// context turns the pooled inputs of layers[contextLayer] into extra bias.
	context      dense
	contextLayer int
	// hidden and value turn the head's pooled outputs into a win rate.
	hidden, value dense
}

// layer is a convolution over a cell and its six neighbours.
type layer struct {
	inputs      int
	filters     []kernel.Filter
	scale, bias []float32
}

// dense is a fully connected layer, its weights by chunk of outputs, input, then
// output in the chunk.
type dense struct{ weights, bias []float32 }

type header struct {
	Magic                                           [4]byte
	Version, Channels, Blocks, ContextBlock, Hidden uint32
}

// Load reads a network file.
func Load(path string) (*Network, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	net, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("network %s: %w", path, err)
	}
	return net, nil
}

// Parse reads the contents of a network file.
func Parse(data []byte) (*Network, error) { return parse(data, kernel.Best()) }

func parse(data []byte, k *kernel.Kernel) (*Network, error) {
	var h header
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, errors.New("not a hexane network file")
	case len(data) > maxFileSize:
		return nil, fmt.Errorf("larger than the limit of %d MiB", maxFileSize>>20)
	case len(data) < binary.Size(h)+crc32.Size:
		return nil, errors.New("the file is cut short")
	}
	body, sum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	r := &reader{rest: body, kernel: k}
	r.read(&h)
	switch {
	case h.Version != fileVersion:
		return nil, fmt.Errorf("format version %d; this release reads version %d", h.Version, fileVersion)
	case crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum):
		return nil, errors.New("wrong checksum: the file is damaged or cut short")
	case h.Channels == 0 || h.Channels%kernel.Chunk != 0 || h.Channels > maxChannels,
		h.Blocks > maxBlocks || h.ContextBlock >= h.Blocks, h.Hidden == 0 || h.Hidden%4 != 0 || h.Hidden > maxHidden:
		return nil, fmt.Errorf("unsupported size: %d blocks of %d channels, context in block %d, %d hidden units",
			h.Blocks, h.Channels, h.ContextBlock, h.Hidden)
	}
	channels := int(h.Channels)
	net := &Network{kernel: k, checksum: binary.LittleEndian.Uint32(sum), channels: channels, contextLayer: 1 + 2*int(h.ContextBlock)}
	net.layers = append(net.layers, r.layer(Planes, channels))
	for range 2*h.Blocks + 1 {
		net.layers = append(net.layers, r.layer(channels, channels))
	}
	net.context = r.dense(2*channels, channels)
	net.hidden = r.dense(2*channels, int(h.Hidden))
	net.value = r.dense(int(h.Hidden), 1)
	if r.err == nil && len(r.rest) > 0 {
		r.err = fmt.Errorf("%d bytes follow the weights", len(r.rest))
	}
	if r.err != nil {
		return nil, r.err
	}
	return net, nil
}

// Kernel names the code that networks run on with this CPU.
func Kernel() string { return string(kernel.Best().Set) }

// Checksum tells one network from another.
func (n *Network) Checksum() uint32 { return n.checksum }

// MultiplyAdds returns the int8 multiply-adds in one evaluation of a board
// with so many cells.
func (n *Network) MultiplyAdds(cells int) int {
	total := 0
	for _, l := range n.layers {
		total += cells * taps * l.inputs * n.channels
	}
	return total
}

// reader keeps its first error.
type reader struct {
	kernel *kernel.Kernel
	rest   []byte
	err    error
}

func (r *reader) read(into any) {
	// Decode overruns a []int8 unless it is given exactly enough bytes.
	n := min(binary.Size(into), len(r.rest))
	if _, err := binary.Decode(r.rest[:n], binary.LittleEndian, into); err != nil && r.err == nil {
		r.err = errors.New("the file holds fewer weights than its header says")
	}
	r.rest = r.rest[n:]
}

func (r *reader) floats(n int) []float32 {
	values := make([]float32, n)
	r.read(values)
	for _, v := range values {
		if inRange := math.Abs(float64(v)) <= maxWeight; !inRange && r.err == nil {
			r.err = fmt.Errorf("weight %v is out of range", v)
		}
	}
	return values
}

func (r *reader) dense(inputs, outputs int) dense {
	weights := kernel.Aligned[float32]((outputs + kernel.Chunk - 1) / kernel.Chunk * kernel.Chunk * inputs)
	for i, weight := range r.floats(inputs * outputs) {
		output, input := i/inputs, i%inputs
		weights[(output/kernel.Chunk*inputs+input)*kernel.Chunk+output%kernel.Chunk] = weight
	}
	return dense{weights: weights, bias: r.floats(outputs)}
}

func (r *reader) layer(inputs, outputs int) layer {
	perOutput := taps * inputs
	stored := make([]int8, outputs*perOutput)
	r.read(stored)
	l := layer{inputs: inputs, scale: r.floats(outputs), bias: r.floats(outputs)}
	for weights := range slices.Chunk(stored, kernel.Chunk*perOutput) {
		l.filters = append(l.filters, r.kernel.Filter(weights))
	}
	return l
}
