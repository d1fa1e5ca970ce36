package cellset

import "math/bits"

// Width is the words of a Dense after its first. The compiler makes a copy of
// generic code for each, and keeps the two narrowest sets in registers, which it
// would not do for a plain array of two words.
type Width interface {
	[0]uint64 | [1]uint64 | [2]uint64 | [5]uint64 | [10]uint64
}

// Widths is the number of types in Width.
const Widths = 5

// WidthFor returns the place in Width of the first type with room for n members.
func WidthFor(n int) int { return int([...]uint8{0, 0, 1, 2, 3, 3, 3, 4, 4, 4, 4, 4}[(n+63)/64]) }

// Dense is a set of small numbers, such as the empty cells counted in order.
type Dense[W Width] struct {
	rest  W
	first uint64
}

// With returns the set with one more member.
func (s Dense[W]) With(i int) Dense[W] {
	if len(s.rest) == 0 || i < 64 {
		s.first |= 1 << (i & 63)
	} else {
		s.rest[i>>6-1] |= 1 << (i & 63)
	}
	return s
}

// Has reports whether i is a member.
func (s Dense[W]) Has(i int) bool {
	if len(s.rest) == 0 || i < 64 {
		return s.first>>(i&63)&1 != 0
	}
	return s.rest[i>>6-1]>>(i&63)&1 != 0
}

// Or returns the union.
func (s Dense[W]) Or(t Dense[W]) Dense[W] {
	s.first |= t.first
	for i := range len(s.rest) {
		s.rest[i] |= t.rest[i]
	}
	return s
}

// And returns the intersection.
func (s Dense[W]) And(t Dense[W]) Dense[W] {
	s.first &= t.first
	for i := range len(s.rest) {
		s.rest[i] &= t.rest[i]
	}
	return s
}

// Minus returns the members that are not in t.
func (s Dense[W]) Minus(t Dense[W]) Dense[W] {
	s.first &^= t.first
	for i := range len(s.rest) {
		s.rest[i] &^= t.rest[i]
	}
	return s
}

// Empty reports whether there is no member.
func (s Dense[W]) Empty() bool {
	for i := range len(s.rest) {
		s.first |= s.rest[i]
	}
	return s.first == 0
}

// Meets reports whether the sets share a member.
func (s Dense[W]) Meets(t Dense[W]) bool {
	common := s.first & t.first
	for i := range len(s.rest) {
		common |= s.rest[i] & t.rest[i]
	}
	return common != 0
}

// Within reports whether every member is in t.
func (s Dense[W]) Within(t Dense[W]) bool {
	outside := s.first &^ t.first
	for i := range len(s.rest) {
		outside |= s.rest[i] &^ t.rest[i]
	}
	return outside == 0
}

// Size returns the number of members.
func (s Dense[W]) Size() int {
	n := bits.OnesCount64(s.first)
	for i := range len(s.rest) {
		n += bits.OnesCount64(s.rest[i])
	}
	return n
}

// Pop returns the least member of a set that is not empty, and the others.
func (s Dense[W]) Pop() (int, Dense[W]) {
	least := bits.TrailingZeros64(s.first)
	for i := range len(s.rest) {
		if word := s.rest[i]; s.first == 0 && word != 0 {
			s.rest[i] &= word - 1
			return 64 + i<<6 + bits.TrailingZeros64(word), s
		}
	}
	s.first &= s.first - 1
	return least, s
}

// Room returns how many members a set of this width can have.
func (s Dense[W]) Room() int { return 64 + 64*len(s.rest) }

// Below returns the set of all numbers below n.
func (s Dense[W]) Below(n int) Dense[W] {
	s.first = 1<<n - 1
	for i := range len(s.rest) {
		s.rest[i] = 1<<max(n-64*(i+1), 0) - 1
	}
	return s
}
