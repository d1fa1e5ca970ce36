// Command wasm writes the network's kernels to the file that it is given, as a WebAssembly
// module with SIMD, which Go's compiler does not emit. Each kernel has a twin in
// plain Go in internal/nn/kernel that says what it computes.
package main

import (
	"log"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: wasm OUT")
	}
	if err := os.WriteFile(os.Args[1], module(widen(), convolve(), pool(), weigh(), sweep(), count()), 0o666); err != nil {
		log.Fatal(err)
	}
}

// A chunk of 32 channels, at 32 bits each, fills this many vectors.
const (
	chunk      = 8
	chunkBytes = chunk * vectorBytes
)

// widen copies bytes to 16 bits each, the only width that has a dot product.
func widen() *function {
	var to, from, length variable
	f := newFunction("widen", &to, &from, &length)
	f.loop(length, 32, func() {
		for i := range 4 {
			f.do(store(i*vectorBytes, to, loadWidened(8*i, from)))
		}
		f.advance(from, 32)
		f.advance(to, 64)
	})
	return f
}

// convolve takes widened inputs, and 16-bit weights by half of the outputs, pair
// of inputs, output, then input in the pair. It does half of the outputs of two
// cells at a time, which is what x86's sixteen registers can hold.
func convolve() *function {
	var in, out, weights, scale, bias, cells, cellCount, taps, tapCount, residual, sums, residualStep, sumsStep variable
	f := newFunction("convolve", &in, &out, &weights, &scale, &bias, &cells, &cellCount, &taps, &tapCount,
		&residual, &sums, &residualStep, &sumsStep)
	const atOnce, half = 2, chunk / 2
	f.loop(cellCount, atOnce, func() {
		weight := f.let(word, weights)
		for first := 0; first < chunk; first += half {
			totals := f.zeros(atOnce * half)
			f.each(taps, tapCount, func(tap variable) {
				var inputs []variable
				for c := range atOnce {
					inputs = append(inputs, f.let(word, add(in, shiftLeft(add(loadWord(4*c, cells), tap), constant(1)))))
				}
				addTap(f, totals, inputs, weight)
			})
			for c := range atOnce {
				var whole []code
				for i, total := range totals[c*half:][:half] {
					at := (first + i) * vectorBytes
					f.set(total, fadd(fadd(fmul(toFloat(total), load(at, scale)), load(at, bias)), load(c*chunkBytes+at, residual)))
					f.do(store(c*chunkBytes+at, sums, total))
					whole = append(whole, toInteger(total))
				}
				// Narrowing saturates, which gives the cap of 127.
				bytes := narrowTo8(narrowTo16(whole[0], whole[1]), narrowTo16(whole[2], whole[3]))
				f.do(store(4*first, add(out, loadWord(4*c, cells)), max8(bytes, zero)))
			}
		}
		f.advance(cells, 4*atOnce)
		f.set(residual, add(residual, times(residualStep, constant(atOnce*chunkBytes))))
		f.set(sums, add(sums, times(sumsStep, constant(atOnce*chunkBytes))))
	})
	return f
}

func addTap(f *function, totals, inputs []variable, weight variable) {
	const pairs = 16
	outputs := len(totals) / len(inputs)
	unroll := 1
	f.loop(constant(pairs), unroll, func() {
		for u := range unroll {
			var activations []variable
			for _, input := range inputs {
				activations = append(activations, f.let(vector, loadFourTimes(4*u, input)))
			}
			for i := range outputs {
				w := f.let(vector, load((u*outputs+i)*vectorBytes, weight))
				for c, pair := range activations {
					total := totals[c*outputs+i]
					f.set(total, add32(total, dot(pair, w)))
				}
			}
		}
		for _, input := range inputs {
			f.advance(input, 4*unroll)
		}
		f.advance(weight, unroll*outputs*vectorBytes)
	})
}

func (f *function) storeAll(to variable, vectors []variable) {
	for i, v := range vectors {
		f.do(store(i*vectorBytes, to, v))
	}
}

