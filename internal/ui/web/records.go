package web

import (
	"fmt"
	"io"
	"net/http"

	"hexane/board"
	"hexane/internal/record"
	"hexane/internal/support/plaintext"
)

func init() {
	route("POST /api/import", (*server).importRecord)
	route("POST /api/sgf", (*server).sgf)
}

const (
	// mostSteps bounds a game with all its variations, which must fit in an address.
	mostSteps = 10_000
	// mostName bounds a player's name, in characters.
	mostName = 80
)

var errTooManySteps = fmt.Errorf("the game and its variations are longer than the limit of %d moves", mostSteps)

// line is some steps, then the ways to go on from there, the main one first.
type line struct {
	Moves      []string `json:"moves"`
	Variations []line   `json:"variations,omitempty"`
}

// gameRecord is what import returns and sgf takes.
type gameRecord struct {
	boardRequest
	Players struct {
		Black string `json:"black"`
		White string `json:"white"`
	} `json:"players"`
	// At is how many steps of the main line lead to the position meant.
	At          int  `json:"at"`
	SizeAssumed bool `json:"size_assumed"`
	line
}

func (s *server) importRecord(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody(w, r)
	if err != nil {
		return err
	}
	out, err := s.read(body, boardIn(r))
	if err != nil {
		return err
	}
	return reply(w, out)
}

func (s *server) read(body []byte, listBoard boardRequest) (gameRecord, error) {
	s.records <- struct{}{}
	defer func() { <-s.records }()
	rec, err := record.Parse(body, record.Options{Game: listBoard.Game, Size: string(listBoard.Size)})
	if err != nil {
		return gameRecord{}, err
	}
	out := gameRecord{boardRequest: boardRequest{rec.Shape.Game(), size(rec.Shape.Size())}, SizeAssumed: rec.SizeAssumed}
	out.Players.Black = plaintext.Short(rec.Root.Get("PB"), mostName)
	out.Players.White = plaintext.Short(rec.Root.Get("PW"), mostName)

	start, played := board.New(rec.Shape), rec.MainLine()
	for _, node := range played {
		out.At += len(spell(start, node))
	}
	last := played[len(played)-1]
	for _, node := range rec.Ahead {
		last.Children, last = []*record.Node{node}, node
	}
	room := mostSteps
	out.line, err = lineFrom(replay{pos: start}, rec.Root, &room)
	return out, err
}

// lineFrom spells a node and all that follows it. Playing the steps holds them
// to the same limits as the requests that will carry them.
func lineFrom(so replay, node *record.Node, room *int) (line, error) {
	out := line{Moves: []string{}}
	for {
		for _, step := range spell(so.pos, node) {
			if _, err := so.take(step, room); err != nil {
				return out, err
			}
			out.Moves = append(out.Moves, step)
		}
		if len(node.Children) != 1 {
			break
		}
		node = node.Children[0]
	}
	for _, child := range node.Children {
		variation, err := lineFrom(so, child, room)
		if err != nil {
			return out, err
		}
		out.Variations = append(out.Variations, variation)
	}
	return out, nil
}

// take is step within a tree that has only so much room left.
func (r *replay) take(step string, room *int) (*record.Node, error) {
	before := r.length
	node, err := r.step(step)
	if *room -= r.length - before; *room < 0 {
		return nil, errTooManySteps
	}
	return node, err
}

func (s *server) sgf(w http.ResponseWriter, r *http.Request) error {
	var request gameRecord
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	shape, err := request.shape()
	if err != nil {
		return err
	}
	rec, room := record.New(shape), mostSteps
	for _, player := range [][2]string{{"PB", request.Players.Black}, {"PW", request.Players.White}} {
		if player[1] != "" {
			rec.Root.Set(player[0], plaintext.Short(player[1], mostName))
		}
	}
	if err := request.growFrom(replay{pos: board.New(shape)}, rec.Root, &room); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-go-sgf; charset=utf-8")
	_, _ = io.WriteString(w, rec.SGF()) // it fails only if the client has left
	return nil
}

// growFrom is the reverse of lineFrom.
func (l line) growFrom(so replay, parent *record.Node, room *int) error {
	for _, step := range l.Moves {
		node, err := so.take(step, room)
		if err != nil {
			return err
		}
		parent.Children, parent = append(parent.Children, node), node
	}
	for _, variation := range l.Variations {
		if err := variation.growFrom(so, parent, room); err != nil {
			return err
		}
	}
	return nil
}
