package kernel

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Full activations and weights of one sign make the largest sums that there are.
func TestKernelsAgreeAtTheLimitOfLightWeights(t *testing.T) {
	for _, test := range []struct {
		usual, last int8
		light       bool
	}{{16, 18, true}, {16, 19, false}, {-16, -18, true}, {-16, -19, false}, {127, 127, false}, {-128, -128, false}} {
		weights := slices.Repeat([]int8{test.usual}, Chunk*reach*Chunk)
		weights[(Chunk-1)*reach*Chunk+Chunk-1] = test.last
		if IsLight(weights) != test.light {
			t.Fatalf("%+v: light is %v", test, !test.light)
		}
		want := slices.Repeat([]float32{Full * Chunk * float32(test.usual)}, Chunk)
		want[Chunk-1] += Full * float32(test.last-test.usual)
		for _, k := range Usable() {
			in, sums := make([]uint8, 9*Chunk), make([]float32, 9*Chunk)
			copy(in[4*Chunk:], slices.Repeat([]uint8{Full}, Chunk))
			k.Filter(weights)(&Convolution{
				Plan: NewPlan([]int32{4}, aroundIn(3), Chunk, Chunk), In: in, Out: make([]uint8, len(in)), Sums: sums,
				Scale: (*[Chunk]float32)(slices.Repeat([]float32{1}, Chunk)), Bias: new([Chunk]float32),
			})
			sums = sums[4*Chunk:]
			if !slices.Equal(sums[:Chunk], want) {
				t.Errorf("%+v: %s sums to %v, want %v", test, k.Set, sums[:Chunk], want)
			}
		}
	}
}

func aroundIn(stride int32) [6]int32 {
	return [6]int32{1, stride, stride - 1, -1, -stride, 1 - stride}
}

