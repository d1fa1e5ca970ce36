package playout

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/slow"
)

var shapes = []string{
	"hex 1", "hex 2", "hex 5", "hex 11", "hex 13", "hex 14", "hex 26", "hex 1x7", "hex 26x3", "hex 6x7",
	"rectangle 2x3", "rectangle 5x7", "rectangle 13x15", "rectangle 14x25",
	"atoll 11", "atoll 15", "atoll 19", "unlur 4", "unlur 6", "unlur 8",
}

func empty(t *testing.T, name string) board.Position {
	game, size, _ := strings.Cut(name, " ")
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	pos := board.New(shape)
	if pos.InContract() {
		_ = pos.Play(board.Black, board.Pass)
	}
	return pos
}

func TestWinnerAgreesWithTheRules(t *testing.T) {
	slow.OnOneThread(t)
	for _, name := range shapes {
		pos, random, b := empty(t, name), Random(1), new(Board)
		start, wins := New(pos), map[board.Colour]int{}
		for i := range 200 {
			b.CopyFrom(start)
			winner := b.Finish(board.Black+board.Colour(i%2), board.NoMove, &random)
			wins[winner]++
			// Only the chain that ended a game decides anything, but it must be
			// whole when it is judged, as it is once a stone is taken and put back.
			end := pos
			for cell := range board.Move(pos.Shape().Cells()) {
				_ = end.Set(cell, board.Colour(b.Owners()[cell]))
			}
			_ = end.Set(0, end.At(0))
			if end.Winner() != winner {
				t.Fatalf("%s: the playout says %v, the rules %v\n%v", name, winner, end.Winner(), end)
			}
		}
		if columns, rows := pos.Shape().Grid(); columns == rows && len(wins) != 2 {
			t.Errorf("%s: wins are %v, want some for each", name, wins)
		}
	}
}

func TestEndingsAgreeWithTryingEveryMove(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range shapes {
		found := 0
		for range 3 {
			pos := empty(t, name)
			order := pos.Legal()
			random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			var late []board.Position
			for ; pos.Winner() == board.None; order = order[1:] {
				late = append(late, pos)
				_ = pos.Play(pos.ToPlay(), order[0])
			}
			for _, pos := range late[max(len(late)-8, 0):] {
				var want []Ending
				for _, cell := range pos.Legal() {
					e := Ending{Cell: cell}
					for _, c := range []board.Colour{board.Black, board.White} {
						next := pos
						_ = next.Play(c, cell)
						e.Winner[c] = next.Winner()
					}
					if e.Winner != [3]board.Colour{} {
						want = append(want, e)
					}
				}
				got := New(pos).Endings(nil)
				slices.SortFunc(got, func(a, b Ending) int { return int(a.Cell - b.Cell) })
				if !slices.Equal(got, want) {
					t.Fatalf("%s: endings %v, want %v\n%v", name, got, want, pos)
				}
				found += len(got)
			}
		}
		if found == 0 {
			t.Errorf("%s: no endings seen", name)
		}
	}
}

func setUp(t *testing.T, name, black, white string) (board.Position, func(string) board.Move) {
	pos := empty(t, name)
	cell := func(name string) board.Move {
		move, err := pos.Shape().ParseMove(name)
		if err != nil {
			t.Fatal(err)
		}
		return move
	}
	for c, names := range map[board.Colour]string{board.Black: black, board.White: white} {
		for name := range strings.FieldsSeq(names) {
			_ = pos.Set(cell(name), c)
		}
	}
	return pos, cell
}

func TestBridgesAreRestored(t *testing.T) {
	for _, c := range []struct{ black, white, last, replies string }{
		{"e2 d4", "e3", "e3", "d3 d3"},
		{"e2 d4", "d3", "d3", "e3 e3"},
		{"e2", "e1", "e1", "f1 f1"}, // to the side
		{"a5", "b5", "a5", "a6 a6"},
		{"d4", "d3 e4 c5", "d4", "d5 c4 e3"}, // any two of three
		{"e2 d4", "e3 d3", "e3", "none none"},
		{"e2 d4", "b3", "b3", "none none"},
		{"a5", "b5", "b5", "none none"},
	} {
		pos, cell := setUp(t, "hex 7", c.black, c.white)
		start, b, random := New(pos), new(Board), Random(7)
		replies := start.Replies(cell(c.last))
		for _, reply := range replies {
			if name := pos.Shape().Name(reply); !strings.Contains(c.replies, name) {
				t.Fatalf("the reply to %s is %s, want %s\n%v", c.last, name, c.replies, pos)
			}
		}
		defender := pos.At(cell(c.last)).Opponent()
		for i := 0; i < 100 && replies[0].IsCell(); i++ {
			b.CopyFrom(start)
			b.Finish(defender, cell(c.last), &random)
			if b.Owners()[replies[0]] != int8(defender) && b.Owners()[replies[1]] != int8(defender) {
				t.Fatalf("a playout did not answer %s\n%v", c.last, pos)
			}
		}
	}
}

func TestPlayoutsAvoidOwnGoals(t *testing.T) {
	// c7 would join two opposite sides, which is White's shape alone.
	pos, cell := setUp(t, "unlur 4", "e1 e2 d3 d4 c5 c6", "b7 d5 d6 b6")
	start, b, random := New(pos), new(Board), Random(1)
	if got := start.Endings(nil); len(got) != 1 || got[0].Cell != cell("c7") || got[0].Winner[board.Black] != board.White {
		t.Fatalf("endings are %v, want only Black's own goal on c7", got)
	}
	for range 2000 {
		b.CopyFrom(start)
		if b.Finish(board.Black, board.NoMove, &random); b.Empties() == start.Empties()-1 {
			t.Fatal("Black lost at once with other moves to hand")
		}
	}
}
