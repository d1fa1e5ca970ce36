package dfpn

import (
	"math"
	"testing"
)

func TestEighthsIsNearTheLogarithm(t *testing.T) {
	for n := uint64(1); n <= math.MaxUint32; n += n/7 + 1 {
		if got, want := eighths(uint32(n)), 8*math.Log2(float64(n)); math.Abs(float64(got)-want) > 2 {
			t.Errorf("eighths(%d) = %d, want about %.1f", n, got, want)
		}
	}
}

func frameWith(children ...numbers) *frame {
	f := &frame{node: node{moves: make([]choice, len(children))}, focusPercent: 100}
	for _, c := range children {
		f.children = append(f.children, child{summary: summary{numbers: c, work: 1}})
	}
	f.weigh()
	return f
}

func TestALongWinIsPreferredToAMoveThatIsNearlyRefuted(t *testing.T) {
	f := frameWith(numbers{win: 5, lose: 100}, numbers{win: 5000, lose: 150})
	if i, _ := f.choose(numbers{infinite, infinite}); i != 1 {
		t.Errorf("chose child %d, want 1", i)
	}
}

func TestHugeNumbersDoNotSolveANode(t *testing.T) {
	for _, c := range []numbers{{infinite - 1, infinite - 1}, {1, infinite - 1}, {infinite - 1, 1}} {
		if f := frameWith(c, numbers{infinite - 1, infinite - 1}); f.solved() || max(f.win, f.lose) >= infinite {
			t.Errorf("a child with %v gives %v", c, f.numbers)
		}
	}
}
