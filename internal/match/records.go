package match

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"hexane/board"
	"hexane/internal/support/plaintext"
	"hexane/record"
)

// ReadOpenings returns the games in a file, in any format that package record
// reads, as move lists. warn hears what the reader had doubts about.
func ReadOpenings(path string, shape *board.Shape, warn func(string)) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var openings []string
	for game, err := range record.Games(file, record.Options{Game: shape.Game(), Size: shape.Size(), Openings: true}) {
		var moves []string
		if err == nil {
			moves, err = openingOf(game, shape)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: opening %d: %w", path, len(openings)+1, err)
		}
		for _, warning := range game.Warnings() {
			warn(fmt.Sprintf("%s: opening %d: warning: %s", plaintext.Line(path), len(openings)+1, warning))
		}
		openings = append(openings, strings.Join(moves, " "))
	}
	return openings, nil
}

func openingOf(game *record.Game, shape *board.Shape) ([]string, error) {
	if game.Shape != shape {
		return nil, fmt.Errorf("it is for %v, and the match is on %v", game.Shape, shape)
	}
	steps, end, err := game.Replay()
	if err != nil {
		return nil, err
	}
	pos, moves := board.New(shape), []string{}
	for i, step := range steps {
		moves = append(moves, pos.Shape().Name(step.Node.Move))
		if err := playInTurn(&pos, step.Node.Move); err != nil {
			return nil, fmt.Errorf("move %d: %w", i+1, err)
		}
	}
	if pos.Hash() != end.Hash() {
		return nil, errors.New("an opening must be moves in turn, Black first, with no set-up stones")
	}
	return moves, checkOpening(shape, moves)
}

// sgf returns the game's record. PB, PW and RE go by the colours at the end.
func (g *Game) sgf(shape *board.Shape) (string, error) {
	after, err := replay(shape, g.Moves)
	if err != nil {
		return "", err
	}
	r, end := record.New(shape), board.New(shape)
	node := r.Root
	for _, end = range after {
		node = node.Add(end.Last())
	}
	result := strings.ToUpper(g.Colour[:1]) + "+"
	switch g.Ending {
	case Connection:
	case Resignation:
		result += "Resign"
	case OnTime:
		result += "Time"
	default:
		result += "Forfeit"
	}
	if g.Ending != Connection {
		node = node.Add(end.ToPlay(), board.Resign)
	}
	if node.Forfeit = g.Ending.isFault(); node.Forfeit {
		node.Set("C", g.faultLine())
	}
	r.Root.Set("GN", "game "+strconv.Itoa(g.Number))
	r.Root.Set("PB", g.Seats[seatOf(end, board.Black)].Name)
	r.Root.Set("PW", g.Seats[seatOf(end, board.White)].Name)
	r.Root.Set("RE", result)
	return r.SGF(), nil
}
