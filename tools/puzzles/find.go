package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"hexane/board"
	"hexane/internal/analysis/practice"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge"
	"hexane/internal/nn"
	"hexane/search"
)

// find is a puzzle that has no grade yet.
type find struct {
	practice.Puzzle
	difficulty float64
}

type finder struct {
	options
	random *rand.Rand
	player *search.Searcher
}

func newFinder(o options) *finder {
	return &finder{o, rand.New(rand.NewPCG(o.seed, 0)), search.New(search.Options{Threads: 1, Seed: o.seed, Memory: 64 << 20})}
}

// collect takes at most one puzzle from each game, so that no two are alike.
func (f *finder) collect(ctx context.Context) ([]find, error) {
	var found []find
	for game := 0; len(found) < f.count; game++ {
		if game >= f.games {
			return nil, fmt.Errorf("%d games gave only %d puzzles of %d", game, len(found), f.count)
		}
		shape, err := board.ParseShape("hex", strconv.Itoa(f.sizes[game%len(f.sizes)]))
		if err != nil {
			return nil, err
		}
		moves, err := f.playGame(ctx, shape)
		if err != nil {
			return nil, err
		}
		puzzle, err := f.pick(ctx, shape, moves, f.random.IntN(2) == 0)
		if err != nil {
			return nil, err
		}
		if puzzle != nil && !slices.ContainsFunc(found, func(other find) bool { return other.ID == puzzle.ID }) {
			found = append(found, *puzzle)
		}
	}
	return found, nil
}

// playGame opens with a few random stones, so that games differ.
func (f *finder) playGame(ctx context.Context, shape *board.Shape) ([]board.Move, error) {
	const randomMoves = 3
	var moves []board.Move
	for pos := board.New(shape); pos.Winner() == board.None; pos = replay(shape, moves) {
		if legal := pos.Legal(); len(moves) < randomMoves {
			moves = append(moves, legal[f.random.IntN(len(legal))])
			continue
		}
		r, err := f.player.Search(ctx, pos, search.Limits{Playouts: f.playouts})
		if err != nil {
			return nil, err
		}
		moves = append(moves, r.Move)
	}
	return moves, nil
}

func replay(shape *board.Shape, moves []board.Move) board.Position {
	pos := board.New(shape)
	for _, m := range moves {
		_ = pos.Play(pos.ToPlay(), m) // they were legal when they were played
	}
	return pos
}

// pick returns a puzzle from a game, or nil. It goes back from the end and takes
// the first that it meets or, if deep, the last before the proofs grow too long.
func (f *finder) pick(ctx context.Context, shape *board.Shape, moves []board.Move, deep bool) (*find, error) {
	const fewestStones = 6
	var taken []board.Move
	var proof dfpn.Result
	for n := len(moves) - 1; n >= fewestStones && (taken == nil || deep); n-- {
		pos := replay(shape, moves[:n])
		solved := dfpn.New(dfpn.Options{Threads: 1, Memory: 16 << 20}).SolveAll(ctx, pos, dfpn.Limits{Nodes: f.nodes})
		if len(solved.Unsolved) > 0 {
			break
		}
		if len(solved.Winning) == 1 && !isReflex(pos, solved.Winning[0]) {
			taken, proof = moves[:n], solved
		}
	}
	if taken == nil {
		return nil, nil
	}
	pos := replay(shape, taken)
	difficulty, err := judge(ctx, pos, proof)
	return &find{difficulty: difficulty, Puzzle: practice.Puzzle{
		ID: idOf(pos), Size: shape.Size(), Moves: strings.Join(shape.Names(taken), " "), Answer: shape.Name(proof.Winning[0]),
	}}, err
}

func idOf(pos board.Position) string {
	stones := fmt.Append(nil, pos.Shape().Size(), pos.Stones(board.Black), pos.Stones(board.White))
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(stones))
}

// judge adds up three signs of a hard puzzle: how much the answer surprises the
// network, the size of the proof, both in bits, and the moves that the winner
// needs against the best defence.
func judge(ctx context.Context, pos board.Position, solved dfpn.Result) (float64, error) {
	answer := solved.Winning[0]
	network, err := nn.Embedded()
	if err != nil {
		return 0, err
	}
	var all, right float64
	for _, c := range network.Evaluator(pos.Shape()).Evaluate(knowledge.Stones(nil, pos), pos.ToPlay()).Choices {
		weight := math.Exp(float64(c.Logit))
		if all += weight; c.Move == answer {
			right = weight
		}
	}
	length, err := movesToSettle(ctx, pos)
	return math.Log2(all/right) + math.Log2(float64(solved.Nodes)) + float64(length), err
}

// isReflex reports whether a move takes no thought: it completes a chain, blocks
// one, or mends the bridge that the last move cut.
func isReflex(pos board.Position, move board.Move) bool {
	me := pos.ToPlay()
	for _, c := range []board.Colour{me, me.Opponent()} {
		if next := pos; next.Play(c, move) == nil && next.Winner() == c {
			return true
		}
	}
	_, last := pos.Last()
	around := pos.Shape().Neighbours(last)
	return slices.Contains(around[:], move) && pos.Undo() == nil && practice.CutsBridge(pos, last, me) && practice.CutsBridge(pos, move, me)
}

// movesToSettle counts the winner's moves until only bridges are left to keep.
func movesToSettle(ctx context.Context, pos board.Position) (int, error) {
	for plies := 0; ; plies++ {
		r, err := practice.Answer(ctx, pos)
		if err != nil || r.Settled {
			return plies/2 + 1, err
		}
		if err := pos.Play(pos.ToPlay(), r.Move); err != nil {
			return 0, err
		}
	}
}