func pool() *function {
	var sumsOut, mostOut, in, cells, cellCount variable
	f := newFunction("pool", &sumsOut, &mostOut, &in, &cells, &cellCount)
	sums, most := f.zeros(chunk), f.zeros(2)
	f.each(cells, cellCount, func(at variable) {
		f.set(at, add(in, at))
		for i, m := range most {
			f.set(m, max8(m, load(i*vectorBytes, at)))
		}
		for i, sum := range sums {
			f.set(sum, add32(sum, widenTo32[i%2](loadWidened(i/2*8, at))))
		}
	})
	f.storeAll(sumsOut, sums)
	f.storeAll(mostOut, most)
	return f
}

func weigh() *function {
	var out, in, length, weights variable
	f := newFunction("weigh", &out, &in, &length, &weights)
	sums := f.zeros(chunk)
	f.loop(length, 1, func() {
		factor := f.let(vector, loadFourTimes(0, in))
		for i, sum := range sums {
			f.set(sum, fadd(sum, fmul(factor, load(i*vectorBytes, weights))))
		}
		f.advance(in, 4)
		f.advance(weights, chunkBytes)
	})
	f.storeAll(out, sums)
	return f
}

// A point has four floods of two vectors each: 1<<pointShift bytes.
const (
	floods     = 8
	pointShift = 7
)

// around returns the address of a point's floods, and a function that gives one
// vector of their union over n neighbours.
func around(f *function, reached, point, offsets variable, n int) (here variable, union func(i int) code) {
	here = f.let(word, add(reached, shiftLeft(point, constant(pointShift))))
	var neighbours []variable
	for i := range n {
		neighbours = append(neighbours, f.let(word, add(here, shiftLeft(loadWord(4*i, offsets), constant(pointShift)))))
	}
	return here, func(i int) code {
		lanes := load(i*vectorBytes, neighbours[0])
		for _, neighbour := range neighbours[1:] {
			lanes = or(lanes, load(i*vectorBytes, neighbour))
		}
		return lanes
	}
}

func sweep() *function {
	var reached, ours, order, length, from variable
	f := newFunction("sweep", &reached, &ours, &order, &length, &from)
	grew := f.let(vector, zero)
	f.each(order, length, func(point variable) {
		here, union := around(f, reached, point, from, 3)
		at := f.let(word, add(ours, shiftLeft(point, constant(pointShift-2))))
		mine := []variable{f.let(vector, load(0, at)), f.let(vector, load(vectorBytes, at))}
		for i := range floods {
			lanes := f.let(vector, []operator{and, andNot}[i/4](union(i), mine[i%2]))
			old := f.let(vector, load(i*vectorBytes, here))
			f.set(grew, or(grew, andNot(lanes, old)))
			f.do(store(i*vectorBytes, here, or(lanes, old)))
		}
	})
	f.results = 1
	f.do(anyBit(grew))
	return f
}

func count() *function {
	var tallies, reached, points, length, offsets variable
	f := newFunction("count", &tallies, &reached, &points, &length, &offsets)
	f.each(points, length, func(point variable) {
		_, union := around(f, reached, point, offsets, 6)
		var near []variable
		for i := range floods {
			near = append(near, f.let(vector, union(i)))
		}
		for i := range 6 { // the halves of the two spans, and of both
			near = append(near, f.let(vector, and(near[i/2*4+i%2], near[i/2*4+i%2+2])))
		}
		// Each round adds neighbouring lanes and packs two vectors into one.
		var counts []code
		for i := 0; i < len(near); i += 2 {
			counts = append(counts, addBytePairs(add8(countBits(near[i]), countBits(near[i+1]))))
		}
		for counts = append(counts, zero); len(counts) > 1; counts = counts[2:] {
			counts = append(counts, narrowTo16(addShortPairs(counts[0]), addShortPairs(counts[1])))
		}
		f.do(store(0, tallies, counts[0]))
		f.advance(tallies, vectorBytes)
	})
	return f
}
