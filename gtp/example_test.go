package gtp_test

import (
	"context"
	"log"
	"os"
	"strings"

	"hexane/board"
	"hexane/gtp"
)

func ExampleServe() {
	shape, err := board.ParseShape("hex", "1")
	if err != nil {
		log.Fatal(err)
	}
	commands := strings.NewReader("1 genmove black\n2 final_score\n3 play white a1\n")
	if err := gtp.Serve(context.Background(), commands, os.Stdout, gtp.Options{Shape: shape, Playouts: 1000}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// =1 a1
	//
	// =2 B+
	//
	// ?3 illegal move: cell a1 is occupied
}
