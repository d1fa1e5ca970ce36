package solve_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"hexane/board"
	"hexane/solve"
)

func Example() {
	shape, err := board.ParseShape("hex", "6")
	if err != nil {
		log.Fatal(err)
	}
	pos := board.New(shape)
	if err := pos.Play(board.Black, shape.Cell(board.Point{X: 0, Y: 0})); err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	result, err := solve.New(solve.Options{}).Solve(ctx, pos, solve.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("after a1,", result.Winner, "wins")
	// Output: after a1, white wins
}

func ExampleSolver_Solve_everyMove() {
	shape, err := board.ParseShape("hex", "4")
	if err != nil {
		log.Fatal(err)
	}
	result, err := solve.New(solve.Options{}).Solve(context.Background(), board.New(shape), solve.Limits{All: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, move := range result.Winning {
		fmt.Println(shape.Name(move))
	}
	// Output:
	// d1
	// c2
	// b3
	// a4
}
