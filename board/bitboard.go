package board

import "math/bits"

// bitboard is a set of grid points, one word a row. Its methods take the
// number of rows in use, so that small boards do not pay for large ones.
type bitboard [MaxSize]uint32

func (b *bitboard) add(p Point)      { b[p.Y] |= 1 << p.X }
func (b *bitboard) remove(p Point)   { b[p.Y] &^= 1 << p.X }
func (b *bitboard) has(p Point) bool { return b[p.Y]>>p.X&1 != 0 }

func (b *bitboard) meets(other *bitboard, rows int) bool {
	for y := range rows {
		if b[y]&other[y] != 0 {
			return true
		}
	}
	return false
}

func (b *bitboard) count(rows int) int {
	n := 0
	for _, row := range b[:rows] {
		n += bits.OnesCount32(row)
	}
	return n
}

// flood grows b to every point of within that is connected to it.
func (b *bitboard) flood(within *bitboard, rows int) {
	for grew := true; grew; {
		grew = false
		for y := range rows {
			row := b[y] | b[y]<<1 | b[y]>>1
			if y > 0 {
				row |= b[y-1] | b[y-1]>>1
			}
			if y+1 < rows {
				row |= b[y+1] | b[y+1]<<1
			}
			if row &= within[y]; row != b[y] {
				b[y], grew = row, true
			}
		}
	}
}
