package cellset

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
)

func members[W, X Width](s Dense[W, X]) (list []int) {
	for !s.Empty() {
		var i int
		i, s = s.Pop()
		list = append(list, i)
	}
	return list
}

func checkDense[W, X Width](t *testing.T, place int) {
	random := rand.New(rand.NewPCG(1, 1))
	room := Dense[W, X]{}.Room()
	if WidthFor(room) != place || place < Widths-1 && WidthFor(room+1) != place+1 {
		t.Errorf("WidthFor disagrees with a room of %d", room)
	}
	for n := range room + 1 {
		var a, b Dense[W, X]
		var or, and, minus []int
		odds := 1 + random.IntN(room)
		for i := range n {
			inA, inB := random.IntN(odds) == 0, random.IntN(2) == 0
			if inA {
				a = a.With(i)
			}
			if inB {
				b = b.With(i)
			}
			if inA || inB {
				or = append(or, i)
			}
			if inA && inB {
				and = append(and, i)
			} else if inA {
				minus = append(minus, i)
			}
			if a.Has(i) != inA {
				t.Fatalf("Has(%d) is wrong", i)
			}
		}
		if !slices.Equal(members(a.Or(b)), or) || !slices.Equal(members(a.And(b)), and) || !slices.Equal(members(a.Minus(b)), minus) ||
			a.Meets(b) != (and != nil) || a.Within(b) != (minus == nil) || a.Below(n).Size() != n || !a.Or(b).Within(a.Below(n)) {
			t.Fatalf("%v and %v, below %d", members(a), members(b), n)
		}
	}
}

func TestDenseAgreesWithLists(t *testing.T) {
	checkDense[[0]uint64, [0]uint64](t, 0)
	checkDense[[1]uint64, [0]uint64](t, 1)
	checkDense[[1]uint64, [1]uint64](t, 2)
	checkDense[[1]uint64, [4]uint64](t, 3)
	checkDense[[1]uint64, [9]uint64](t, 4)
}

func TestSet(t *testing.T) {
	var a, b Set
	for _, cell := range []board.Move{675, 0, 64, 63} {
		a.Add(cell)
	}
	b.Add(64)
	b.Add(100)
	a.Remove(63)
	if a.Unite(&b); !slices.Equal(slices.Collect(a.All()), []board.Move{0, 64, 100, 675}) {
		t.Errorf("the union is %v", slices.Collect(a.All()))
	}
	if a.Intersect(&b); a != b || a.Len() != 2 || a.Empty() || a.Has(0) {
		t.Errorf("the intersection is %v", slices.Collect(a.All()))
	}
}
