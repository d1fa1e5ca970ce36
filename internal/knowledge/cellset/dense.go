package cellset

import "math/bits"

// Width is a run of words. A Dense has one word and two such runs, because the
// compiler makes a copy of generic code for each width, and keeps an array in
// registers only if it has at most one element. So sets of up to three words,
// enough for 13x13, never touch memory.
type Width interface {
	[0]uint64 | [1]uint64 | [4]uint64 | [9]uint64
}

// Widths is the number of widths in use: 1, 2, 3, 6 and 11 words.
const Widths = 5

// WidthFor returns the place among those of the first with room for n members.
func WidthFor(n int) int { return int([...]uint8{0, 0, 1, 2, 3, 3, 3, 4, 4, 4, 4, 4}[(n+63)/64]) }

// Dense is a set of small numbers, such as the empty cells counted in order.
// W has at most one word, and has one if X has any.
type Dense[W, X Width] struct {
	rest   X
	second W
	first  uint64
}

// With returns the set with one more member.
func (s Dense[W, X]) With(i int) Dense[W, X] {
	bit := uint64(1) << (i & 63)
	if len(s.second) == 0 || i < 64 {
		s.first |= bit
	} else if len(s.rest) == 0 || i < 128 {
		s.second[i>>6-1] |= bit
	} else {
		s.rest[i>>6-2] |= bit
	}
	return s
}

// Has reports whether i is a member.
func (s Dense[W, X]) Has(i int) bool {
	if len(s.rest) > 0 && i >= 128 {
		s.first = s.rest[i>>6-2]
	} else if len(s.second) > 0 && i >= 64 {
		s.first = s.second[i>>6-1]
	}
	return s.first>>(i&63)&1 != 0
}

// Or returns the union.
func (s Dense[W, X]) Or(t Dense[W, X]) Dense[W, X] {
	s.first |= t.first
	for i := range len(s.second) {
		s.second[i] |= t.second[i]
	}
	for i := range len(s.rest) {
		s.rest[i] |= t.rest[i]
	}
	return s
}

// And returns the intersection.
func (s Dense[W, X]) And(t Dense[W, X]) Dense[W, X] {
	s.first &= t.first
	for i := range len(s.second) {
		s.second[i] &= t.second[i]
	}
	for i := range len(s.rest) {
		s.rest[i] &= t.rest[i]
	}
	return s
}

// Minus returns the members that are not in t.
func (s Dense[W, X]) Minus(t Dense[W, X]) Dense[W, X] {
	s.first &^= t.first
	for i := range len(s.second) {
		s.second[i] &^= t.second[i]
	}
	for i := range len(s.rest) {
		s.rest[i] &^= t.rest[i]
	}
	return s
}

// Empty reports whether there is no member.
func (s Dense[W, X]) Empty() bool {
	for i := range len(s.second) {
		s.first |= s.second[i]
	}
	for i := range len(s.rest) {
		s.first |= s.rest[i]
	}
	return s.first == 0
}

// Meets reports whether the sets share a member.
func (s Dense[W, X]) Meets(t Dense[W, X]) bool {
	common := s.first & t.first
	for i := range len(s.second) {
		common |= s.second[i] & t.second[i]
	}
	for i := range len(s.rest) {
		common |= s.rest[i] & t.rest[i]
	}
	return common != 0
}

// Within reports whether every member is in t.
func (s Dense[W, X]) Within(t Dense[W, X]) bool {
	outside := s.first &^ t.first
	for i := range len(s.second) {
		outside |= s.second[i] &^ t.second[i]
	}
	for i := range len(s.rest) {
		outside |= s.rest[i] &^ t.rest[i]
	}
	return outside == 0
}

// Size returns the number of members.
func (s Dense[W, X]) Size() int {
	n := bits.OnesCount64(s.first)
	for i := range len(s.second) {
		n += bits.OnesCount64(s.second[i])
	}
	for i := range len(s.rest) {
		n += bits.OnesCount64(s.rest[i])
	}
	return n
}

// Pop returns the least member of a set that is not empty, and the others.
func (s Dense[W, X]) Pop() (int, Dense[W, X]) {
	if len(s.second) > 0 && s.first == 0 {
		return s.popLater()
	}
	least := bits.TrailingZeros64(s.first)
	s.first &= s.first - 1
	return least, s
}

func (s Dense[W, X]) popLater() (int, Dense[W, X]) {
	for i := range len(s.second) {
		if word := s.second[i]; word != 0 {
			s.second[i] &= word - 1
			return 64 + bits.TrailingZeros64(word), s
		}
	}
	for i := 0; ; i++ {
		if word := s.rest[i]; word != 0 {
			s.rest[i] &= word - 1
			return 128 + i<<6 + bits.TrailingZeros64(word), s
		}
	}
}

// Room returns how many members a set of this width can have.
func (s Dense[W, X]) Room() int { return 64 * (1 + len(s.second) + len(s.rest)) }

// Below returns the set of all numbers below n.
func (s Dense[W, X]) Below(n int) Dense[W, X] {
	s.first = 1<<n - 1
	for i := range len(s.second) {
		s.second[i] = 1<<max(n-64, 0) - 1
	}
	for i := range len(s.rest) {
		s.rest[i] = 1<<max(n-64*(i+2), 0) - 1
	}
	return s
}
