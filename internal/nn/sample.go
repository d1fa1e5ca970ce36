package nn

import (
	"hexane/board"
	"hexane/internal/nn/features"
	"hexane/internal/nn/kernel"
)

// Planes is the number of inputs for each cell.
const Planes = features.Planes

// Sampler makes the trainer's inputs with the code that play uses, so the two
// cannot drift apart. It takes the cells in the order of Cells.
type Sampler struct {
	toPlay  board.Colour
	encoder *features.Encoder
	padded  []uint8
}

// NewSampler returns a Sampler for one colour to play.
func NewSampler(shape *board.Shape, toPlay board.Colour) *Sampler {
	e := features.NewEncoder(shape, toPlay, kernel.Best())
	return &Sampler{toPlay: toPlay, encoder: e, padded: make([]uint8, e.Size()*Planes)}
}

// Cells lists the cells in reading order, as the network sees the board.
func (s *Sampler) Cells() []board.Move { return s.encoder.Cells }

// Points returns where the network sees each cell.
func (s *Sampler) Points() []board.Point {
	var points []board.Point
	stride := s.encoder.Columns + 2
	for _, point := range s.encoder.Points {
		points = append(points, board.Point{X: int(point)%stride - 1, Y: int(point)/stride - 1})
	}
	return points
}

// Encode writes each cell's planes in turn to out. If the engine would not ask
// the network, because a side connects within two moves, it returns that side instead.
func (s *Sampler) Encode(stones []board.Colour, out []uint8) board.Colour {
	if winner, _ := tactics(s.encoder, stones, s.toPlay); winner != board.None {
		return winner
	}
	s.encoder.Encode(s.padded, Planes)
	for i, point := range s.encoder.Points {
		*(*[Planes]uint8)(out[i*Planes:]) = [Planes]uint8(s.padded[point*Planes:])
	}
	return board.None
}
