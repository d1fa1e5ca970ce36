package template

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/slow"
	"hexane/solve"
)

var options = solve.Options{Threads: 1, Memory: 64 << 20}

func parse(t *testing.T, shape *board.Shape, names string) []board.Move {
	t.Helper()
	var moves []board.Move
	for name := range strings.FieldsSeq(names) {
		m, err := shape.ParseMove(name)
		if err != nil {
			t.Fatal(err)
		}
		moves = append(moves, m)
	}
	slices.Sort(moves)
	return moves
}

func empty(t *testing.T, game, size string) board.Position {
	t.Helper()
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	return board.New(shape)
}

// holds plays out every way of sharing some cells, the opponent moving first.
func holds(t Template, cells []board.Move) bool { return connects(t, cells, t.Owner().Opponent()) }

func connects(t Template, cells []board.Move, first board.Colour) bool {
	known := map[uint64]bool{}
	var ownerWins func(pos board.Position) bool
	ownerWins = func(pos board.Position) bool {
		wins, seen := known[pos.Hash()]
		if seen {
			return wins
		}
		open := slices.DeleteFunc(slices.Clone(cells), func(m board.Move) bool { return pos.At(m) != board.None })
		switch {
		case len(open) == 0:
			wins = t.judge(pos) == t.Owner()
		case pos.ToPlay() == t.Owner():
			wins = slices.ContainsFunc(open, func(m board.Move) bool { return ownerWins(pos.After(m)) })
		default:
			wins = !slices.ContainsFunc(open, func(m board.Move) bool { return !ownerWins(pos.After(m)) })
		}
		known[pos.Hash()] = wins
		return wins
	}
	pos := t.Position
	pos.SetToPlay(first)
	return ownerWins(pos)
}

func without(cells []board.Move, gone ...board.Move) []board.Move {
	return slices.DeleteFunc(slices.Clone(cells), func(m board.Move) bool { return slices.Contains(gone, m) })
}

// checkStudy holds a result to trying everything, and reports whether the stone connects.
func checkStudy(t *testing.T, template Template, got Result) bool {
	t.Helper()
	cells := template.Cells
	needed := func(cells []board.Move) []board.Move {
		return slices.DeleteFunc(slices.Clone(cells), func(cell board.Move) bool { return holds(template, without(cells, cell)) })
	}
	right := got.Complete && got.Known && got.Connects == holds(template, cells)
	if got.Connects {
		right = right && slices.Equal(got.Weak, needed(cells)) && holds(template, got.Carrier) && slices.Equal(got.Carrier, needed(got.Carrier))
	} else {
		right = right && !connects(template, without(cells, got.Cut), template.Owner())
	}
	for i, weak := range got.Weak {
		right = right && !connects(template, without(cells, weak, got.Cuts[i]), template.Owner())
	}
	if !right {
		t.Fatalf("%d to side %d or stone %d through %v\n%v\ngot %+v", template.Stone, int(template.Side), template.To, cells, template.Position, got)
	}
	return got.Connects
}

func TestTwoStonesAgreeWithTryingEverything(t *testing.T) {
	random, fought, unfit := rand.New(rand.NewPCG(2, 2)), 0, 0
	boards := [][2]string{{"hex", "4"}, {"hex", "5"}, {"hex", "6x3"}, {"hex", "2x26"}, {"rectangle", "4x5"}}
	for round := range 600 {
		pos := empty(t, boards[round%len(boards)][0], boards[round%len(boards)][1])
		var order []board.Move
		for _, cell := range random.Perm(pos.Shape().Cells()) {
			order = append(order, board.Move(cell))
		}
		owner := board.Black + board.Colour(random.IntN(2))
		_ = pos.Set(order[0], owner)
		for _, cell := range order[9:] {
			_ = pos.Set(cell, [...]board.Colour{owner, owner, owner.Opponent(), board.None}[random.IntN(4)])
		}
		template, err := Between(pos, order[0], order[1], order[2:9])
		if err != nil {
			t.Fatal(err)
		}
		got := template.Study(t.Context(), options, 0)
		if _, fits := newHost(template).embed(template.Cells); !fits {
			unfit++
		}
		if checkStudy(t, template, got) && len(got.Carrier) > 0 {
			fought++
		}
	}
	if fought < 50 || unfit < 10 || unfit > 300 {
		t.Errorf("%d connected by way of empty cells, and %d did not fit a Hex game", fought, unfit)
	}
}

