package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
)

// example is a solved position.
type example struct {
	knowledge.Features
	// best is the index of the move that won, or -1 if the mover lost.
	best    int
	logWork float32
}

var boards = [][2]string{
	{"hex", "7"}, {"hex", "7"}, {"hex", "8"}, {"hex", "8"}, {"hex", "8"}, {"hex", "9"}, {"hex", "9"}, {"hex", "10"},
	{"hex", "11"}, {"hex", "11"}, {"hex", "12"}, {"rectangle", "8x9"},
}

const (
	// attempt is the most nodes spent on one position.
	attempt = 1500
	// A position that took fewer nodes than this is kept only now and then, or
	// the many easy ones would drown the few that cost time.
	alwaysKeep = 10
)

// collect solves positions until it has expanded so many nodes. It plays each
// game until connections decide it, then solves backwards while it can.
func collect(random *rand.Rand, nodes int64) []example {
	var examples []example
	for nodes > 0 {
		name := boards[random.IntN(len(boards))]
		shape, err := board.ParseShape(name[0], name[1])
		if err != nil {
			panic(err)
		}
		analyser := knowledge.New(shape)
		solver := dfpn.New(dfpn.Options{Threads: 1, Observe: func(s dfpn.Solved) {
			if s.Nodes > 1 && random.Int64N(alwaysKeep) < s.Nodes {
				examples = appendExample(examples, analyser, s)
			}
		}})
		for pos := playGame(random, analyser, shape); ; {
			result := solver.Solve(context.Background(), pos, dfpn.Limits{Nodes: attempt})
			if nodes -= result.Nodes; result.Winner == board.None || pos.Undo() != nil {
				break
			}
		}
	}
	return examples
}

func examine(analyser *knowledge.Analyser, stones []board.Colour, toPlay board.Colour) *knowledge.Verdict {
	analyser.Board().Load(stones)
	analyser.Board().Fill()
	return analyser.Examine(toPlay, knowledge.MoverLimits, knowledge.OpponentLimits)
}

func appendExample(examples []example, analyser *knowledge.Analyser, s dfpn.Solved) []example {
	v := examine(analyser, s.Stones, s.ToPlay)
	if v.Winner != board.None || s.MoverWins && !v.Moves.Has(s.Move) {
		return examples
	}
	e := example{*analyser.Features(s.ToPlay), -1, float32(math.Log(float64(s.Nodes)))}
	e.Moves = slices.Clone(e.Moves)
	if s.MoverWins {
		e.best = slices.IndexFunc(e.Moves, func(m knowledge.MoveFeatures) bool { return m.Cell == s.Move })
	}
	return append(examples, e)
}

// playGame opens with random stones, few or many, and goes on with moves drawn
// by the model's scores.
func playGame(random *rand.Rand, analyser *knowledge.Analyser, shape *board.Shape) board.Position {
	pos, scores := board.New(shape), make([]float32, shape.Cells())
	opening := 1 + random.IntN(1+random.IntN(shape.Cells()/2))
	for {
		v := examine(analyser, knowledge.Stones(nil, pos), pos.ToPlay())
		if v.Winner != board.None {
			return pos
		}
		moves := pos.Legal()
		move := moves[random.IntN(len(moves))]
		if pos.Moves() >= opening {
			analyser.Rank(pos.ToPlay(), scores)
			moves = slices.Collect(v.Moves.All())
			for _, m := range moves {
				scores[m] -= float32(math.Log(random.ExpFloat64())) / 2 // Gumbel noise
			}
			knowledge.SortMoves(moves, scores)
			move = moves[0]
		}
		pos = pos.After(move)
	}
}
