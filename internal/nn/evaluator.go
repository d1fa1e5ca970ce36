package nn

import (
	"hexane/board"
	"hexane/internal/nn/features"
)

// evaluator settles one-move endings itself, and leaves other positions to a
// runner. It allocates nothing once made.
type evaluator struct {
	encoders [2]*features.Encoder // by colour to play
	runners  [2]runner
	choices  []Choice
}

// runner runs a network on the positions of one view.
type runner interface {
	// run returns the win rate of the player to move.
	run(loaded *features.Encoder) float32
	// logit returns, after run, the policy for the view's i-th cell.
	logit(i int) float32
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
	return newEvaluator(shape, func(toPlay board.Colour) (*features.Encoder, runner) {
		encoder := features.NewEncoder(shape, toPlay, false, n.kernel)
		return encoder, newPass(n, encoder.View)
	})
}

func newEvaluator(shape *board.Shape, forColour func(board.Colour) (*features.Encoder, runner)) *evaluator {
	e := &evaluator{choices: make([]Choice, 0, shape.Cells())}
	for i, colour := range []board.Colour{board.Black, board.White} {
		e.encoders[i], e.runners[i] = forColour(colour)
	}
	return e
}

func (e *evaluator) Evaluate(stones []board.Colour, toPlay board.Colour) Evaluation {
	enc, p := e.encoders[toPlay-board.Black], e.runners[toPlay-board.Black]
	won, lost := Evaluation{Winrate: 1, Winner: toPlay}, Evaluation{Winner: toPlay.Opponent()}
	switch enc.Load(stones) {
	case won.Winner:
		return won
	case lost.Winner:
		return lost
	}
	if wins, move := enc.WinningMoves(toPlay); wins > 0 {
		won.Choices = e.only(move)
		return won
	}
	threats, block := enc.WinningMoves(toPlay.Opponent())
	if threats > 1 {
		lost.Choices = e.only(block)
		return lost
	}
	result := Evaluation{Winrate: p.run(enc), Choices: e.choices[:0]}
	if threats == 1 {
		result.Choices = e.only(block)
		return result
	}
	for i, cell := range enc.Cells {
		if stones[cell] == board.None {
			result.Choices = append(result.Choices, Choice{cell, p.logit(i)})
		}
	}
	return result
}

func (e *evaluator) only(move board.Move) []Choice { return append(e.choices[:0], Choice{Move: move}) }