func randomOf[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

// agree holds the Go kernel to the naive one, and every other kernel to Go, bit for
// bit. Each call of run gets the same random numbers.
func agree(t *testing.T, run func(k *Kernel, random *rand.Rand) []any) {
	same := func(t *testing.T, k, reference *Kernel) {
		for seed := range uint64(60) {
			results := func(k *Kernel) (bits []byte) {
				for _, result := range run(k, rand.New(rand.NewPCG(seed, 1))) {
					var err error
					if bits, err = binary.Append(bits, binary.LittleEndian, result); err != nil {
						t.Fatal(err)
					}
				}
				return bits
			}
			if !bytes.Equal(results(k), results(reference)) {
				t.Fatalf("%s differs from its reference with seed %d", k.Set, seed)
			}
		}
	}
	t.Run("go", func(t *testing.T) { same(t, plain, naive) })
	t.Run("vector", func(t *testing.T) {
		vector := slices.DeleteFunc(Usable(), func(k *Kernel) bool { return k == plain })
		if len(vector) == 0 {
			t.Skip("only the Go kernel runs here")
		}
		t.Log("best kernel", vector[0].Set) // .ci/portable looks for this
		for _, k := range vector {
			same(t, k, plain)
		}
	})
}

// naive follows the comments of Kernel one number or one bit at a time. It has no
// Filter, since it must not learn the board from a Plan: see naiveConvolution.
var naive = &Kernel{
	Fold: func(out, in []uint8, folds []int32) {
		for at := range slices.Chunk(folds, 3) {
			for c := range int32(Chunk) {
				first, twin := float64(in[at[0]+c]), float64(in[at[1]+c])
				out[at[2]+c], out[at[2]+Chunk+c] = uint8(math.Ceil((first+twin)/2)), uint8(Middle+math.Floor((first-twin)/2))
			}
		}
	},
	Unfold: func(out []uint8, sums []float32, half int, cells []int32) {
		for _, cell := range cells {
			for c := range Chunk {
				for i, sign := range []float32{1, -1} {
					sum := sums[int(cell)+c] + float32(sign*sums[int(cell)+half+c])
					out[int(cell)+i*half+c] = uint8(min(max(math.Floor(float64(sum)), 0), Full))
				}
			}
		}
	},
	Pool: func(sums *[Chunk]uint32, most *[Chunk]uint8, in []uint8, cells []int32) {
		for channel := range int32(Chunk) {
			sums[channel], most[channel] = 0, 0
			for _, cell := range cells {
				sums[channel] += uint32(in[cell+channel])
				most[channel] = max(most[channel], in[cell+channel])
			}
		}
	},
	Weigh: func(sums *[Chunk]float32, in, weights []float32) {
		for output := range Chunk {
			sums[output] = 0
			for i := range in {
				sums[output] += float32(in[i] * weights[i*Chunk+output])
			}
		}
	},
	Sweep: func(reached [][Floods]Lanes, ours []Lanes, order []int32, from *[3]int32) (grew bool) {
		for _, point := range order {
			for flood := range Floods {
				for lane := range laneCount {
					open := has(&ours[point], lane) == (flood < 2)
					if open && !has(&reached[point][flood], lane) && nextTo(reached, point, from[:], flood, lane) {
						reached[point][flood][lane/64] |= 1 << (lane % 64)
						grew = true
					}
				}
			}
		}
		return grew
	},
	Count: func(tallies []Tally, reached [][Floods]Lanes, points []int32, around *[6]int32) {
		for n, point := range points {
			tallies[n] = Tally{}
			for lane := range laneCount {
				near := func(flood int) bool { return nextTo(reached, point, around[:], flood, lane) }
				a, b, c, d := near(0), near(1), near(2), near(3)
				for i, counts := range [...]bool{a, b, c, d, OwnSpan: a && b, TheirSpan: c && d, Pivotal: a && b && c && d} {
					if counts {
						tallies[n][i]++
					}
				}
			}
		}
	},
}

const laneCount = 64 * len(Lanes{})

func has(lanes *Lanes, lane int) bool { return lanes[lane/64]>>(lane%64)&1 == 1 }

func nextTo(reached [][Floods]Lanes, point int32, steps []int32, flood, lane int) bool {
	return slices.ContainsFunc(steps, func(step int32) bool { return has(&reached[point+step][flood], lane) })
}

// naiveConvolution takes what NewPlan does, and reads only the points that are cells.
func naiveConvolution(c *Convolution, weights []int8, points []int32, around [6]int32, channels, inputs int) {
	steps := append([]int32{0}, around[:]...)
	for _, point := range points {
		var totals [Chunk]int
		for s, step := range steps {
			if !slices.Contains(points, point+step) {
				continue
			}
			for output := range Chunk {
				for input, activation := range c.In[int(point+step)*channels:][:inputs] {
					totals[output] += int(activation) * int(weights[(output*len(steps)+s)*inputs+input])
				}
			}
		}
		for output, total := range totals {
			at, sum := int(point)*channels+output, float32(float32(total)*c.Scale[output])+c.Bias[output]
			if c.Residual != nil {
				sum += c.Residual[at]
			}
			if c.Sums != nil {
				c.Sums[at] = sum
			}
			if c.Out != nil {
				c.Out[at] = uint8(min(max(math.Floor(float64(sum)), 0), Full))
			}
		}
	}
}

func TestConvolutionsAgree(t *testing.T) {
	agree(t, func(k *Kernel, random *rand.Rand) []any {
		columns, rows, channels := 3+random.Int32N(10), 3+random.Int32N(4), Chunk*(1+random.IntN(2))
		size, limit := int(columns*rows)*channels, []int{8, 16, 128}[random.IntN(3)]
		floats := func(n int, width float32) []float32 {
			return randomOf(n, func() float32 { return (random.Float32() - 0.5) * width })
		}
		c := &Convolution{
			In: make([]uint8, size), Out: make([]uint8, size), Bias: (*[Chunk]float32)(floats(Chunk, 50)),
			// The larger scale takes sums past what 32 bits hold.
			Scale: (*[Chunk]float32)(floats(Chunk, []float32{0.02, 0.02, 1e6}[random.IntN(3)])),
		}
		var points []int32
		for point := columns + 1; point < columns*(rows-1); point++ {
			if x := point % columns; x > 0 && x < columns-1 && (points == nil || random.IntN(30) > 0) {
				points = append(points, point)
				copy(c.In[int(point)*channels:], randomOf(channels, func() uint8 { return uint8(min(max(random.IntN(300)-100, 0), Full)) }))
			}
		}
		around, inputs := aroundIn(columns), Chunk*(1+random.IntN(channels/Chunk))
		c.Plan = NewPlan(points, around, channels, inputs)
		buffers := [][]float32{nil, floats(size, 100), floats(size, 100)}
		c.Residual, c.Sums = buffers[random.IntN(2)], buffers[random.IntN(3)]
		if c.Sums != nil && random.IntN(3) == 0 {
			c.Out = nil
		}
		weights := randomOf(Chunk*reach*inputs, func() int8 { return int8(random.IntN(2*limit) - limit) })
		if k == naive {
			naiveConvolution(c, weights, points, around, channels, inputs)
		} else {
			k.Filter(weights)(c)
		}
		return []any{c.Out, buffers[1], buffers[2]}
	})
}

func TestFoldAndUnfoldAgree(t *testing.T) {
	agree(t, func(k *Kernel, random *rand.Rand) []any {
		const side = 5
		channels, width := 2*Chunk*(1+random.IntN(2)), []float32{200, 1e12}[random.IntN(2)]
		stretches, size := Folded([]int32{6, 7, 8, 11, 12, 16, 17, 18}[random.IntN(8):], aroundIn(side), channels)
		in := randomOf(side*side*channels, func() uint8 { return uint8(min(max(random.IntN(300)-100, 0), Full)) })
		f, folded := stretches[0], make([]uint8, size)
		k.Fold(folded, in, f.Folds)
		k.Unfold(in, randomOf(len(in), func() float32 { return (random.Float32() - 0.5) * width }), channels/2, f.Plan.Cells())
		return []any{folded, in}
	})
}

func TestPoolAndWeighAgree(t *testing.T) {
	agree(t, func(k *Kernel, random *rand.Rand) []any {
		var sums [Chunk]uint32
		var most [Chunk]uint8
		var weighed [Chunk]float32
		n, least := 1+random.IntN(700), random.IntN(Full)
		in := randomOf(4*Chunk, func() uint8 { return uint8(least + random.IntN(Full+1-least)) })
		k.Pool(&sums, &most, in, randomOf(n, func() int32 { return Chunk * random.Int32N(4) }))
		k.Weigh(&weighed, randomOf(1+n/8, random.Float32), randomOf((1+n/8)*Chunk, random.Float32))
		return []any{sums, most, weighed}
	})
}

func TestFloodsAgree(t *testing.T) {
	agree(t, func(k *Kernel, random *rand.Rand) []any {
		const side = 7
		lanes := func() Lanes { return Lanes(randomOf(len(Lanes{}), random.Uint64)) }
		reached, ours := make([][Floods]Lanes, side*side), randomOf(side*side, lanes)
		for range 1 + random.IntN(40) {
			reached[random.IntN(side*side)][random.IntN(Floods)][random.IntN(len(Lanes{}))] = math.MaxUint64
		}
		reached[2*side+2] = [Floods]Lanes(slices.Repeat([]Lanes{Lanes(slices.Repeat([]uint64{math.MaxUint64}, 4))}, Floods))
		around := aroundIn(side)
		points := randomOf(20, func() int32 { return (1+random.Int32N(side-2))*side + 1 + random.Int32N(side-2) })
		grew := randomOf(12, func() bool { return k.Sweep(reached, ours, points, (*[3]int32)(around[3*random.IntN(2):])) })
		tallies := make([]Tally, len(points))
		k.Count(tallies, reached, points, &around)
		return []any{reached, grew, tallies}
	})
}
