package nn

import (
	"slices"

	"hexane/board"
)

// evaluator runs a network on the calling thread, and allocates nothing once made.
type evaluator struct {
	encoders [2]*encoder // by colour to play
	passes   [2]*pass
	choices  []Choice
}

// Choice is a move and its policy logit.
type Choice struct {
	Move  board.Move
	Logit float32
}

// Evaluation is a judgement of a position.
type Evaluation struct {
	// Winrate is for the player to move.
	Winrate float32
	// Winner is set if a side has connected or will within two moves. The
	// network is then not run, and Choices has the win or a block, if any.
	Winner board.Colour
	// Choices are the empty cells, or only the block against a threat to
	// connect. They are valid until the next evaluation.
	Choices []Choice
}

// Evaluator implements [Backend].
func (n *Network) Evaluator(shape *board.Shape) Evaluator {
	return newEvaluator(n, shape, kernels()[0])
}

func newEvaluator(net *Network, shape *board.Shape, k *kernel) *evaluator {
	e := &evaluator{choices: make([]Choice, 0, shape.Cells())}
	for i, colour := range []board.Colour{board.Black, board.White} {
		v := newView(shape, colour, false)
		e.encoders[i], e.passes[i] = newEncoder(v), newPass(net, v, k)
	}
	return e
}

func (e *evaluator) Evaluate(stones []board.Colour, toPlay board.Colour) Evaluation {
	enc, p := e.encoders[toPlay-board.Black], e.passes[toPlay-board.Black]
	won, lost := Evaluation{Winrate: 1, Winner: toPlay}, Evaluation{Winner: toPlay.Opponent()}
	switch enc.load(stones, toPlay) {
	case own:
		return won
	case theirs:
		return lost
	}
	if wins, point := enc.groups.winningPoints(own); wins > 0 {
		won.Choices = e.only(enc, point)
		return won
	}
	threats, block := enc.groups.winningPoints(theirs)
	if threats > 1 {
		lost.Choices = e.only(enc, block)
		return lost
	}
	enc.encode(p.a, p.net.channels, p.kernel)
	result := Evaluation{Winrate: p.run(), Choices: e.choices[:0]}
	if threats == 1 {
		result.Choices = e.only(enc, block)
		return result
	}
	for i, point := range enc.points {
		if enc.groups.holds[point] == empty {
			result.Choices = append(result.Choices, Choice{enc.cells[i], p.logit(i)})
		}
	}
	return result
}

func (e *evaluator) only(enc *encoder, point int32) []Choice {
	i, _ := slices.BinarySearch(enc.points, point)
	return append(e.choices[:0], Choice{Move: enc.cells[i]})
}
