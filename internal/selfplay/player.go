package selfplay

import (
	"context"
	"math"
	"math/rand/v2"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/nn"
)

const (
	// A game stops once a side has been this sure for so many turns, except
	// that playedOutShare go on until proved, which keeps the values honest.
	sureWinrate    = 0.97
	sureTurns      = 4
	playedOutShare = 0.25
)

// player plays a job's games on one shape, one at a time.
type player struct {
	job       *Job
	shape     *board.Shape
	earlier   []Game // the job's, on this shape
	searcher  *Searcher
	evaluator nn.Evaluator
	stones    []board.Colour

	// The game under way.
	random *rand.Rand
	game   Game
	pos    board.Position
}

func newPlayer(job *Job, shape *board.Shape) *player {
	p := &player{
		job: job, shape: shape,
		searcher: NewSearcher(job.Backend, shape, job.Playouts), evaluator: job.Backend.Evaluator(shape),
	}
	for _, game := range job.Earlier {
		if game.Shape == shape {
			p.earlier = append(p.earlier, game)
		}
	}
	return p
}

// play returns a game that depends only on the job and its number.
func (p *player) play(ctx context.Context, number int) (Game, error) {
	p.random = rand.New(rand.NewPCG(p.job.Seed, uint64(number)))
	p.game, p.pos = Game{Number: number, Shape: p.shape}, board.New(p.shape)
	p.searcher.tree.Forget()
	if err := p.open(); err != nil {
		return p.game, err
	}
	playOut, leader, sureFor := p.random.Float64() < playedOutShare, board.None, 0
	for p.game.Winner == board.None && ctx.Err() == nil {
		ahead := p.pos.ToPlay()
		turn, winner := p.choose()
		if p.game.Winner = winner; winner != board.None {
			break
		}
		if err := p.add(turn); err != nil {
			return p.game, err
		}
		winrate := float64(turn.Winrate) / One
		if winrate < 0.5 {
			ahead, winrate = ahead.Opponent(), 1-winrate
		}
		if sureFor++; ahead != leader || winrate < sureWinrate {
			leader, sureFor = ahead, 0
		}
		if sureFor >= sureTurns && !playOut {
			p.game.Winner = leader
		}
	}
	return p.game, ctx.Err()
}

func (p *player) add(turn Turn) error {
	p.game.Turns = append(p.game.Turns, turn)
	return p.pos.Play(p.pos.ToPlay(), turn.Move)
}

func (p *player) evaluate() nn.Evaluation {
	p.stones = knowledge.Stones(p.stones, p.pos)
	return p.evaluator.Evaluate(p.stones, p.pos.ToPlay())
}

// choose returns the next turn, or the winner if the game is decided.
func (p *player) choose() (Turn, board.Colour) {
	e := p.evaluate()
	if e.Winner != board.None {
		return Turn{}, e.Winner
	}
	if p.random.Float64() >= p.chanceOfSearch(e) {
		return Turn{Move: p.draw(e.Choices, playNoise), Winrate: Fraction(float64(e.Winrate))}, board.None
	}
	return p.searcher.Search(p.pos, float64(e.Winrate), p.random)
}

// chanceOfSearch favours open games on a crowded board. There one slip decides
// the game, and so spoils the result that all its positions learn from.
func (p *player) chanceOfSearch(e nn.Evaluation) float64 {
	if p.job.Quick == 0 {
		return 1
	}
	const least, usual = 0.15, 0.35
	crowded := min(4*float64(len(p.game.Turns))/float64(len(p.stones)), 1)
	stakes := 1.2 * float64(4*e.Winrate*(1-e.Winrate)) * crowded * crowded
	odds := (1 - p.job.Quick) / p.job.Quick * (least + stakes) / (least + usual)
	return odds / (1 + odds)
}

// draw samples a move from the policy at a temperature.
func (p *player) draw(choices []nn.Choice, temperature float64) board.Move {
	best, bestScore := choices[0].Move, math.Inf(-1)
	for _, choice := range choices {
		if score := float64(choice.Logit) + temperature*gumbel(p.random); score > bestScore {
			best, bestScore = choice.Move, score
		}
	}
	return best
}
