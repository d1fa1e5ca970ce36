package nn

import (
	"hexane/board"
	"hexane/internal/nn/features"
	"hexane/internal/nn/kernel"
)

// Planes is the number of inputs for each cell.
const Planes = features.Planes

// Sampler makes the trainer's inputs with the code that play uses, so the two
// cannot drift apart.
type Sampler struct {
	encoder *features.Encoder
	padded  []uint8
	places  []int
}

// NewSampler returns a Sampler for one colour to play; turned shows the board
// after a half turn, which is as good a position to learn from.
func NewSampler(shape *board.Shape, toPlay board.Colour, turned bool) *Sampler {
	e := features.NewEncoder(shape, toPlay, turned, kernel.Best())
	s := &Sampler{encoder: e, padded: make([]uint8, e.Size()*Planes), places: make([]int, shape.Cells())}
	for i, point := range e.Points {
		x, y := int(point)%(e.Columns+2)-1, int(point)/(e.Columns+2)-1
		s.places[e.Cells[i]] = y*e.Columns + x
	}
	return s
}

// Grid returns the size of the board as the network sees it.
func (s *Sampler) Grid() (columns, rows int) { return s.encoder.Columns, s.encoder.Rows }

// Place returns where a cell is on that grid, counted row by row.
func (s *Sampler) Place(cell board.Move) int { return s.places[cell] }

// Encode writes each place's planes in turn to out, zero where there is no
// cell. It returns false if a side has connected.
func (s *Sampler) Encode(stones []board.Colour, out []uint8) bool {
	e := s.encoder
	if e.Load(stones) != board.None {
		return false
	}
	e.Encode(s.padded, Planes)
	for y := range e.Rows {
		copy(out[y*e.Columns*Planes:], s.padded[((y+1)*(e.Columns+2)+1)*Planes:][:e.Columns*Planes])
	}
	return true
}
