package selfplay

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
	"hexane/internal/mcts/puct"
	"hexane/internal/mcts/tuning"
	"hexane/internal/nn"
)

// Searcher improves on a network's policy, on one shape, by a short search.
type Searcher struct {
	playouts int
	tree     *puct.Tree
	analyser *knowledge.Analyser
	moves    []mcts.Candidate
	stones   []board.Colour
}

// NewSearcher returns a Searcher that makes about so many simulations a position.
func NewSearcher(net nn.Backend, shape *board.Shape, playouts int) *Searcher {
	values := tuning.Defaults()
	values.NetSoftness = softness
	return &Searcher{
		playouts: playouts, analyser: knowledge.New(shape),
		tree: puct.New(net, mcts.Config{Workers: 1, Memory: treeMemory, Tuning: values}),
	}
}

// Search returns the turn to make, or the winner if knowledge decides the game.
// It takes a rough win rate for the position, which must have no winner yet.
func (s *Searcher) Search(pos board.Position, winrate float64, random *rand.Rand) (Turn, board.Colour) {
	moves := pos.Legal()
	s.stones = knowledge.Stones(s.stones, pos)
	// Knowledge costs as much as several simulations, and says little about an even opening.
	if lopsided := math.Abs(winrate-0.5) > 0.25; lopsided || 4*len(moves) < 3*len(s.stones) {
		known := s.analyser.Analyse(s.stones, pos.ToPlay(), knowledge.Quick)
		if known.Winner != board.None {
			return Turn{}, known.Winner
		}
		moves = known.Moves
	}
	s.tree.SetRoot(mcts.Root{Position: pos, Moves: moves})
	return s.think(random), board.None
}

func gumbel(random *rand.Rand) float64 { return -math.Log(random.ExpFloat64()) }

// think searches the tree's root by sequential halving over moves drawn with
// Gumbel noise (Danihelka et al. 2022), which improves on the policy even with
// a few dozen simulations.
func (s *Searcher) think(random *rand.Rand) Turn {
	moves := s.tree.Moves(s.moves[:0])
	noise, alive := make([]float64, len(moves)), make([]int, len(moves))
	for i := range moves {
		noise[i], alive[i] = gumbel(random), i
	}
	logits := make([]float64, len(moves))
	rank := func(keep int) {
		moves = s.tree.Moves(moves[:0])
		improve(logits, moves)
		slices.SortStableFunc(alive, func(a, b int) int { return cmp.Compare(logits[b]+noise[b], logits[a]+noise[a]) })
		alive = alive[:min(keep, len(alive))]
	}
	rank(min(max(s.playouts/4, 2), mostConsidered))
	for i := range noise {
		noise[i] *= playNoise
	}
	rounds := math.Ceil(math.Log2(float64(len(alive))))
	if len(alive) == 1 {
		s.tree.Visit(alive[0])
		rank(1)
	}
	for len(alive) > 1 {
		for _, i := range alive {
			for range max(int(float64(s.playouts)/rounds)/len(alive), 1) {
				s.tree.Visit(i)
			}
		}
		rank((len(alive) + 1) / 2)
	}
	s.moves = moves

	turn, most, total := Turn{Move: moves[alive[0]].Move}, slices.Max(logits), 0.0
	for i := range logits {
		logits[i] = math.Exp(logits[i] - most)
		total += logits[i]
	}
	var winrate, weight float64
	for i, move := range moves {
		if share := logits[i] / total; share > leastShare {
			turn.Policy = append(turn.Policy, Share{move.Move, uint16(share * One)})
		}
		if judged(move) {
			winrate, weight = winrate+logits[i]*move.Mean, weight+logits[i]
		}
	}
	turn.Winrate = Fraction(winrate / weight)
	return turn
}

const (
	mostConsidered = 8
	leastShare     = 0.001
	// playNoise is how much of the noise that picks the moves to consider stays
	// to pick among them. With all of it, slips decide the games and blur the values.
	playNoise = 0.35
	// sharpness is the logits that a move gains for each standard deviation of
	// the game's result by which its value is higher.
	sharpness = 9.5
	// The target is built on the prior. Flattening that a little stops the
	// policy from growing ever surer of moves that the values do not tell apart.
	softness   = 1.15
	treeMemory = 8 << 20
)

func judged(move mcts.Candidate) bool { return move.Visits > 0 || move.Proven != board.None }

// improve sets the logits of the policy that the search has found: the prior
// plus a bonus for value. Unvisited moves get the mean of the visited ones.
func improve(logits []float64, moves []mcts.Candidate) {
	mean, weight := 0.5e-30, 1e-30
	for _, move := range moves {
		if judged(move) {
			mean, weight = mean+move.Prior*move.Mean, weight+move.Prior
		}
	}
	mean /= weight
	scale := sharpness / math.Sqrt(mean*(1-mean)+0.01)
	for i, move := range moves {
		logits[i] = math.Log(move.Prior)
		if judged(move) {
			logits[i] += scale * (move.Mean - mean)
		} else {
			logits[i] -= untriedPenalty
		}
	}
}

// untriedPenalty allows for most moves being worse than those the policy likes.
const untriedPenalty = 0.5
