package kernel

import (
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
