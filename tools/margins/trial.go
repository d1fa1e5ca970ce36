package main

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/search"
	"hexane/solve"
)

const (
	// A position is open while the network gives each side this much. Elsewhere
	// every loss is small, which would flatter the review.
	leastChance = 0.2
	// mostTries bounds the games played to find one open position.
	mostTries = 20
	// The move to judge is any of the network's first plausibleMoves.
	plausibleMoves = 8
	// Each of the two moves gets the solver, and failing that gamesEach games, which
	// end once the network is sure.
	gamesEach, sure = 6, 0.95
	// A node's cost grows as the square of the cells: this gives 9x9 some 450 nodes.
	proofEffort = 3_000_000
)

// trials judge moves on one board, and check the judgements.
type trials struct {
	shape    *board.Shape
	random   *rand.Rand
	reviewer *analysis.Reviewer
	network  *search.Searcher
	solver   *solve.Solver
	// err is the first error of the network or the solver.
	err error
}

func newTrials(engine search.Options, size, playouts int) (*trials, error) {
	shape, err := board.ParseShape("hex", strconv.Itoa(size))
	return &trials{
		shape: shape, random: rand.New(rand.NewPCG(engine.Seed, uint64(size))),
		reviewer: analysis.NewReviewer(engine, search.Limits{Playouts: playouts}),
		network:  search.New(engine), solver: solve.New(solve.Options{Threads: 1, Memory: engine.Memory}),
	}, err
}

func (t *trials) run(ctx context.Context, phase int, total *tally) error {
	pos, found := t.openPosition(phase)
	if !found {
		return t.err
	}
	_, policy := t.judge(pos)
	moves := pos.Legal()
	slices.SortStableFunc(moves, func(a, b board.Move) int { return cmp.Compare(policy[b], policy[a]) })
	move := moves[t.random.IntN(min(plausibleMoves, len(moves)))]
	best, loss, err := t.reviewer.Loss(ctx, pos, move)
	if err != nil || loss == 0 || loss == 1 { // 1 is a proof, which has no error
		return err
	}
	total.seen++
	played, playedProven := t.score(ctx, pos.After(move), pos.ToPlay())
	better, betterProven := t.score(ctx, pos.After(best), pos.ToPlay())
	if playedProven || betterProven {
		total.proven++
	}
	if played >= better {
		total.add(tally{errors: 1, squares: loss * loss})
	}
	return t.err
}

// openPosition plays from a random first move into a phase.
func (t *trials) openPosition(phase int) (pos board.Position, found bool) {
	for range mostTries {
		stones := int((float64(phase) + t.random.Float64()) * analysis.PhaseLength * float64(t.shape.Cells()))
		pos = board.New(t.shape).After(board.Move(t.random.IntN(t.shape.Cells())))
		pos, winrate := t.playOn(pos, stones)
		if t.err == nil && min(winrate, 1-winrate) >= leastChance {
			return pos, true
		}
	}
	return pos, false
}

// playOn draws moves from the policy until the network is sure, or the game has so
// many moves. It returns the last position and its mover's win rate.
func (t *trials) playOn(pos board.Position, moves int) (board.Position, float64) {
	for pos.Winner() == board.None {
		winrate, policy := t.judge(pos)
		if pos.Moves() >= moves || max(winrate, 1-winrate) >= sure || t.err != nil {
			return pos, winrate
		}
		pos = pos.After(t.draw(pos.Legal(), policy))
	}
	return pos, 0
}

// draw picks a move by the square of its share, which keeps the games varied and
// spares them most slips.
func (t *trials) draw(moves []board.Move, policy []float64) (drawn board.Move) {
	greatest := -1.0
	for _, move := range moves {
		if key := policy[move] * policy[move] / t.random.ExpFloat64(); key > greatest {
			drawn, greatest = move, key
		}
	}
	return drawn
}

// score counts a colour's wins in games from a position: all or none if that is proven.
func (t *trials) score(ctx context.Context, from board.Position, colour board.Colour) (wins int, proven bool) {
	cells := int64(t.shape.Cells())
	proof, err := t.solver.Solve(ctx, from, solve.Limits{Nodes: proofEffort / (cells * cells)})
	t.err = cmp.Or(t.err, err)
	switch proof.Winner {
	case colour:
		return gamesEach, true
	case colour.Opponent():
		return 0, true
	}
	for range gamesEach {
		if end, winrate := t.playOn(from, math.MaxInt); (winrate > 0.5) == (end.ToPlay() == colour) {
			wins++
		}
	}
	return wins, false
}

func (t *trials) judge(pos board.Position) (winrate float64, policy []float64) {
	winrate, policy, err := t.network.Judge(pos)
	t.err = cmp.Or(t.err, err)
	return winrate, policy
}
