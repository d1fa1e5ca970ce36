package precedent

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
	"hexane/internal/testutil/brute"
)

// joins reports whether a colour's stones join two ends. Its sides conduct.
func joins(pos board.Position, c board.Colour, ends [2]vc.End) bool {
	near := map[vc.End][]vc.End{}
	side := 0
	for _, border := range pos.Shape().Rules().Borders {
		if border.Owner != c {
			continue
		}
		for _, cell := range border.Cells {
			near[vc.SideEnd(side)] = append(near[vc.SideEnd(side)], vc.End(cell))
			near[vc.End(cell)] = append(near[vc.End(cell)], vc.SideEnd(side))
		}
		side++
	}
	reached := []vc.End{ends[0]}
	for i := 0; i < len(reached); i++ {
		next := near[reached[i]]
		if reached[i] >= 0 {
			for _, cell := range pos.Shape().Neighbours(board.Move(reached[i])) {
				if cell.IsCell() {
					next = append(next, vc.End(cell))
				}
			}
		}
		for _, end := range next {
			if (end < 0 || pos.At(board.Move(end)) == c) && !slices.Contains(reached, end) {
				reached = append(reached, end)
			}
		}
	}
	return slices.Contains(reached, ends[1])
}

// holds tries every attack on a lemma, after its key if it has one.
func holds(pos board.Position, c board.Colour, l vc.Lemma) bool {
	with := func(cell board.Move, stone board.Colour) vc.Lemma {
		rest := vc.Lemma{Connection: vc.Connection{Key: board.NoMove, Carrier: l.Carrier}, Ends: l.Ends}
		_ = pos.Set(cell, stone)
		rest.Carrier.Remove(cell)
		return rest
	}
	if l.Key.IsCell() {
		l = with(l.Key, c)
	}
	if joins(pos, c, l.Ends) {
		return true
	}
	for attack := range l.Carrier.All() {
		rest := with(attack, c.Opponent())
		if !slices.ContainsFunc(slices.Collect(rest.Carrier.All()), func(reply board.Move) bool {
			rest.Key = reply
			return holds(pos, c, rest)
		}) {
			return false
		}
		_ = pos.Set(attack, board.None)
	}
	return !l.Carrier.Empty()
}

// A proof of every empty cell has many stretches. Brute force checks each wherever
// it is said to hold, and each threat that the connection search builds on it.
func TestLemmasAgreeWithBruteForce(t *testing.T) {
	const changesPerProof, positionsPerProof = 20, 200
	random, shapes := rand.New(rand.NewPCG(2, 2)), brute.HexShapes(56)
	var fulls, semis, toCells int
	for left := *positions / positionsPerProof; left > 0; {
		shape, reference := shapes[random.IntN(len(shapes))], brute.Solver{}
		pos := brute.Random(random, shape, 8)
		if columns, rows := shape.Grid(); min(columns, rows) < 3 || len(pos.Legal()) > 9 {
			continue
		}
		winner, key := reference.Winner(pos), board.NoMove
		if winner == pos.ToPlay() {
			key = reference.Winning(pos)[0]
		}
		var carrier cellset.Set
		for _, cell := range pos.Legal() {
			carrier.Add(cell)
		}
		b, library, searcher := inferior.NewBoard(shape), New(shape, new(Exchange), 1<<20), vc.New(shape)
		library.Add(load(b, pos), winner, key, carrier, false)
		if library.Update(); len(library.Lemmas(b, winner, 0)) == 0 {
			continue
		}
		left--
		for range changesPerProof {
			changed := disturb(random, pos)
			lemmas := library.Lemmas(load(b, changed), winner, 0)
			for _, l := range lemmas {
				switch {
				case !holds(changed, winner, l):
					t.Fatalf("%v's proof of\n%v\ngave %+v, which fails in\n%v", winner, pos, l, changed)
				case !l.Key.IsCell():
					fulls++
				case slices.Contains(l.Ends[:], vc.End(l.Key)):
					toCells++
				default:
					semis++
				}
			}
			for _, threat := range searcher.Search(b, winner, vc.Limits{Fulls: 1, Semis: 1, Steps: 100}, &carrier, lemmas...).Threats {
				if !holds(changed, winner, vc.Lemma{Connection: threat, Ends: [2]vc.End{vc.SideEnd(0), vc.SideEnd(1)}}) {
					t.Fatalf("%v's lemmas %+v gave %+v, which fails in\n%v", winner, lemmas, threat, changed)
				}
			}
		}
	}
	t.Logf("%d full, %d semi, %d to an empty cell", fulls, semis, toCells)
	if min(fulls, semis, toCells) < *positions/400 {
		t.Error("too few lemmas to tell")
	}
}
