package record

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hexane/board"
	"hexane/internal/support/plaintext"
)

// The seed is fixed unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func drawShape(t *rapid.T) *board.Shape {
	name := rapid.SampledFrom([]string{"hex 1", "hex 5", "hex 3x6", "hex 26", "rectangle 4x5", "atoll 11", "unlur 4"}).Draw(t, "shape")
	game, size, _ := strings.Cut(name, " ")
	shape, _ := board.ParseShape(game, size)
	return shape
}

// drawGame plays at random. A wild game has set-up and moves out of turn.
func drawGame(t *rapid.T, wild bool) board.Position {
	pos := board.New(drawShape(t))
	colours := rapid.SampledFrom([]board.Colour{board.Black, board.White})
	special := rapid.SampledFrom([]board.Move{board.SwapPieces, board.SwapSides, board.Pass, board.Resign})
	for range rapid.IntRange(0, 30).Draw(t, "length") {
		colour, move := pos.NextMover(), board.Move(rapid.IntRange(0, pos.Shape().Cells()-1).Draw(t, "cell"))
		switch kind := rapid.IntRange(0, 11).Draw(t, "kind"); {
		case kind == 9 && wild:
			_ = pos.Set(move, board.Colour(rapid.IntRange(0, 2).Draw(t, "stone")))
			continue
		case kind == 10 && wild:
			pos.SetToPlay(colours.Draw(t, "turn"))
			continue
		case kind == 11 && wild:
			colour = colours.Draw(t, "mover")
		case kind == 8 || pos.CanSwap() && kind < 5:
			move = special.Draw(t, "special")
		}
		_ = pos.Play(colour, move) // an illegal move is left out
	}
	return pos
}

// sameHistory compares two games move by move, from the end.
func sameHistory(a, b board.Position) bool {
	for {
		moverA, moveA := a.Last()
		moverB, moveB := b.Last()
		if moverA != moverB || moveA != moveB || a.Shape() != b.Shape() || a.Traded() != b.Traded() || a.String() != b.String() {
			return false
		}
		if errA, errB := a.Undo(), b.Undo(); errA != nil || errB != nil {
			return errA != nil && errB != nil
		}
	}
}

func readBack(t *rapid.T, text string, shape *board.Shape) board.Position {
	r, err := parse([]byte(text), Options{Game: shape.Game(), Size: shape.Size(), RowsFromTop: true})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r.Position()
}

func gameTo(t *rapid.T, pos board.Position) *Game {
	game, err := FromPosition(pos)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func TestWritingThenReadingGivesTheSameGame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		wild := rapid.Bool().Draw(t, "wild")
		pos := drawGame(t, wild)
		r := gameTo(t, pos)
		if got := readBack(t, r.SGF(), r.Shape); !sameHistory(got, pos) || got.ToPlay() != pos.ToPlay() {
			t.Fatalf("%s reads as\n%s\nnot\n%s", r.SGF(), got, pos)
		}
		checkFF4(t, r.SGF())
		list := func() (string, error) { return r.MoveList(), nil }
		for i, write := range []func() (string, error){list, r.Link} {
			text, err := write()
			if err != nil && (i == 0 || !wild && r.Shape.Game() == "hex") {
				t.Fatal(err)
			}
			if err != nil || text == "" {
				continue
			}
			if got := readBack(t, text, r.Shape); got.Hash() != pos.Hash() || !wild && !sameHistory(got, pos) {
				t.Fatalf("%s reads as\n%s\nnot\n%s", text, got, pos)
			}
		}
	})
}

// checkFF4 holds SGF to the rules of FF[4] for what may share a node.
func checkFF4(t rapid.TB, sgf string) {
	root, err := (&sgfParser{rest: sgf}).game()
	if err != nil {
		t.Fatal(err)
	}
	for nodes := []*Node{root}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
		var names []string // of properties and of set-up cells
		setup := false
		for _, p := range nodes[0].Properties {
			names = append(names, p.Name)
			if _, stones := setupColours[p.Name]; stones {
				names, setup = append(names, p.Values...), true
			}
		}
		slices.Sort(names)
		if slices.ContainsFunc(nodes[0].Properties, isMove) && (setup || nodes[0].Get("PL") != "") || len(names) > len(slices.Compact(names)) {
			t.Fatalf("%s has the node %v", sgf, nodes[0].Properties)
		}
	}
}

