package board_test

import (
	"fmt"
	"log"

	"hexane/board"
)

func Example() {
	shape, err := board.ParseShape("hex", "3")
	if err != nil {
		log.Fatal(err)
	}
	pos := board.New(shape)
	for _, name := range []string{"b2", "b1", "c1", "b3", "a3"} {
		move, err := shape.ParseMove(name)
		if err == nil {
			err = pos.Play(pos.ToPlay(), move)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println("winner:", pos.Winner())
	fmt.Println(pos)
	// Output:
	// winner: black
	//   a b c
	// 1  . O X  1
	//  2  . X .  2
	//   3  X O .  3
	//       a b c
}

// A position is a value, so a copy is a branch.
func ExamplePosition() {
	shape, _ := board.ParseShape("hex", "11")
	b1, _ := shape.ParseMove("b1")
	pos := board.New(shape)
	_ = pos.Play(board.Black, b1)

	swapped := pos
	_ = swapped.Play(board.White, board.SwapPieces)
	fmt.Println(shape.Name(pos.Stones(board.Black)[0]), pos.ToPlay())
	fmt.Println(shape.Name(swapped.Stones(board.White)[0]), swapped.ToPlay())
	// Output:
	// b1 white
	// a2 black
}

func ExampleParseShape() {
	for _, game := range board.Games() {
		shape, _ := board.ParseShape(game, "")
		fmt.Printf("%s: %d cells\n", shape, shape.Cells())
	}
	// Output:
	// hex 11: 121 cells
	// rectangle 13x15: 188 cells
	// atoll 11: 104 cells
	// unlur 6: 91 cells
}
