package knowledge

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/vc"
	"hexane/internal/testutil/brute"
)

// The soundness of each effort is held to brute force in package dfpn.

func mustShape(t testing.TB, game, size string) *board.Shape {
	t.Helper()
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

// playOut returns the positions of a game between sensible players, up to the
// first that the analyser decides.
func playOut(random *rand.Rand, shape *board.Shape) []board.Position {
	a, scores := New(shape), make([]float32, shape.Cells())
	game := []board.Position{board.New(shape)}
	for {
		pos := game[len(game)-1]
		r := a.Analyse(Stones(nil, pos), pos.ToPlay(), Quick)
		if r.Winner != board.None {
			return game
		}
		choices := r.Moves
		if pos.Moves() >= 3 {
			a.Rank(pos.ToPlay(), scores)
			SortMoves(choices, scores)
			choices = choices[:min(len(choices), 2)]
		}
		game = append(game, pos.After(choices[random.IntN(len(choices))]))
	}
}

func TestOtherGamesHaveNoAnalyser(t *testing.T) {
	if New(mustShape(t, "atoll", "")) != nil || New(mustShape(t, "unlur", "")) != nil {
		t.Error("Hex's deductions are offered for another game")
	}
}

func TestOneMoveWinsAndBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	seen := 0
	for _, shape := range brute.HexShapes(30) {
		a := New(shape)
		for range 5 {
			pos := brute.Random(random, shape, shape.Cells()/3+1)
			endsFor := func(c board.Colour) []board.Move {
				return slices.DeleteFunc(pos.Legal(), func(m board.Move) bool {
					next := pos
					return next.Set(m, c) != nil || next.Winner() != c
				})
			}
			want := endsFor(pos.ToPlay())
			if len(want) == 0 {
				want = endsFor(pos.ToPlay().Opponent())
			}
			if r := a.Analyse(Stones(nil, pos), pos.ToPlay(), Quick); len(want) > 0 {
				if seen++; !slices.Contains(want, r.Moves[0]) {
					t.Fatalf("%v to play\n%v\ngot %v, want one of %v", pos.ToPlay(), pos, r.Moves, want)
				}
			}
		}
	}
	if seen < 100 {
		t.Errorf("only %d positions had a move that ends the game", seen)
	}
}

// Each size needs a different width of set.
func TestAnalysisIsRepeatableAndDoesNotAllocate(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, size := range []string{"7", "11", "14", "19", "26"} {
		shape := mustShape(t, "hex", size)
		a, stones := New(shape), Stones(nil, brute.Random(random, shape, shape.Cells()*4/5))
		for effort := Local; effort <= Quick; effort++ {
			a.Analyse(Stones(nil, brute.Random(random, shape, shape.Cells()*4/5)), board.White, effort)
			if got, want := a.Analyse(stones, board.Black, effort), New(shape).Analyse(stones, board.Black, effort); !reflect.DeepEqual(got, want) {
				t.Errorf("size %s, effort %d: an earlier call changed the result", size, effort)
			}
			if n := testing.AllocsPerRun(1, func() { a.Analyse(stones, board.Black, effort) }); n > 0 {
				t.Errorf("size %s, effort %d: %v allocations", size, effort, n)
			}
		}
	}
}

// A ladder of bridges down the middle wins on any board, at every width of set.
func TestBridgesAcrossLargeBoards(t *testing.T) {
	for _, n := range []int{7, 11, 13, 19, 25} {
		shape := mustShape(t, "hex", fmt.Sprint(n))
		stones := make([]board.Colour, shape.Cells())
		var last board.Move
		for i := range n / 2 {
			last = shape.Cell(board.Point{X: 3*n/4 - i, Y: 1 + 2*i})
			stones[last] = board.Black
		}
		a := New(shape)
		if r := a.Analyse(stones, board.White, Full); r.Winner != board.Black {
			t.Errorf("size %d: winner %v", n, r.Winner)
		}
		for _, link := range a.Links(stones, board.Black, last) {
			if link.Stone == board.NoMove && link.Side == 1 && link.Carrier.Len() != 2 {
				t.Errorf("size %d: %d cells to the bottom", n, link.Carrier.Len())
			}
		}
	}
}

// The search finds these templates by itself, with the carriers that are known
// to be the least.
func TestEdgeTemplates(t *testing.T) {
	shape := mustShape(t, "hex", "11")
	for _, c := range []struct {
		stone string
		cells int
	}{{"f2", 2}, {"f3", 8}, {"f4", 19}} {
		stones := make([]board.Colour, shape.Cells())
		cell, _ := shape.ParseMove(c.stone)
		stones[cell] = board.Black
		links := New(shape).Links(stones, board.Black, cell)
		i := slices.IndexFunc(links, func(l vc.Link) bool { return l.Stone == board.NoMove && l.Side == 0 })
		if i < 0 {
			t.Errorf("%s does not reach the top", c.stone)
		} else if links[i].Carrier.Len() != c.cells {
			t.Errorf("%s reaches the top by %d cells, want %d", c.stone, links[i].Carrier.Len(), c.cells)
		}
	}
}

func BenchmarkAnalyse(b *testing.B) {
	for _, size := range []string{"11", "13", "19", "26"} {
		shape, random := mustShape(b, "hex", size), rand.New(rand.NewPCG(1, 1))
		var positions [][]board.Colour
		for len(positions) < 200 {
			for _, pos := range playOut(random, shape) {
				positions = append(positions, Stones(nil, pos))
			}
		}
		random.Shuffle(len(positions), reflect.Swapper(positions))
		for effort, name := range []string{"local", "quick", "full"} {
			b.Run(size+"/"+name, func(b *testing.B) {
				a := New(shape)
				for i := 0; b.Loop(); i++ {
					a.Analyse(positions[i%len(positions)], board.Black, Effort(effort))
				}
			})
		}
	}
}

// Brute force refutes moves one by one, as a solver would.
func TestConfineEndsOnlyLostPositions(t *testing.T) {
	random, early := rand.New(rand.NewPCG(4, 4)), 0
	shapes := brute.HexShapes(36)
	for range 1500 {
		shape, reference := shapes[random.IntN(len(shapes))], brute.Solver{}
		a, pos := New(shape), brute.Random(random, shape, 8)
		if len(pos.Legal()) > 9 {
			continue
		}
		mover := pos.ToPlay()
		a.Board().Load(Stones(nil, pos))
		proof, mustPlay := cellset.Set{}, a.EmptyCells()
		for _, m := range pos.Legal() {
			if !mustPlay.Has(m) || !reference.Wins(pos.After(m)) {
				continue
			}
			var carrier cellset.Set
			for _, cell := range reference.Carrier(pos.After(m)) {
				carrier.Add(cell)
			}
			proof.Unite(&carrier)
			if mustPlay.Intersect(&carrier); a.Confine(mover, &proof, &mustPlay).Winner != mover.Opponent() {
				continue
			}
			if cramped := brute.Concede(pos, mover, proof.Has); reference.Wins(cramped) {
				t.Fatalf("%v to play\n%v\nwas called lost, but wins\n%v", mover, pos, cramped)
			}
			if !mustPlay.Empty() {
				early++
			}
		}
	}
	if early < 20 {
		t.Errorf("only %d positions ended with moves yet to be refuted", early)
	}
}
