package board_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hexane/board"
)

func must(t rapid.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func shapeOf(t rapid.TB, game, size string) *board.Shape {
	shape, err := board.ParseShape(game, size)
	must(t, err)
	return shape
}

func sortedNames(shape *board.Shape, moves []board.Move) []string {
	names := make([]string, len(moves))
	for i, m := range moves {
		names[i] = shape.Name(m)
	}
	slices.Sort(names)
	return names
}

// play makes moves for the side to move, or for "b" or "w" once that is named.
func play(pos *board.Position, moves string) error {
	named := board.None
	for word := range strings.FieldsSeq(moves) {
		if c, err := board.ParseColour(word); err == nil {
			named = c
			continue
		}
		m, err := pos.Shape().ParseMove(word)
		if err != nil {
			return err
		}
		c := named
		if c == board.None {
			c = pos.ToPlay()
		}
		if err := pos.Play(c, m); err != nil {
			return err
		}
	}
	return nil
}

func after(t *testing.T, game, size, moves string) board.Position {
	t.Helper()
	pos := board.New(shapeOf(t, game, size))
	must(t, play(&pos, moves))
	return pos
}

func stones(pos board.Position, c board.Colour) string {
	return strings.Join(sortedNames(pos.Shape(), pos.Stones(c)), " ")
}

func TestEndings(t *testing.T) {
	for _, c := range []struct {
		name, game, size, moves string
		winner                  board.Colour
	}{
		{"one cell", "hex", "1", "w a1", board.White},
		{"the short diagonal", "hex", "3", "b a3 b2 c1", board.Black},
		{"the long diagonal does not touch", "hex", "3", "b a1 b2 c3", board.None},
		{"the opponent's sides", "hex", "3", "b a1 b1 c1", board.None},
		{"a short column", "rectangle", "3x3", "b b1 b2", board.Black},
		{"opposite islands", "atoll", "11", "b f1 f2 f3 f4 f5 f6 f7 f8 f9 f10", board.Black},
		{"two islands", "atoll", "11", "b a1 b1 c1 d1 e1 f1", board.None},
		{"three islands, by two chains", "atoll", "11", "b a1 b1 c1 d1 e1 f1 k1 k2 k3 k4 k5", board.Black},
		{"White's own shape", "unlur", "4", "pass w d1 d2 d3 d4 d5 d6 d7", board.White},
		{"Black's own shape", "unlur", "4", "pass b e1 e2 e3 d4 c4 b4 b5 a5 d5 e5 e6", board.Black},
		{"both shapes at once by Black", "unlur", "4", "pass b d1 d2 d3 d5 d6 d7 c4 b4 a4 d4", board.Black},
		{"both shapes at once by White", "unlur", "4", "pass w d1 d2 d3 d5 d6 d7 c4 b4 a4 d4", board.White},
		{"only White's shape, by Black", "unlur", "4", "pass b e1 e2 e3 d4 c5 c6 c7", board.White},
		{"only Black's shape, by White", "unlur", "4", "pass w e1 e2 e3 d4 c4 b4 b5 a5 d5 e5 e6", board.Black},
	} {
		t.Run(c.name, func(t *testing.T) {
			pos := after(t, c.game, c.size, c.moves)
			if pos.Winner() != c.winner {
				t.Fatalf("winner %s, want %s\n%s", pos.Winner(), c.winner, pos)
			}
			if must(t, pos.Undo()); pos.Winner() != board.None || pos.Chain() != nil {
				t.Errorf("%s had won before the last move\n%s", pos.Winner(), pos)
			}
		})
	}
}

func TestRefusedMoves(t *testing.T) {
	for _, c := range []struct{ game, size, before, move, cause string }{
		{"hex", "3", "a1", "a1", "a1 is occupied"},
		{"hex", "3", "", "d1", "d1 is off the board"},
		{"hex", "3", "", "a0", "off the board"},
		{"hex", "3", "", "\x1b[2J", `unknown move "\x1b[2J"`},
		{"hex", "3", "", "swap-pieces", "second move"},
		{"hex", "3", "a1 b1", "swap-sides", "second move"},
		{"hex", "3", "a1 swap-pieces", "swap-pieces", "second move"},
		{"hex", "3", "pass", "swap-sides", "second move"},
		{"hex", "1", "a1", "swap-pieces", "undecided"},
		{"rectangle", "3x3", "", "b3", "off the board"},
		{"rectangle", "3x3", "a1", "swap-pieces", "use swap-sides"},
		{"atoll", "11", "a1", "swap-pieces", "use swap-sides"},
		{"unlur", "4", "", "a1", "off the board"},
		{"unlur", "4", "", "d1", "closed during the contract"},
		{"unlur", "4", "d4", "swap-sides", "no swap"},
	} {
		pos := after(t, c.game, c.size, c.before)
		was := pos
		if err := play(&pos, c.move); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%v: error %v", c, err)
		}
		if pos != was {
			t.Errorf("%v changed the position", c)
		}
	}
	pos := after(t, "hex", "3", "")
	for name, err := range map[string]error{
		"no colour": pos.Play(board.None, 0), "no move": pos.Play(board.Black, board.NoMove), "cell 9": pos.Play(board.Black, 9),
		"set a pass": pos.Set(board.Pass, board.Black), "set colour 3": pos.Set(0, 3), "undo": pos.Undo(),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestSwapsAndContracts(t *testing.T) {
	type state struct {
		size, black, white string
		toPlay             board.Colour
		traded, contract   bool
	}
	for _, c := range []struct {
		game, size, moves string
		want              state
	}{
		{"hex", "5", "b1 swap-pieces", state{"5", "", "a2", board.Black, false, false}},
		{"hex", "5", "b1 swap-sides", state{"5", "b1", "", board.White, true, false}},
		{"hex", "5x3", "e1 swap-pieces", state{"3x5", "", "a5", board.Black, false, false}},
		{"rectangle", "4x5", "w c2 b swap-sides", state{"4x5", "", "c2", board.Black, true, false}},
		{"unlur", "4", "d4 d3", state{"4", "d3 d4", "", board.Black, false, true}},
		{"unlur", "4", "d4 d3 pass d1", state{"4", "d3 d4", "d1", board.Black, false, false}},
		{"unlur", "4", "d4 pass", state{"4", "d4", "", board.White, true, false}},
		{"unlur", "4", "d4 pass pass", state{"4", "d4", "", board.Black, true, false}},
	} {
		p := after(t, c.game, c.size, c.moves)
		got := state{p.Shape().Size(), stones(p, board.Black), stones(p, board.White), p.ToPlay(), p.Traded(), p.InContract()}
		if got != c.want {
			t.Errorf("%s %s: %+v, want %+v", c.game, c.moves, got, c.want)
		}
	}
}

func TestSetMakesAndBreaksAWin(t *testing.T) {
	pos := after(t, "hex", "2", "b a1 a2 b1")
	for _, step := range []struct {
		cell      board.Move
		c, winner board.Colour
	}{
		{0, board.None, board.Black}, // b1 still joins a2
		{2, board.White, board.None},
		{3, board.White, board.White},
		{3, board.Black, board.Black},
	} {
		if must(t, pos.Set(step.cell, step.c)); pos.Winner() != step.winner || pos.Moves() != 3 {
			t.Fatalf("%+v: winner %s after %d moves\n%s", step, pos.Winner(), pos.Moves(), pos)
		}
	}
}

func drawShape(t *rapid.T) *board.Shape {
	name := rapid.SampledFrom([]string{
		"hex 1", "hex 2", "hex 1x4", "hex 2x3", "hex 5", "hex 6x4", "rectangle 2x3", "rectangle 4x5", "rectangle 3x7", "atoll 11", "unlur 4",
	}).Draw(t, "shape")
	game, size, _ := strings.Cut(name, " ")
	return shapeOf(t, game, size)
}

// drawGame returns every position of a game that runs until the board is full,
// with swaps, passes and moves out of turn.
func drawGame(t *rapid.T, shape *board.Shape) []board.Position {
	pos := board.New(shape)
	line := []board.Position{pos}
	for len(pos.Legal()) > 0 {
		moves := pos.Legal()
		if pos.CanSwap() {
			moves = append(moves[:1], board.SwapSides)
			if shape.Rhombus() == shape {
				moves = append(moves, board.SwapPieces)
			}
		}
		c := pos.ToPlay()
		if rapid.IntRange(0, 9).Draw(t, "out of turn") == 9 {
			c = c.Opponent()
		}
		must(t, pos.Play(c, rapid.SampledFrom(moves).Draw(t, "move")))
		line = append(line, pos)
	}
	return line
}

func TestUndoRetracesTheGame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := drawGame(t, drawShape(t))
		pos, hashes := line[len(line)-1], map[uint64]bool{}
		for i := len(line) - 2; i >= 0; i-- {
			winner := pos.Winner()
			if must(t, pos.Undo()); pos != line[i] || pos.Moves() != i {
				t.Fatalf("undo did not give position %d", i)
			}
			if pos.Winner() != board.None && pos.Winner() != winner {
				t.Fatal("a move after the end changed the winner")
			}
			hashes[pos.Hash()] = true
		}
		if len(hashes) < len(line)-2 { // only swap-sides repeats a position
			t.Fatalf("%d hashes for %d positions", len(hashes), len(line)-1)
		}
	})
}

