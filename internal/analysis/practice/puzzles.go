package practice

import (
	_ "embed"
	"encoding/json"
)

// Grades is the grade of the hardest puzzles. The easiest have grade 1.
const Grades = 5

// Puzzle is a Hex position in which exactly one move wins.
type Puzzle struct {
	// ID depends only on the position. Addresses and saved progress use it.
	ID    string `json:"id"`
	Grade int    `json:"grade"`
	Size  string `json:"size"`
	// Moves lead to the position from the empty board, with spaces between.
	Moves  string `json:"moves"`
	Answer string `json:"answer"`
}

// tools/puzzles writes this file.
//
//go:embed puzzles.json
var puzzleFile []byte

// Puzzles returns the built-in puzzles, easiest first.
func Puzzles() ([]Puzzle, error) {
	var puzzles []Puzzle
	err := json.Unmarshal(puzzleFile, &puzzles)
	return puzzles, err
}