func TestSGFIsValidFF4(t *testing.T) {
	for text, want := range map[string]string{
		"a3 swap-pieces w:b2":                  ";B[a3];W[swap-pieces];PL[W];W[b2])",
		"ab:a1+aw:b2+ab:c3+ae:a1+pl:w":         "AB[a1][c3]AW[b2];AE[a1];PL[W])",
		"(;GM[11];AW[b1]B[a1]PL[B]C[x];B[c1])": ";AW[b1];B[a1]C[x];PL[B];B[c1])",
	} {
		r := mustParse(t, text, Options{})
		checkFF4(t, r.SGF())
		if !strings.HasSuffix(oneLine(r), want) || describe(parse([]byte(r.SGF()), Options{})) != describe(r, nil) {
			t.Errorf("%s: got %s", text, r.SGF())
		}
	}
}

func TestTheZeroPositionIsAnError(t *testing.T) {
	if _, err := FromPosition(board.Position{}); err == nil || !strings.Contains(err.Error(), "board.New") {
		t.Errorf("got %v", err)
	}
}

func TestSGFKeepsVariationsAndText(t *testing.T) {
	pieces := []string{"]", `\`, "[", "(;", "FF[4", "GM[11", ")", "\n", " ", "é", "<script>", "a", "]PW[", "\x1b"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6), func(s []string) string {
		return plaintext.Lines(strings.Join(s, ""))
	})
	var grow func(t *rapid.T, n *Node, depth int)
	grow = func(t *rapid.T, n *Node, depth int) {
		for _, name := range []string{"PB", "C", "ZZ"} {
			n.Set(name, rapid.SliceOfN(text, 0, 2).Draw(t, name)...)
		}
		for range rapid.IntRange(0, 3-depth).Draw(t, "children") {
			grow(t, n.Add(board.White, board.Move(depth)), depth+1)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		shape, _ := board.ParseShape("hex", "5")
		r := New(shape)
		grow(t, r.Root, 0)
		if again, err := parse([]byte(r.SGF()), Options{}); err != nil || !reflect.DeepEqual(again, r) {
			t.Fatalf("%s: read back differently: %v", r.SGF(), err)
		}
	})
}

func TestRhombusHasTheSameWinner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape, _ := board.ParseShape("rectangle", "4x5")
		pos := board.New(shape)
		for i, cell := range rapid.Permutation(pos.Legal()).Draw(t, "order") {
			if _ = pos.Play(pos.ToPlay(), cell); i == 0 {
				_ = pos.Play(board.White, board.SwapSides)
			}
			padded, err := gameTo(t, pos).Rhombus()
			if err != nil || strings.Contains(padded.SGF(), gameProperty) {
				t.Fatalf("not plain Hex: %v", err)
			}
			got := readBack(t, padded.SGF(), padded.Shape)
			if got.Winner() != pos.Winner() || len(got.Legal()) != len(pos.Legal()) || got.ToPlay() != pos.ToPlay() {
				t.Fatalf("\n%s\nbecame\n%s", pos, got)
			}
		}
	})
}

func TestRhombusMovesTheMarks(t *testing.T) {
	r, _ := parse([]byte("(;GM[11]HXG[rectangle:3x3]TR[a1:b1]LB[a3:x:y][note])"), Options{})
	if padded, err := r.Rhombus(); err != nil || !strings.Contains(padded.SGF(), "TR[a2][b2]LB[a4:x:y][note]") {
		t.Errorf("got %s, %v", padded.SGF(), err)
	}
}

func TestSetUpBecomesMovesAndPasses(t *testing.T) {
	r, _ := parse([]byte("(;GM[11]AB[a1][b1][c1]AW[d1]PL[B])"), Options{})
	list := r.MoveList()
	if !slices.Equal(strings.Fields(list), []string{"a1", "d1", "b1", "pass", "c1", "pass"}) {
		t.Errorf("got %q", list)
	}
	r, _ = parse([]byte("(;GM[11];B[a1];AE[a1])"), Options{})
	if list := r.MoveList(); list != "a1 ae:a1" {
		t.Errorf("a removed stone became %q", list)
	}
	if link, err := r.Link(); err == nil {
		t.Errorf("a removed stone became %q", link)
	}
}

func TestAResignationOutOfTurnKeepsTheTurnInAList(t *testing.T) {
	r, _ := parse([]byte("https://hexworld.org/board/#5c1,a1b2:rw"), Options{})
	if list := r.MoveList(); list != "a1 b2 w:resign" || r.Position().ToPlay() != board.Black || r.Winner() != board.Black {
		t.Errorf("got %q, with %s to play and the winner %s", list, r.Position().ToPlay(), r.Winner())
	}
}
