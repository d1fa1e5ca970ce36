package nn

import "hexane/board"

// Sampler makes the trainer's inputs with the code that play uses, so the two
// cannot drift apart.
type Sampler struct {
	encoder *encoder
	kernel  *kernel
	toPlay  board.Colour
	padded  []uint8
	places  []int
}

// NewSampler returns a Sampler for one colour to play; turned shows the board
// after a half turn, which is as good a position to learn from.
func NewSampler(shape *board.Shape, toPlay board.Colour, turned bool) *Sampler {
	v := newView(shape, toPlay, turned)
	s := &Sampler{
		encoder: newEncoder(v), kernel: kernels()[0], toPlay: toPlay,
		padded: make([]uint8, v.size()*Planes), places: make([]int, shape.Cells()),
	}
	for i, point := range v.points {
		x, y := int(point)%(v.columns+2)-1, int(point)/(v.columns+2)-1
		s.places[v.cells[i]] = y*v.columns + x
	}
	return s
}

// Grid returns the size of the board as the network sees it.
func (s *Sampler) Grid() (columns, rows int) { return s.encoder.columns, s.encoder.rows }

// Place returns where a cell is on that grid, counted row by row.
func (s *Sampler) Place(cell board.Move) int { return s.places[cell] }

// Encode writes each place's planes in turn to out, zero where there is no
// cell. It returns false if a side has connected.
func (s *Sampler) Encode(stones []board.Colour, out []uint8) bool {
	e := s.encoder
	if e.load(stones, s.toPlay) != empty {
		return false
	}
	e.encode(s.padded, Planes, s.kernel)
	for y := range e.rows {
		copy(out[y*e.columns*Planes:], s.padded[((y+1)*(e.columns+2)+1)*Planes:][:e.columns*Planes])
	}
	return true
}