func TestStudyAgreesWithTryingEverything(t *testing.T) {
	random, connected, unfit := rand.New(rand.NewPCG(1, 1)), 0, 0
	boards := [][2]string{{"hex", "4"}, {"hex", "5x3"}, {"hex", "2x26"}, {"hex", "1"}, {"rectangle", "3x5"}, {"rectangle", "4x3"}}
	for round := range 600 {
		pos := empty(t, boards[round%len(boards)][0], boards[round%len(boards)][1])
		shape, side := pos.Shape(), Side(random.IntN(4))
		stone := board.Move(random.IntN(shape.Cells()))
		cells := []board.Move{stone}
		for _, i := range random.Perm(shape.Cells()) {
			cell, around := board.Move(i), shape.Neighbours(stone)
			switch {
			case cell == stone:
			case len(cells) < 8 && (slices.Contains(around[:], cell) || random.IntN(3) == 0):
				cells = append(cells, cell)
			default:
				_ = pos.Set(cell, board.Colour(random.IntN(3)))
			}
		}
		template, err := New(pos, stone, side, cells)
		if err != nil {
			t.Fatal(err)
		}
		got := template.Study(t.Context(), options, 0)
		if _, fits := newHost(template).embed(template.Cells); !fits {
			unfit++
		}
		if checkStudy(t, template, got) {
			connected++
		}
	}
	if connected < 150 || connected > 500 || unfit < 30 || unfit > 400 {
		t.Errorf("%d connected, and %d did not fit a Hex game", connected, unfit)
	}
}

// These are the usual templates of rows two to five, one on each side.
func TestStraightEdgeTemplates(t *testing.T) {
	slow.OnOneThread(t)
	pos := empty(t, "hex", "11")
	for _, c := range []struct {
		stone string
		side  Side
		size  int
	}{{"g2", Top, 2}, {"c6", Left, 8}, {"h8", Right, 19}, {"i7", Bottom, 34}} {
		template, err := New(pos, parse(t, pos.Shape(), c.stone)[0], c.side, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := template.Study(t.Context(), options, 0); !got.Connects || len(got.Carrier) != c.size {
			t.Errorf("%s to the %s: got %+v, want a carrier of %d cells", c.stone, c.side, got, c.size)
		}
	}
}

// These are the templates of Larry Back's article on Rectangle Hex.
func TestJaggedEdgeTemplates(t *testing.T) {
	pos := empty(t, "rectangle", "13x15")
	shape := pos.Shape()
	for _, c := range []struct {
		stone string
		// tops has each column's highest empty cell.
		tops, weak string
	}{
		{"g12", "f12 g13 h12", ""},
		{"h11", "f12 g12 h12 i12 j12", ""},
		{"g11", "d12 e12 f11 g12 h11 i12 j12", "f12 h12"},
		{"h10", "d12 e12 f11 g11 h11 i11 j11 k12 l12", "g12 h11 h12 i12"},
		{"g10", "b12 c12 d11 e11 f10 g11 h10 i11 j11 k12 l12", "f11 f12 g11 g12 h11 h12"},
		{"h9", "b12 c12 d11 e11 f10 g10 h10 i10 j10 k11 l11 m12 n12", "f12 g11 g12 h10 h11 h12 i11 i12 j12"},
	} {
		const down = 1
		var cells []board.Move
		for _, cell := range parse(t, shape, c.tops) {
			for ; cell.IsCell(); cell = shape.Neighbours(cell)[down] {
				cells = append(cells, cell)
			}
		}
		template, err := New(pos, parse(t, shape, c.stone)[0], Bottom, cells)
		if err != nil {
			t.Fatal(err)
		}
		if got := template.Study(t.Context(), options, 0); !got.Connects || !slices.Equal(got.Weak, parse(t, shape, c.weak)) {
			t.Errorf("%s: got %+v, want weak cells %s", c.stone, got, c.weak)
		}
	}
}
