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
		weights := slices.Repeat([]int8{test.usual}, Chunk*Chunk)
		weights[len(weights)-1] = test.last
		if IsLight(weights) != test.light {
			t.Fatalf("%+v: light is %v", test, !test.light)
		}
		want := slices.Repeat([]float32{Full * Chunk * float32(test.usual)}, Chunk)
		want[Chunk-1] += Full * float32(test.last-test.usual)
		for _, k := range Usable() {
			sums := make([]float32, Tile*Chunk)
			k.Filter(weights)(&Convolution{
				In: slices.Repeat([]uint8{Full}, Chunk), Out: make([]uint8, Chunk),
				Scale: (*[Chunk]float32)(slices.Repeat([]float32{1}, Chunk)), Bias: new([Chunk]float32),
				Cells: make([]int32, Tile), Taps: []int32{0}, Residual: make([]float32, Tile*Chunk), Sums: sums,
			})
			if !slices.Equal(sums[:Chunk], want) {
				t.Errorf("%+v: %s sums to %v, want %v", test, k.Set, sums[:Chunk], want)
			}
		}
	}
}

func randomOf[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

// agree fails unless every kernel gives what the Go one does, bit for bit. Each
// call of run gets the same random numbers.
func agree(t *testing.T, run func(k *Kernel, random *rand.Rand) []any) {
	for seed := range uint64(40) {
		results := func(k *Kernel) (bits []byte) {
			for _, result := range run(k, rand.New(rand.NewPCG(seed, 1))) {
				var err error
				if bits, err = binary.Append(bits, binary.LittleEndian, result); err != nil {
					t.Fatal(err)
				}
			}
			return bits
		}
		want := results(plain)
		for _, k := range Usable() {
			if k != plain && !bytes.Equal(results(k), want) {
				t.Fatalf("%s differs from Go with seed %d", k.Set, seed)
			}
		}
	}
}

func TestConvolutionsAgree(t *testing.T) {
	agree(t, func(k *Kernel, random *rand.Rand) []any {
		chunks, cells := 1+random.IntN(2), Tile*(1+random.IntN(3))
		stride, limit := int32(chunks*Chunk), []int{8, 16, 128}[random.IntN(3)]
		floats := func(n int, size float32) []float32 {
			return randomOf(n, func() float32 { return (random.Float32() - 0.5) * size })
		}
		c := &Convolution{
			In:  randomOf((cells+2)*int(stride), func() uint8 { return uint8(min(max(random.IntN(300)-100, 0), Full)) }),
			Out: make([]uint8, (cells+2)*int(stride)),
			// The larger scale takes sums past what 32 bits hold.
			Scale: (*[Chunk]float32)(floats(Chunk, []float32{0.02, 0.02, 1e6}[random.IntN(3)])), Bias: (*[Chunk]float32)(floats(Chunk, 50)),
			Taps:     randomOf(7*chunks, func() int32 { return random.Int32N(3*int32(chunks))*Chunk - stride }),
			Residual: floats(cells*Chunk, 100), Sums: make([]float32, cells*Chunk),
		}
		for i := range int32(cells) {
			c.Cells = append(c.Cells, (i+1)*stride)
		}
		if random.IntN(2) == 0 {
			c.Sums = c.Residual
		}
		k.Filter(randomOf(len(c.Taps)*Chunk*Chunk, func() int8 { return int8(random.IntN(2*limit) - limit) }))(c)
		return []any{c.Out, c.Sums}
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
		around := [6]int32{1, side, side - 1, -1, -side, 1 - side}
		points := randomOf(20, func() int32 { return (1+random.Int32N(side-2))*side + 1 + random.Int32N(side-2) })
		grew := randomOf(12, func() bool { return k.Sweep(reached, ours, points, (*[3]int32)(around[3*random.IntN(2):])) })
		tallies := make([]Tally, len(points))
		k.Count(tallies, reached, points, &around)
		return []any{reached, grew, tallies}
	})
}
