package selfplay

import (
	"math"

	"hexane/board"
)

const (
	// scatteredShare of games start from many random stones, as puzzles and
	// the search's side lines do, and the rest from one or two.
	scatteredShare = 0.06
	// evenShare of games start from the most even of several random openings,
	// as games under the swap rule do.
	evenShare   = 0.7
	evenSamples = 8
	// looseness is the temperature of the moves that make games differ.
	looseness = 1.2
)

// open plays the moves that nothing is learned from: random stones or part of
// an earlier game, and then a few loose moves by the policy.
func (p *player) open() error {
	var moves []board.Move
	loose := 1
	if len(p.earlier) > 0 && p.random.Float64() < p.job.Forks {
		moves = p.fork()
	}
	if moves == nil {
		moves, loose = p.scatter(), int(p.random.ExpFloat64()*float64(p.shape.Cells())/60)
	}
	for _, move := range moves {
		if err := p.add(Turn{Move: move}); err != nil {
			return err
		}
	}
	for range loose {
		e := p.evaluate()
		if e.Winner != board.None {
			break
		}
		if err := p.add(Turn{Move: p.draw(e.Choices, looseness)}); err != nil {
			return err
		}
	}
	return nil
}

// fork returns an earlier game up to a little before a surprise, where the
// win rate jumped from one turn to the next.
func (p *player) fork() []board.Move {
	const mostBefore = 6
	turns := p.earlier[p.random.IntN(len(p.earlier))].Turns
	surprise, total := 0, 0.0
	for t := 1; t < len(turns); t++ {
		if turns[t-1].Judged() {
			jump := float64(turns[t].Winrate) + float64(turns[t-1].Winrate) - One
			if total += jump * jump; p.random.Float64()*total < jump*jump {
				surprise = t
			}
		}
	}
	var moves []board.Move
	for _, turn := range turns[:max(surprise-1-p.random.IntN(mostBefore), 0)] {
		moves = append(moves, turn.Move)
	}
	return moves
}

// scatter returns random first moves.
func (p *player) scatter() []board.Move {
	cells, samples := p.shape.Cells(), 1
	length := min(1+int(p.random.ExpFloat64()), cells/2)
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
		e := p.evaluator.Evaluate(stones, toPlay)
		if gap := math.Abs(float64(e.Winrate) - 0.5); e.Winner == board.None && gap < bestGap {
			best, bestGap = moves, gap
		}
	}
	return best
}
