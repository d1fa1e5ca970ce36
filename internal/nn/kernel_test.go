package nn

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
		weights := slices.Repeat([]int8{test.usual}, chunk*chunk)
		weights[len(weights)-1] = test.last
		filter := newFilter(weights)
		if filter.light != test.light {
			t.Fatalf("%+v: light is %v", test, filter.light)
		}
		want := slices.Repeat([]float32{full * chunk * float32(test.usual)}, chunk)
		want[chunk-1] += full * float32(test.last-test.usual)
		for _, k := range kernels() {
			sums := make([]float32, tile*chunk)
			k.convolve(&convolution{
				in: slices.Repeat([]uint8{full}, chunk), out: make([]uint8, chunk), filter: filter,
				scale: (*[chunk]float32)(slices.Repeat([]float32{1}, chunk)), bias: new([chunk]float32),
				cells: make([]int32, tile), taps: []int32{0}, residual: make([]float32, tile*chunk), sums: sums,
			})
			if !slices.Equal(sums[:chunk], want) {
				t.Errorf("%+v: %s sums to %v, want %v", test, k.name, sums[:chunk], want)
			}
		}
	}
}

func TestTheBuiltInNetworkIsLight(t *testing.T) {
	for i, l := range mustEmbedded(t).layers {
		if !l.filters[0].light {
			t.Errorf("layer %d would take the slow AVX2 kernel", i)
		}
	}
}
