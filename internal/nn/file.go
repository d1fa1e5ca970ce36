package nn

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"hexane/internal/nn/kernel"
)

// The file format, which docs/network.md describes.
const (
	magic         = "HXNN"
	fileVersion   = 3
	inputsVersion = 1

	maxFileSize = 32 << 20
	maxChannels = 256
	maxBlocks   = 32
	maxHidden   = 256
)

// Load reads a network file.
func Load(path string) (*Network, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("network: %w", err)
	}
	defer file.Close()
	net, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("network %s: %w", path, err)
	}
	return net, nil
}

// Read reads the contents of a network file.
func Read(from io.Reader) (*Network, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse is like [Read], for contents that are in memory.
func Parse(data []byte) (*Network, error) { return parse(data, kernel.Best()) }

func parse(data []byte, k *kernel.Kernel) (*Network, error) {
	const shortestHeader = 20
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, errors.New("not a hexane network file")
	case len(data) > maxFileSize:
		return nil, fmt.Errorf("larger than the limit of %d MiB", maxFileSize>>20)
	case len(data) < shortestHeader+crc32.Size:
		return nil, errors.New("the file is cut short")
	}
	body, sum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	r := &reader{rest: body[len(magic):]}
	net := &Network{kernel: k, checksum: binary.LittleEndian.Uint32(sum)}
	version := r.number()
	switch {
	case version < 1 || version > fileVersion:
		return nil, fmt.Errorf("format version %d; this release reads versions 1 to %d", version, fileVersion)
	case crc32.ChecksumIEEE(body) != net.checksum:
		return nil, errors.New("wrong checksum: the file is damaged or cut short")
	case version == 1:
		net.readVersion1(r)
	case version == 2:
		net.readBlocks(r, func() string { return "pooled" })
	default:
		net.twins = true
		net.readBlocks(r, r.name)
	}
	if len(r.rest) > 0 {
		r.fail("%d bytes follow the weights", len(r.rest))
	}
	if r.err != nil {
		return nil, r.err
	}
	return net, nil
}

// readVersion1 reads a network with context in one block, heads that share
// their channels, and no pooling by size.
func (n *Network) readVersion1(r *reader) {
	n.channels = r.size("channels", kernel.Chunk, maxChannels)
	blocks, contextBlock, hidden := r.size("blocks", 1, maxBlocks), r.number(), r.size("hidden units", 4, maxHidden)
	if int64(contextBlock) >= int64(blocks) {
		r.fail("unsupported size: context in block %d of %d", contextBlock, blocks)
	}
	if r.err != nil {
		return
	}
	n.addLayer(planesAround, r.convolution(Planes, n.channels))
	for range 2*blocks + 1 {
		n.addLayer(neighbours, r.convolution(n.channels, n.channels))
	}
	pooled := pooledInputs{poolings: 2, count: n.channels, of: n.channels}
	n.layers[1+2*contextBlock].context = r.dense(pooled, n.channels)
	n.hidden = r.dense(pooled, hidden)
	n.value = r.dense(plainInputs(hidden), 1)
}

// readBlocks reads a network whose blocks are each of the kind that nextKind gives.
func (n *Network) readBlocks(r *reader, nextKind func() string) {
	if inputs := r.number(); inputs != inputsVersion {
		r.fail("inputs of version %d; this release makes version %d", inputs, inputsVersion)
	}
	n.channels = r.size("channels", kernel.Chunk*n.views(), maxChannels)
	blocks, inputs := r.size("blocks", 1, maxBlocks), n.channels/n.views()
	if r.err != nil {
		return
	}
	n.addLayer(planesAround, r.convolution(Planes, n.channels))
	for range blocks {
		switch kind := nextKind(); kind {
		case "pooled":
			n.addLayer(neighbours, r.convolution(inputs, n.channels))
			n.layers[len(n.layers)-1].context = r.dense(n.pooled(0, n.channels), n.channels)
		case "bridges":
			n.addLayer(bridges, r.convolution(inputs, n.channels))
		default:
			r.fail("unknown kind of block %q", kind)
		}
		n.addLayer(neighbours, r.convolution(inputs, n.channels))
	}
	n.readHeads(r)
}

// readHeads joins the heads' convolutions into one layer, so that they cost one.
// It skips the rest of a head that it does not know.
func (n *Network) readHeads(r *reader) {
	all := convolution{inputs: n.channels / n.views()}
	for r.err == nil && len(r.rest) > 0 {
		name, first := r.name(), len(all.bias)
		count := r.size("channels in a head", 1, n.channels-first)
		all.add(r.convolution(all.inputs, count))
		rest := &reader{rest: r.take(r.number())}
		switch {
		case (name == "policy") != (first == 0):
			r.fail("the policy must be the first head")
		case name == "moves":
			n.advantageChannel = first
		case name == "value":
			hidden, outputs := rest.size("hidden units", 4, maxHidden), rest.size("values", 1, kernel.Chunk)
			n.hidden = rest.dense(n.pooled(first, count), hidden)
			n.value = rest.dense(plainInputs(hidden), outputs)
		}
		if rest.err != nil {
			r.fail("%w", rest.err)
		}
	}
	if n.value == nil {
		r.fail("the network has no value head")
	}
	all.add(blankConvolution(all.inputs, n.channels-len(all.bias)))
	n.addLayer(neighbours, all)
}

// views is the number of ways round that the network sees the board at once.
func (n *Network) views() int {
	if n.twins {
		return 2
	}
	return 1
}

func (n *Network) pooled(first, count int) pooledInputs {
	return pooledInputs{poolings: poolings, first: first, count: count, of: n.channels}
}

func (n *Network) addLayer(reads stencil, c convolution) {
	l, perFilter := layer{reads: reads, inputs: c.inputs, scale: c.scale, bias: c.bias}, kernel.Chunk*taps*c.inputs
	for first := 0; first < len(c.weights); first += perFilter {
		l.filters = append(l.filters, n.kernel.Filter(c.weights[first:][:perFilter]))
	}
	n.layers = append(n.layers, l)
}
