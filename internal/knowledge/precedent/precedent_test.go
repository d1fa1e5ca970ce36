package precedent

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/testutil/brute"
)

var positions = flag.Int("positions", 12_000, "changed positions to hold a proof against")

func load(b *inferior.Board, pos board.Position) *inferior.Board {
	stones := make([]board.Colour, pos.Shape().Cells())
	for cell := range stones {
		stones[cell] = pos.At(board.Move(cell))
	}
	b.Load(stones)
	return b
}

// disturb changes some cells around a random one.
func disturb(random *rand.Rand, pos board.Position) board.Position {
	centre := board.Move(random.IntN(pos.Shape().Cells()))
	for _, cell := range pos.Shape().Neighbours(centre) {
		if cell.IsCell() && random.IntN(2) == 0 {
			_ = pos.Set(cell, board.Colour(random.IntN(3)))
		}
	}
	_ = pos.Set(centre, board.Colour(random.IntN(3)))
	return pos
}

// Brute force makes each proof, and checks it wherever it is said to hold.
func TestMatchesAgreeWithBruteForce(t *testing.T) {
	const changesPerProof = 40
	random, matches, mended := rand.New(rand.NewPCG(1, 1)), 0, 0
	shapes := slices.DeleteFunc(brute.HexShapes(81), func(s *board.Shape) bool {
		columns, rows := s.Grid()
		return min(columns, rows) < 3
	})
	for range *positions / changesPerProof {
		shape, reference := shapes[random.IntN(len(shapes))], brute.Solver{}
		pos := brute.Random(random, shape, 8)
		if len(pos.Legal()) > 10 {
			continue
		}
		winner, key, decided := reference.Winner(pos), board.NoMove, pos
		var carrier cellset.Set
		if winner == pos.ToPlay() {
			key = reference.Winning(pos)[0]
			decided = pos.After(key)
		}
		for _, cell := range reference.Carrier(decided) {
			carrier.Add(cell)
		}
		// The proof reaches the reader by way of the exchange.
		b, exchange := inferior.NewBoard(shape), new(Exchange)
		reader := New(shape, exchange, 1<<20)
		New(shape, exchange, 1<<20).Add(load(b, pos), winner, key, carrier, false)
		serial := reader.Update()
		if len(reader.Match(b, winner, 0)) != 1 || len(reader.Match(b, winner, serial)) != 0 {
			t.Fatalf("%v's proof must match its own position, unless it has been tried\n%v", winner, pos)
		}
		for range changesPerProof {
			changed := disturb(random, pos)
			for _, c := range reader.Match(load(b, changed), winner, 0) {
				cramped := brute.Concede(changed, winner.Opponent(), c.Carrier.Has)
				if c.Key.IsCell() && cramped.Play(winner, c.Key) != nil {
					t.Fatalf("the key %d is not in the carrier\n%v", c.Key, changed)
				}
				if cramped.SetToPlay(winner.Opponent()); reference.Winner(cramped) != winner {
					t.Fatalf("%v's proof of\n%v\nwas applied to\n%v\nand fails in\n%v", winner, pos, changed, cramped)
				}
				if matches++; slices.ContainsFunc(changed.Stones(winner.Opponent()), carrier.Has) {
					mended++
				}
			}
		}
	}
	t.Logf("%d matches, %d with a stone of the loser in the carrier", matches, mended)
	if matches < *positions/4 || mended < *positions/500 {
		t.Error("too few matches to tell")
	}
}
