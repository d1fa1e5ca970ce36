// Package cellset is a set of cells that is wide enough for every board.
package cellset

import (
	"iter"
	"math/bits"

	"hexane/board"
)

// Set has one bit for each cell. The zero value is empty.
type Set [(board.MaxSize*board.MaxSize + 63) / 64]uint64

// Words returns how many leading words of a Set a shape uses.
func Words(shape *board.Shape) int { return (shape.Cells() + 63) / 64 }

// Add puts a cell in the set.
func (s *Set) Add(cell board.Move) { s[cell>>6] |= 1 << (cell & 63) }

// Remove takes a cell out of the set.
func (s *Set) Remove(cell board.Move) { s[cell>>6] &^= 1 << (cell & 63) }

// Has reports whether a cell is in the set.
func (s *Set) Has(cell board.Move) bool { return s[cell>>6]>>(cell&63)&1 != 0 }

// Unite adds the cells of other.
func (s *Set) Unite(other *Set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// Intersect keeps only the cells of other.
func (s *Set) Intersect(other *Set) {
	for i := range s {
		s[i] &= other[i]
	}
}

// Subtract takes out the cells of other.
func (s *Set) Subtract(other *Set) {
	for i := range s {
		s[i] &^= other[i]
	}
}

// Empty reports whether the set has no cell.
func (s *Set) Empty() bool { return *s == Set{} }

// Len returns the number of cells.
func (s *Set) Len() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Append adds the cells to a list, in order.
func (s *Set) Append(list []board.Move) []board.Move {
	for cell := range s.All() {
		list = append(list, cell)
	}
	return list
}

// All yields the cells in order. The loop may remove the cell it is given.
func (s *Set) All() iter.Seq[board.Move] {
	return func(yield func(board.Move) bool) {
		for i := range s {
			for word := s[i]; word != 0; word &= word - 1 {
				if !yield(board.Move(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
