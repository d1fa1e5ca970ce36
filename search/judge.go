package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/mcts/puct"
	"hexane/internal/nn"
)

// Judge returns the network's opinion of a position without any search: the
// calibrated win rate for the player to move, and a probability for each cell, 0
// on stones. A move that wins at once, or blocks such a move, gets all of it.
func (s *Searcher) Judge(pos board.Position) (winrate float64, policy []float64, err error) {
	if err := cmp.Or(s.err, checkLimits(pos, Limits{})); err != nil {
		return 0, nil, err
	}
	shape := pos.Shape()
	if !nn.Supports(shape) {
		return 0, nil, fmt.Errorf("the network does not play %s", shape.Game())
	}
	weights, err := s.weights()
	if err != nil {
		return 0, nil, err
	}
	winrate, policy = judge(weights.Evaluator(shape), pos)
	return winrate, policy, nil
}

// priors returns each cell's share of the policy. Playouts have no policy, so
// there the legal moves share alike.
func (s *Searcher) priors(pos board.Position) []float64 {
	if s.network != nil {
		_, policy := judge(s.network, pos)
		return policy
	}
	return slices.Repeat([]float64{1 / float64(len(pos.Legal()))}, pos.Shape().Cells())
}

func judge(network nn.Evaluator, pos board.Position) (winrate float64, policy []float64) {
	e := network.Evaluate(knowledge.Stones(nil, pos), pos.ToPlay())
	top, sum := math.Inf(-1), 0.0
	for _, c := range e.Choices {
		top = max(top, float64(c.Logit))
	}
	policy = make([]float64, pos.Shape().Cells())
	for _, c := range e.Choices {
		policy[c.Move] = math.Exp(float64(c.Logit) - top)
		sum += policy[c.Move]
	}
	for _, c := range e.Choices {
		policy[c.Move] /= sum
	}
	return puct.Unsearched(e, pos.Shape().Cells()), policy
}
