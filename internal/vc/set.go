package vc

import "math/bits"

// width is the words of a set after its first. The compiler makes a copy of
// the search for each, and keeps the two narrowest sets in registers, which it
// would not do for a plain array of two words.
type width interface {
	[0]uint64 | [1]uint64 | [2]uint64 | [5]uint64 | [10]uint64
}

// set is a set of empty cells, numbered densely.
type set[W width] struct {
	rest  W
	first uint64
}

func (s set[W]) with(i int) set[W] {
	if len(s.rest) == 0 || i < 64 {
		s.first |= 1 << (i & 63)
	} else {
		s.rest[i>>6-1] |= 1 << (i & 63)
	}
	return s
}

func (s set[W]) has(i int) bool {
	if len(s.rest) == 0 || i < 64 {
		return s.first>>(i&63)&1 != 0
	}
	return s.rest[i>>6-1]>>(i&63)&1 != 0
}

func (s set[W]) or(t set[W]) set[W] {
	s.first |= t.first
	for i := range len(s.rest) {
		s.rest[i] |= t.rest[i]
	}
	return s
}

func (s set[W]) and(t set[W]) set[W] {
	s.first &= t.first
	for i := range len(s.rest) {
		s.rest[i] &= t.rest[i]
	}
	return s
}

func (s set[W]) minus(t set[W]) set[W] {
	s.first &^= t.first
	for i := range len(s.rest) {
		s.rest[i] &^= t.rest[i]
	}
	return s
}

func (s set[W]) empty() bool {
	for i := range len(s.rest) {
		s.first |= s.rest[i]
	}
	return s.first == 0
}

func (s set[W]) meets(t set[W]) bool {
	common := s.first & t.first
	for i := range len(s.rest) {
		common |= s.rest[i] & t.rest[i]
	}
	return common != 0
}

func (s set[W]) within(t set[W]) bool {
	outside := s.first &^ t.first
	for i := range len(s.rest) {
		outside |= s.rest[i] &^ t.rest[i]
	}
	return outside == 0
}

func (s set[W]) size() int {
	n := bits.OnesCount64(s.first)
	for i := range len(s.rest) {
		n += bits.OnesCount64(s.rest[i])
	}
	return n
}

// pop returns the least member of a set that is not empty, and the others.
func (s set[W]) pop() (int, set[W]) {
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
