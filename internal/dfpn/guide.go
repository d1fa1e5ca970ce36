package dfpn

import (
	_ "embed"
	"sync"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/nn"
	"hexane/internal/support/samemath"
)

// The guide is a network small enough to run at every node. It is the solver's
// own, so that the same proofs are found whichever network the search has.
//
//go:embed guide.net
var guideFile []byte

var guide = sync.OnceValue(func() *nn.Network {
	network, err := nn.Parse(guideFile)
	if err != nil {
		panic(err) // it is part of the program
	}
	return network
})

// The guide knows good moves, and the ranking model those that are easy to prove.
// Their log odds are mixed with these weights.
const (
	modelMoveWeight, guideMoveWeight = 0.3, 0.7
	modelWinsWeight, guideWinsWeight = 0.15, 0.7
)

// consultGuide mixes the guide's opinion into the model's scores and outlook.
func (g *hexGame) consultGuide(outlook *knowledge.Outlook) {
	if g.guide == nil {
		g.guide = guide().Evaluator(g.shape)
	}
	// It learnt from games, in which nobody fills cells in.
	g.stones = append(g.stones[:0], g.board.Stones()...)
	for _, change := range g.board.Changes() {
		if change.Reason != inferior.Played {
			g.stones[change.Cell] = board.None
		}
	}
	e := g.guide.Evaluate(g.stones, g.toPlay)
	if len(e.Choices) < 2 {
		return
	}
	for _, c := range e.Choices {
		g.scores[c.Move] = float32(modelMoveWeight*g.scores[c.Move]) + float32(guideMoveWeight*c.Logit)
	}
	const doubt = 1e-4
	chance := min(max(float64(e.Winrate), doubt), 1-doubt)
	outlook.Wins = float32(modelWinsWeight*outlook.Wins) + float32(guideWinsWeight*samemath.Log(chance/(1-chance)))
}
