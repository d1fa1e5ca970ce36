package nn

import (
	"hexane/board"
	"hexane/internal/nn/features"
)

// evaluator settles one-move endings itself, and leaves other positions to the
// network. It allocates nothing once made.
type evaluator struct {
	encoders [2]*features.Encoder // by colour to play
	passes   [2]*pass
	choices  []Choice
}

// Choice is a move and what the network thinks of it.
type Choice struct {
	Move board.Move
	// Logit is the policy's.
	Logit float32
	// Advantage is what the move adds to the log odds of winning, plus a number
	// that all the moves share. Under the policy, the moves add nothing on average.
	Advantage float32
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
	e := &evaluator{choices: make([]Choice, 0, shape.Cells())}
	for i, colour := range []board.Colour{board.Black, board.White} {
		e.encoders[i] = features.NewEncoder(shape, colour, n.kernel)
		e.passes[i] = newPass(n, e.encoders[i].View)
	}
	return e
}

func (e *evaluator) Evaluate(stones []board.Colour, toPlay board.Colour) Evaluation {
	enc, p := e.encoders[toPlay-board.Black], e.passes[toPlay-board.Black]
	winner, forced := tactics(enc, stones, toPlay)
	result := Evaluation{Winner: winner, Choices: e.choices[:0]}
	switch winner {
	case board.None:
		enc.Encode(p.a, p.net.channels)
		result.Winrate = p.run()
	case toPlay:
		result.Winrate = 1
	}
	if forced != board.NoMove {
		result.Choices = append(result.Choices, Choice{Move: forced})
	} else if winner == board.None {
		for i, cell := range enc.Cells {
			if stones[cell] == board.None {
				result.Choices = append(result.Choices, p.choice(i, cell))
			}
		}
		if p.net.advantageChannel == 0 {
			guessAdvantages(result.Choices, len(enc.Cells))
		}
	}
	return result
}

// guessAdvantages reads them from the policy. The smaller and fuller the board, the more a
// move decides. The factor is fitted to searches of such a network, on 7x7 to 19x19.
func guessAdvantages(choices []Choice, cells int) {
	stones := cells - len(choices)
	perLogit := 350 * float32(stones+5) / float32(cells*cells)
	for i := range choices {
		choices[i].Advantage = choices[i].Logit * perLogit
	}
}

// tactics loads a position. It returns the side that has connected or will within
// two moves, if any, and the move that connects or else blocks, if any.
func tactics(enc *features.Encoder, stones []board.Colour, toPlay board.Colour) (winner board.Colour, forced board.Move) {
	if connected := enc.Load(stones); connected != board.None {
		return connected, board.NoMove
	}
	if wins, move := enc.WinningMoves(toPlay); wins > 0 {
		return toPlay, move
	}
	switch threats, block := enc.WinningMoves(toPlay.Opponent()); threats {
	case 0:
		return board.None, board.NoMove
	case 1:
		return board.None, block
	default:
		return toPlay.Opponent(), block
	}
}
