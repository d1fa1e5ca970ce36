// Command wasm writes the network's kernels to the file that it is given, as a WebAssembly
// module with SIMD, which Go's compiler does not emit. Each kernel has a twin in
// plain Go in internal/nn/kernel that says what it computes.
package main

import (
	"fmt"
	"log"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: wasm OUT")
	}
	if err := os.WriteFile(os.Args[1], module(widen(), convolve(2), convolve(1), fold(), unfold(), pool(), weigh(), sweep(), count()), 0o666); err != nil {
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

// convolve walks a run of tiles, which Plan.tiles in package kernel describes. It
// does half of the outputs at a time, which for two cells is what x86's sixteen
// registers can hold. Its inputs are widened, and each half has its own 16-bit
// weights, by pair of inputs, output, then input in the pair.
func convolve(cells int) *function {
	var in, out, low, high, scale, bias, residual, sums, tile, length variable
	f := newFunction(fmt.Sprint("convolve", cells), &in, &out, &low, &high, &scale, &bias, &residual, &sums, &tile, &length)
	const half = chunk / 2
	end := f.let(word, add(tile, shiftLeft(length, constant(2))))
	f.repeat(func() code {
		var tap variable
		for h, weights := range []variable{low, high} {
			totals := f.zeros(cells * half)
			tap = f.let(word, add(tile, constant(4*cells+4)))
			f.loop(loadWord(4*cells, tile), 1, func() {
				var inputs []variable
				for c := range cells {
					inputs = append(inputs, f.let(word, add(in, shiftLeft(add(loadWord(4*c, tile), loadWord(0, tap)), constant(1)))))
				}
				// Half as many weights, of twice the size, make their index an offset.
				addTap(f, totals, inputs, f.let(word, add(weights, loadWord(4, tap))))
				f.advance(tap, 8)
			})
			for c := range cells {
				cell := f.let(word, loadWord(4*c, tile))
				each := func(do func(total variable, at int)) {
					for i, total := range totals[c*half:][:half] {
						do(total, (h*half+i)*vectorBytes)
					}
				}
				place := func(floats variable) code { return add(floats, shiftLeft(cell, constant(2))) }
				each(func(total variable, at int) {
					f.set(total, fadd(fmul(toFloat(total), load(at, scale)), load(at, bias)))
				})
				f.when(residual, func() {
					each(func(total variable, at int) { f.set(total, fadd(total, load(at, place(residual)))) })
				})
				f.when(sums, func() { each(func(total variable, at int) { f.do(store(at, place(sums), total)) }) })
				f.when(out, func() { f.do(store(h*vectorBytes, add(out, cell), activations(totals[c*half:]))) })
			}
		}
		f.set(tile, tap)
		return below(tile, end)
	})
	return f
}

// activations takes the first four vectors of sums. Narrowing saturates, which gives the cap of 127.
func activations(sums []code) code {
	low := narrowTo16(toInteger(sums[0]), toInteger(sums[1]))
	return max8(narrowTo8(low, narrowTo16(toInteger(sums[2]), toInteger(sums[3]))), zero)
}

func addTap(f *function, totals, inputs []variable, weights variable) {
	const pairs = 16
	outputs := len(totals) / len(inputs)
	f.loop(constant(pairs), 1, func() {
		var activations []variable
		for _, input := range inputs {
			activations = append(activations, f.let(vector, loadFourTimes(0, input)))
			f.advance(input, 4)
		}
		for i := range outputs {
			w := f.let(vector, load(i*vectorBytes, weights))
			for c, pair := range activations {
				total := totals[c*outputs+i]
				f.set(total, add32(total, dot(pair, w)))
			}
		}
		f.advance(weights, outputs*vectorBytes)
	})
}

func (f *function) storeAll(to variable, vectors []variable) {
	for i, v := range vectors {
		f.do(store(i*vectorBytes, to, v))
	}
}

func fold() *function {
	var out, in, folds, length variable
	f := newFunction("fold", &out, &in, &folds, &length)
	f.loop(length, 3, func() {
		var at []variable
		for i, base := range []variable{in, in, out} {
			at = append(at, f.let(word, add(base, loadWord(4*i, folds))))
		}
		for _, offset := range []int{0, vectorBytes} {
			first, twin := f.let(vector, load(offset, at[0])), f.let(vector, load(offset, at[1]))
			f.do(store(offset, at[2], mean8(first, twin)))
			f.do(store(offset+2*vectorBytes, at[2], mean8(first, sub8(full, twin))))
		}
		f.advance(folds, 12)
	})
	return f
}

func unfold() *function {
	var first, twin, evens, odds, cells, cellCount variable
	f := newFunction("unfold", &first, &twin, &evens, &odds, &cells, &cellCount)
	f.each(cells, cellCount, func(cell variable) {
		even, odd := f.let(word, add(evens, shiftLeft(cell, constant(2)))), f.let(word, add(odds, shiftLeft(cell, constant(2))))
		for half := range 2 {
			var sums, differences []code
			for i := 4 * half; i < 4*half+4; i++ {
				e, o := f.let(vector, load(i*vectorBytes, even)), f.let(vector, load(i*vectorBytes, odd))
				sums, differences = append(sums, fadd(e, o)), append(differences, fsub(e, o))
			}
			f.do(store(half*vectorBytes, add(first, cell), activations(sums)))
			f.do(store(half*vectorBytes, add(twin, cell), activations(differences)))
		}
	})
	return f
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
