package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachKernel runs a test with the Go twins, and with the vector kernels if they can run.
func eachKernel(t *testing.T, test func(*testing.T, *rand.Rand)) {
	available := useVectors
	defer func() { useVectors = available }()
	for _, useVectors = range slices.Compact([]bool{false, available}) {
		t.Run(Kernel(), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// walk is a plain depth-first search, point by point.
func walk(stones *Rows, route *Route, seen *[Height]uint32, x, y int) bool {
	if x < 0 || y < 0 || y >= Height || uint32(stones[y])&route.Within[y]&^seen[y]>>x&1 == 0 {
		return false
	}
	seen[y] |= 1 << x
	found := route.To[y]>>x&1 != 0
	for _, d := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}} {
		found = found || walk(stones, route, seen, x+d[0], y+d[1])
	}
	return found
}

func TestConnectsAgreesWithAWalk(t *testing.T) {
	eachKernel(t, func(t *testing.T, random *rand.Rand) {
		connected := 0
		const trials = 20000
		for range trials {
			height, width := 1+random.IntN(28), 1+random.IntN(28)
			var stones Rows
			var route Route
			for y := range height {
				stones[y], route.Within[y] = random.Uint64()|random.Uint64()&random.Uint64()&random.Uint64(), 1<<width-1
			}
			route.From[random.IntN(height)], route.To[random.IntN(height)] = random.Uint32(), random.Uint32()
			want, seen := false, [Height]uint32{}
			for y := range height {
				for x := range width {
					want = want || route.From[y]>>x&1 != 0 && walk(&stones, &route, &seen, x, y)
				}
			}
			if got := Connects(&stones, &route, height); got != want {
				t.Fatalf("%x on %x: connected %v, want %v", stones, route, got, want)
			}
			if want {
				connected++
			}
		}
		if connected < trials/5 || connected > trials*4/5 {
			t.Errorf("%d of %d connected: too lopsided to show much", connected, trials)
		}
	})
}

func randomTable(random *rand.Rand, width int) Table {
	table := make(Table, width*Columns)
	scale, closed := int32(1)<<random.IntN(30), random.Float64()*1.2
	for i := range width {
		visits, raveVisits := random.Int32N(scale), 1+random.Int32N(scale)
		table.Column(Visits)[i], table.Column(Wins)[i] = visits, random.Int32N(visits+1)
		table.Column(RaveVisits)[i], table.Column(RaveWins)[i] = raveVisits, random.Int32N(raveVisits+1)
		table.Column(Priors)[i] = int32(math.Float32bits(random.Float32()))
		if table.Column(Links)[i] = random.Int32N(3); random.Float64() < closed {
			table.Column(Links)[i] = -1 - random.Int32N(100)
		}
	}
	return table
}

func TestSelectEqualsItsTwin(t *testing.T) {
	if !useVectors {
		t.Skip("no vector kernels here")
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		width := Lanes * (1 + random.IntN(86))
		table, bias, explore := randomTable(random, width), random.Float32()/100, random.Float32()
		if got, want := selectVector(&table[0], width, bias, explore), table.selectGo(bias, explore); got != want {
			t.Fatalf("width %d: key %#x, want %#x", width, got, want)
		}
	}
}

func TestSelectWeighsTheEvidence(t *testing.T) {
	eachKernel(t, func(t *testing.T, _ *rand.Rand) {
		table := make(Table, 2*Lanes*Columns)
		for i := range table.Column(Links) {
			table.Column(Links)[i] = -1
		}
		check := func(why string, explore float32, want int) {
			t.Helper()
			if got := table.Select(0.001, explore); got != want {
				t.Errorf("%s: chose %d, want %d", why, got, want)
			}
		}
		set := func(i int, row ...int32) {
			for column, value := range row {
				table.Column(column)[i] = value
			}
		}
		check("all closed", 0, -1)
		set(3, 10, 9, 1000, 400, 0)
		set(12, 10, 1, 1000, 600, 0)
		check("RAVE rules at first", 0, 12)
		set(3, 100000, 60000, 200000, 80000, 0)
		set(12, 10000, 5000, 200000, 120000, 0)
		check("own results rule later", 0, 3)
		check("exploration favours few visits", 50, 12)
		table.Column(Priors)[12] = int32(math.Float32bits(20))
		check("so does a prior", 0, 12)
	})
}

func TestCreditAndMerge(t *testing.T) {
	eachKernel(t, func(t *testing.T, random *rand.Rand) {
		for range 200 {
			width := Lanes * (1 + random.IntN(86))
			base, shared, owners := randomTable(random, width), randomTable(random, width), make([]int8, width)
			private, want, won := slices.Clone(base), slices.Clone(shared), random.Int32N(2)
			for i := range owners {
				if owners[i] = int8(random.IntN(3)); owners[i] == 2 {
					want.Column(RaveVisits)[i]++
					want.Column(RaveWins)[i] += won
				}
			}
			private.Credit(owners, 2, won)
			private[0] += 5
			want[0] += 5
			private.Column(Links)[0]++ // links are not counts
			if shared.Merge(private, base); !slices.Equal(shared, want) {
				t.Fatalf("width %d: got %v, want %v", width, shared, want)
			}
		}
	})
}
