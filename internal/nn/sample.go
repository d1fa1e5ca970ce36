package nn

import (
	"bytes"

	"hexane/board"
	"hexane/internal/nn/features"
	"hexane/internal/nn/kernel"
)

// Planes is the number of inputs for each cell.
const Planes = features.Planes

// Layout is a board as the network sees it. Positions with the same layout can
// share a batch.
type Layout struct {
	Columns, Rows, Cells int
	// gaps has a byte for each place, which is 1 where there is no cell.
	gaps string
}

// Places returns the size of the grid, gaps included.
func (l Layout) Places() int { return l.Columns * l.Rows }

// Sampler makes the trainer's inputs with the code that play uses, so the two
// cannot drift apart.
type Sampler struct {
	Layout
	encoder *features.Encoder
	padded  []uint8
	places  []int
}

// NewSampler returns a Sampler for one colour to play; turned shows the board
// after a half turn, which is as good a position to learn from.
func NewSampler(shape *board.Shape, toPlay board.Colour, turned bool) *Sampler {
	e := features.NewEncoder(shape, toPlay, turned, kernel.Best())
	s := &Sampler{encoder: e, padded: make([]uint8, e.Size()*Planes), places: make([]int, shape.Cells())}
	gaps := bytes.Repeat([]byte{1}, e.Columns*e.Rows)
	for i, point := range e.Points {
		x, y := int(point)%(e.Columns+2)-1, int(point)/(e.Columns+2)-1
		s.places[e.Cells[i]], gaps[y*e.Columns+x] = y*e.Columns+x, 0
	}
	s.Layout = Layout{e.Columns, e.Rows, len(e.Cells), string(gaps)}
	return s
}

// Place returns where a cell is on the grid, counted row by row.
func (s *Sampler) Place(cell board.Move) int { return s.places[cell] }

// Encode writes each place's planes in turn to out, zero where there is no
// cell. It returns false if a side has connected.
func (s *Sampler) Encode(stones []board.Colour, out []uint8) bool {
	if s.encoder.Load(stones) != board.None {
		return false
	}
	s.encodeLoaded(out)
	return true
}

func (s *Sampler) encodeLoaded(out []uint8) {
	e := s.encoder
	e.Encode(s.padded, Planes)
	for y := range e.Rows {
		copy(out[y*e.Columns*Planes:], s.padded[((y+1)*(e.Columns+2)+1)*Planes:][:e.Columns*Planes])
	}
}
