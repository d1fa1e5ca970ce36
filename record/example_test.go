package record_test

import (
	"fmt"
	"log"
	"strings"

	"hexane/board"
	"hexane/record"
)

// A game from Little Golem becomes a position, a move list and a link.
func Example() {
	const file = "(;FF[4]EV[hex.ld.DEFAULT]PB[first]PW[second]SZ[13];W[am];B[swap];W[gg])"
	game, err := record.Read(strings.NewReader(file), record.Options{})
	if err != nil {
		log.Fatal(err)
	}
	link, err := game.Link()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Players())
	fmt.Println(game.Position().Shape(), "with", game.Position().ToPlay(), "to play")
	fmt.Println(game.MoveList())
	fmt.Println(link)
	// Output:
	// first second
	// hex 13 with white to play
	// a13 swap-pieces g7
	// https://hexworld.org/board/#13c1,a13:sg7
}

// A file may mix formats, and a faulty game does not hide the others.
func ExampleGames() {
	const file = `https://trmph.com/hex/board#13,d1d1k10
a1 b2 a1
(;GM[11]SZ[5];B[c3](;W[b4])(;W[c3]))`
	for game, err := range record.Games(strings.NewReader(file), record.Options{}) {
		if err != nil {
			fmt.Println("error:", err)
			continue
		}
		fmt.Println(game.MoveList())
		for _, warning := range game.Warnings() {
			fmt.Println("warning:", warning)
		}
	}
	// Output:
	// a4 swap-pieces k10
	// error: move 3: cell a1 is occupied
	// c3 b4
	// warning: a variation from move 2 is left out: move 2: cell c3 is occupied
}

// A game's main line, with its comments and variations, and its result.
func ExampleGame_MainLine() {
	const file = "(;GM[11]SZ[5]RE[B+Resign];B[c3]C[The centre.](;W[c2];B[b2];W[resign])(;W[b4]C[Longer.]))"
	game, err := record.Read(strings.NewReader(file), record.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range game.MainLine() {
		if node.HasMove() {
			fmt.Printf("%s %s %q\n", node.Colour, game.Shape.Name(node.Move), node.Comment())
		}
		for i, child := range node.Children {
			if i > 0 { // the first is the main line
				fmt.Printf("  or %s %q\n", game.Shape.Name(child.Move), child.Comment())
			}
		}
	}
	fmt.Println(game.Result(), game.Winner())
	// Output:
	// black c3 "The centre."
	//   or b4 "Longer."
	// white c2 ""
	// black b2 ""
	// white resign ""
	// B+Resign black
}

// A game that a program has played is saved as SGF.
func ExampleFromPosition() {
	shape, _ := board.ParseShape("hex", "5")
	centre, _ := shape.ParseMove("c3")
	game, err := record.FromPosition(board.New(shape).After(centre))
	if err != nil {
		log.Fatal(err)
	}
	game.SetPlayers("my bot", "")
	_, sgf, _ := strings.Cut(game.SGF(), "SZ") // what comes before names hexane's version
	fmt.Print("SZ", sgf)
	// Output: SZ[5]PB[my bot];B[c3])
}
