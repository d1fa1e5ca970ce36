package cellset

import "math/bits"

// Width is a run of words. A Dense has one word and two such runs, because the
// compiler makes a copy of generic code for each width, and keeps an array in
// registers only if it has at most one element. So sets of up to three words,
// enough for 13x13, never touch memory. The second word is under an if, since the
// compiler does not unroll even a loop of one turn.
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
	if len(s.second) == 0 {
		s.first |= 1 << (i & 63)
		return s
	}
	// A shift past the word gives 0, which spares a branch that no processor could predict.
	s.first |= 1 << uint(i)
	if j := len(s.second) - 1; j == 0 {
		s.second[j] |= 1 << uint(i-64)
	}
	for j := range len(s.rest) {
		s.rest[j] |= 1 << uint(i-128-64*j)
	}
	return s
}

// Has reports whether i is a member.
func (s Dense[W, X]) Has(i int) bool {
	word := s.first >> uint(i)
	if j := len(s.second) - 1; j == 0 {
		word |= s.second[j] >> uint(i-64)
	}
	for j := range len(s.rest) {
		word |= s.rest[j] >> uint(i-128-64*j)
	}
	return word&1 != 0
}

// OrWord returns the set with a word's bits added to each of its words.
func (s Dense[W, X]) OrWord(word uint64) Dense[W, X] {
	s.first |= word
	if i := len(s.second) - 1; i == 0 {
		s.second[i] |= word
	}
	for i := range len(s.rest) {
		s.rest[i] |= word
	}
	return s
}

// Or returns the union.
func (s Dense[W, X]) Or(t Dense[W, X]) Dense[W, X] {
	s.first |= t.first
	if i := len(s.second) - 1; i == 0 {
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
	if i := len(s.second) - 1; i == 0 {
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
	if i := len(s.second) - 1; i == 0 {
		s.second[i] &^= t.second[i]
	}
	for i := range len(s.rest) {
		s.rest[i] &^= t.rest[i]
	}
	return s
}

// Empty reports whether there is no member.
func (s Dense[W, X]) Empty() bool {
	if i := len(s.second) - 1; i == 0 {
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
	if i := len(s.second) - 1; i == 0 {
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
	if i := len(s.second) - 1; i == 0 {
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
	if i := len(s.second) - 1; i == 0 {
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
	if i := len(s.second) - 1; s.second[i] != 0 {
		word := s.second[i]
		s.second[i] &= word - 1
		return 64 + bits.TrailingZeros64(word), s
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
	if i := len(s.second) - 1; i == 0 {
		s.second[i] = 1<<max(n-64, 0) - 1
	}
	for i := range len(s.rest) {
		s.rest[i] = 1<<max(n-64*(i+2), 0) - 1
	}
	return s
}
