package search_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"hexane/board"
	"hexane/search"
)

func Example() {
	shape, err := board.ParseShape("hex", "3")
	if err != nil {
		log.Fatal(err)
	}
	s := search.New(search.Options{Threads: 2})
	result, err := s.Search(context.Background(), board.New(shape), search.Limits{MoveTime: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Proven, "wins")
	// Output: black wins
}
