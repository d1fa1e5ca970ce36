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
	// inputs has the planes by point, the border included.
	inputs []uint8
	pass   *pass
}

// NewSampler returns a Sampler for one colour to play. Only Judge needs the network.
func NewSampler(shape *board.Shape, toPlay board.Colour, net *Network) *Sampler {
	s := &Sampler{toPlay: toPlay, encoder: features.NewEncoder(shape, toPlay, kernel.Best())}
	s.inputs = make([]uint8, s.encoder.Size()*Planes)
	if net != nil {
		s.pass = newPass(net, s.encoder.View)
	}
	return s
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
	s.encoder.Encode(s.inputs, Planes)
	for i, point := range s.encoder.Points {
		*(*[Planes]uint8)(out[i*Planes:]) = [Planes]uint8(s.inputs[int(point)*Planes:])
	}
	return board.None
}

// Judge runs the network on planes from Encode. It writes each
// cell's logit and advantage to maps, and returns the win rate.
func (s *Sampler) Judge(planes []uint8, maps [][2]float32) float32 {
	for i, at := range s.pass.cells {
		*(*[Planes]uint8)(s.pass.a[at:]) = [Planes]uint8(planes[i*Planes:])
	}
	winrate := s.pass.run()
	for i := range maps {
		choice := s.pass.choice(i, board.NoMove)
		maps[i] = [2]float32{choice.Logit, choice.Advantage}
	}
	return winrate
}
