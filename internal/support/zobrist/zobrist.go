// Package zobrist gives the keys from which positions are hashed. A position's
// hash is the exclusive or of its stones' keys and of its turn's, so a search
// can update it move by move. The keys are the same in every run.
//
// The functions are generic only because package board is built on them: they
// take a board.Move and a board.Colour.
package zobrist

// Stone returns the key of a stone on a cell, and 0 for an empty cell.
func Stone[Move ~int16, Colour ~int8](cell Move, c Colour) uint64 {
	if c == 0 {
		return 0
	}
	return Mix(uint64(cell)<<2 | uint64(c))
}

// Stones returns the key of all the stones on a board, given by cell.
func Stones[Colour ~int8](stones []Colour) uint64 {
	var key uint64
	for cell, c := range stones {
		key ^= Stone(int16(cell), c)
	}
	return key
}

// Turn returns the key for a colour being the one to move.
func Turn[Colour ~int8](c Colour) uint64 { return Mix(uint64(c) << 32) }

// Mix is the SplitMix64 output function, which stands in for a table of random
// numbers.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