// rebuilt sets up a position's stones on another board, through a map of cells.
func rebuilt(t *rapid.T, pos board.Position, onto board.Position, image func(board.Move) board.Move) board.Position {
	for cell := range board.Move(pos.Shape().Cells()) {
		must(t, onto.Set(image(cell), pos.At(cell)))
	}
	onto.SetToPlay(pos.ToPlay())
	return onto
}

func TestHashIgnoresTheOrderOfMoves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pos := rapid.SampledFrom(drawGame(t, drawShape(t))).Draw(t, "position")
		start := board.New(pos.Shape())
		if !pos.InContract() {
			must(t, start.Play(board.Black, board.Pass))
		}
		twin := rebuilt(t, pos, start, func(cell board.Move) board.Move { return cell })
		if twin.Hash() != pos.Hash() {
			t.Fatalf("two hashes for\n%s", pos)
		}
		if twin.SetToPlay(pos.ToPlay().Opponent()); twin.Hash() == pos.Hash() {
			t.Fatal("the hash ignores the turn")
		}
	})
}

func TestHashTellsBoardsAndContractsApart(t *testing.T) {
	seen := map[uint64]bool{}
	for _, pos := range []board.Position{
		after(t, "hex", "11", ""), after(t, "atoll", "11", ""), after(t, "hex", "3x5", ""), after(t, "hex", "5x3", ""),
		after(t, "rectangle", "3x5", ""), after(t, "unlur", "4", "d4"), after(t, "unlur", "4", "d4 pass"),
	} {
		if seen[pos.Hash()] {
			t.Errorf("%s repeats a hash", pos.Shape())
		}
		seen[pos.Hash()] = true
	}
}

