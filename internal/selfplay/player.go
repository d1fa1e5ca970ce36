package selfplay

import (
	"context"
	"math"
	"math/rand/v2"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/mcts"
	"hexane/internal/mcts/puct"
	"hexane/internal/mcts/tuning"
	"hexane/internal/nn"
)

const (
	// scatteredShare of games start from many random stones, as puzzles and
	// the search's side lines do, and the rest from a few.
	scatteredShare = 0.12
	// evenShare of games start from the most even of several random openings.
	evenShare   = 0.75
	evenSamples = 6
	// A game stops once a side has been this sure for so many turns, except
	// that playedOutShare go on until proved, which keeps the values honest.
	sureWinrate    = 0.96
	sureTurns      = 4
	playedOutShare = 0.15
	// The target is built on the prior. Flattening that a little stops the
	// policy from growing ever surer of moves that the values do not tell apart.
	softness   = 1.15
	treeMemory = 8 << 20
)

// player plays games on one shape.
type player struct {
	shape     *board.Shape
	playouts  int
	tree      *puct.Tree
	evaluator nn.Evaluator
	analyser  *knowledge.Analyser
	random    *rand.Rand
	moves     []mcts.Candidate
	stones    []board.Colour
}

func newPlayer(net *nn.Network, shape *board.Shape, playouts int) *player {
	values := tuning.Defaults()
	values.NetSoftness = softness
	return &player{
		shape: shape, playouts: playouts,
		tree:      puct.New(net, mcts.Config{Workers: 1, Memory: treeMemory, Tuning: values}),
		evaluator: net.Evaluator(shape), analyser: knowledge.New(shape),
	}
}

// play returns a game that depends only on the seed and its number.
func (p *player) play(ctx context.Context, seed uint64, number int) (Game, error) {
	p.random = rand.New(rand.NewPCG(seed, uint64(number)))
	game, pos := Game{Number: number, Shape: p.shape}, board.New(p.shape)
	add := func(turn Turn) error {
		game.Turns = append(game.Turns, turn)
		return pos.Play(pos.ToPlay(), turn.Move)
	}
	for _, move := range p.opening() {
		if err := add(Turn{Move: move}); err != nil {
			return game, err
		}
	}
	p.tree.Forget()
	playOut, leader, sureFor := p.random.Float64() < playedOutShare, board.None, 0
	for game.Winner = pos.Winner(); game.Winner == board.None && ctx.Err() == nil; {
		mover := pos.ToPlay()
		p.stones = knowledge.Stones(p.stones, pos)
		known := p.analyser.Analyse(p.stones, mover, knowledge.Quick)
		if game.Winner = known.Winner; game.Winner != board.None {
			break
		}
		p.tree.SetRoot(mcts.Root{Position: pos, Moves: known.Moves})
		turn := p.think()
		if err := add(turn); err != nil {
			return game, err
		}
		ahead, winrate := mover, float64(turn.Winrate)/One
		if winrate < 0.5 {
			ahead, winrate = mover.Opponent(), 1-winrate
		}
		if sureFor++; ahead != leader || winrate < sureWinrate {
			leader, sureFor = ahead, 0
		}
		if game.Winner = pos.Winner(); game.Winner == board.None && sureFor >= sureTurns && !playOut {
			game.Winner = leader
		}
	}
	return game, ctx.Err()
}

// opening returns random first moves.
func (p *player) opening() []board.Move {
	cells, samples := p.shape.Cells(), 1
	length := min(1+int(p.random.ExpFloat64()*2.5), cells/2)
	if p.random.Float64() < scatteredShare {
		length = p.random.IntN(cells*2/5 + 1)
	}
	if p.random.Float64() < evenShare {
		samples = evenSamples
	}
	var best []board.Move
	bestGap := math.Inf(1)
	for range samples {
		stones, toPlay := make([]board.Colour, cells), board.Black
		var moves []board.Move
		for _, cell := range p.random.Perm(cells)[:length] {
			stones[cell], toPlay, moves = toPlay, toPlay.Opponent(), append(moves, board.Move(cell))
		}
		if gap := math.Abs(float64(p.evaluator.Evaluate(stones, toPlay).Winrate) - 0.5); gap < bestGap {
			best, bestGap = moves, gap
		}
	}
	return best
}