// Up to the end of a game there is one winner, however the stones are arranged.
func untilTheEnd(line []board.Position) []board.Position {
	return line[:slices.IndexFunc(line, func(p board.Position) bool { return p.Winner() != board.None })+1]
}

func TestSymmetriesKeepTheWinner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := untilTheEnd(drawGame(t, drawShape(t)))
		before, end := line[len(line)-2], line[len(line)-1]
		mover, last := end.Last()
		if !last.IsCell() {
			return
		}
		for _, image := range end.Shape().Symmetries() {
			twin := rebuilt(t, before, board.New(end.Shape()), func(cell board.Move) board.Move { return image[cell] })
			early := twin.Winner()
			if must(t, twin.Set(image[last], mover)); early != board.None || twin.Winner() != end.Winner() {
				t.Fatalf("%s wins\n%s\nbut %s wins\n%s", end.Winner(), end, twin.Winner(), twin)
			}
		}
	})
}

func TestRectangleIsHexOnItsRhombus(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := shapeOf(t, "rectangle", rapid.SampledFrom([]string{"2x3", "3x3", "4x5", "3x9"}).Draw(t, "size"))
		rhombus := shape.Rhombus()
		padded := board.New(rhombus)
		for cell := range board.Move(rhombus.Cells()) {
			must(t, padded.Set(cell, board.Black))
		}
		for _, pos := range untilTheEnd(drawGame(t, shape)) {
			twin := rebuilt(t, pos, padded, func(cell board.Move) board.Move { return rhombus.Cell(shape.Point(cell)) })
			if twin.Winner() != pos.Winner() {
				t.Fatalf("%s wins\n%s\nbut %s wins\n%s", pos.Winner(), pos, twin.Winner(), twin)
			}
		}
	})
}
