package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"hexane/board"
	"hexane/internal/analysis/collection"
	"hexane/internal/analysis/player"
	"hexane/internal/report"
	"hexane/record"
	"hexane/search"
)

const (
	// mostCollectionBytes and mostCollectionGames bound a file to explore.
	mostCollectionBytes, mostCollectionGames = 16 << 20, 50_000
	// mostCollections stay in memory, since reading one for each position would take seconds.
	mostCollections = 2
	// mostPlayers bounds the list of a file's names.
	mostPlayers = 2000
)

// collections has the files last used, the latest first. Only somebody who has a file knows its id.
type collections struct {
	mutex sync.Mutex
	held  []heldCollection
}

type heldCollection struct {
	id    string
	games []*collection.Game
}

func (c *collections) hold(h heldCollection) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	others := slices.DeleteFunc(c.held, func(other heldCollection) bool { return other.id == h.id })
	c.held = append([]heldCollection{h}, others[:min(len(others), mostCollections-1)]...)
}

// collectionRequest names a file, and perhaps a player in it.
type collectionRequest struct {
	Collection string `json:"collection"`
	Player     string `json:"player"`
}

func (c *collections) games(request collectionRequest) ([]*collection.Game, error) {
	c.mutex.Lock()
	held := slices.Clone(c.held)
	c.mutex.Unlock()
	i := slices.IndexFunc(held, func(h heldCollection) bool { return h.id == request.Collection })
	if i < 0 {
		return nil, refuse(http.StatusGone, "the collection is not in memory: send its file again")
	}
	if c.hold(held[i]); request.Player == "" {
		return held[i].games, nil
	}
	return collection.Of(held[i].games, request.Player)
}

func (s *server) readCollection(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody(w, r, mostCollectionBytes)
	if err != nil {
		return err
	}
	all := collection.Collection{Limit: mostCollectionGames}
	if err := all.Add(r.Context(), "", record.Games(bytes.NewReader(body), record.Options{})); err != nil {
		return err
	}
	if len(all.Games) == 0 {
		return fmt.Errorf("no game can be read: %s", all.Faults[0])
	}
	id := fmt.Sprintf("%x", sha256.Sum256(body))
	s.collections.hold(heldCollection{id, all.Games})
	var boards []boardRequest
	for _, shape := range collection.Boards(all.Games) {
		boards = append(boards, boardRequest{shape.Game(), size(shape.Size())})
	}
	players := append([]collection.Player{}, collection.Players(all.Games)...)
	return reply(w, map[string]any{
		"collection": id, "games": len(all.Games), "left_out": all.Faulty, "faults": append([]string{}, all.Faults...),
		"warnings": append([]string{}, all.Warnings...), "size_assumed": all.SizeAssumed, "boards": boards, "players": players[:min(len(players), mostPlayers)],
	})
}

// explore returns what "hexane explore --json" prints, with the engine's values if there is a budget.
func (s *server) explore(w http.ResponseWriter, r *http.Request) error {
	var request struct {
		positionRequest
		collectionRequest
		effort
		Corner string `json:"corner"`
		Reach  int    `json:"reach"`
	}
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	pos, _, err := request.replay()
	if err != nil {
		return err
	}
	question := collection.Question{Position: pos, Player: request.Player}
	if request.Corner != "" {
		if question.Corner, err = collection.FindCorner(pos, request.Corner, request.Reach); err != nil {
			return err
		}
	}
	games, err := s.collections.games(request.collectionRequest)
	if err != nil {
		return err
	}
	answer := collection.Explore(games, question)
	if request.effort != (effort{}) {
		if err := s.value(r.Context(), &answer, request.effort); err != nil {
			return err
		}
	}
	return reply(w, report.Explore{Subject: report.Subject{Record: record.New(pos.Shape())}, Answer: answer}.JSON())
}

func (s *server) value(ctx context.Context, answer *collection.Answer, budget effort) (err error) {
	var limits search.Limits
	if limits.MoveTime, limits.Playouts, err = s.limits(budget, s.MaxTime); err != nil {
		return err
	}
	loan, err := s.searchers.borrow(ctx, search.Max)
	if err != nil {
		return err
	}
	defer s.searchers.giveBack(loan)
	return answer.Value(ctx, loan.searcher, limits)
}

// gameIn reads a request for a game, by its number in the file or else by its place among a player's.
func (s *server) gameIn(w http.ResponseWriter, r *http.Request) (g *collection.Game, name string, err error) {
	var request struct {
		collectionRequest
		Number int `json:"number"`
	}
	if err := readJSON(w, r, &request); err != nil {
		return nil, "", err
	}
	games, err := s.collections.games(request.collectionRequest)
	if err != nil {
		return nil, "", err
	}
	i := request.Number - 1
	if request.Player == "" {
		i = slices.IndexFunc(games, func(g *collection.Game) bool { return g.Number == request.Number })
	}
	if i < 0 || i >= len(games) {
		return nil, "", fmt.Errorf(`"number" is %d: there is no such game`, request.Number)
	}
	return games[i], request.Player, nil
}

func (s *server) collectedGame(w http.ResponseWriter, r *http.Request) error {
	g, _, err := s.gameIn(w, r)
	if err != nil {
		return err
	}
	out, err := describeRecord(g.Record())
	if err != nil {
		return err
	}
	return reply(w, out)
}

type ownPuzzle struct {
	ID     string   `json:"id"`
	Size   size     `json:"size"`
	Moves  []string `json:"moves"`
	Played string   `json:"played"`
	Answer string   `json:"answer"`
}

// ownPuzzles finds the wins that a player threw away in one game.
func (s *server) ownPuzzles(w http.ResponseWriter, r *http.Request) error {
	g, name, err := s.gameIn(w, r)
	if err != nil {
		return err
	}
	if name == "" {
		return fmt.Errorf(`"player" is missing`)
	}
	loan, err := s.searchers.borrow(r.Context(), search.Max) // to count among the searches
	if err != nil {
		return err
	}
	defer s.searchers.giveBack(loan)
	found, err := player.Puzzles(r.Context(), g, name)
	if err != nil {
		return errStopping
	}
	puzzles := []ownPuzzle{}
	for _, p := range found {
		shape := p.Before.Shape()
		puzzles = append(puzzles, ownPuzzle{
			fmt.Sprintf("own-%016x", p.Before.Hash()), size(shape.Size()), stepsTo(p.Before), shape.Name(p.Node.Move), shape.Name(p.Answer),
		})
	}
	return reply(w, map[string]any{"puzzles": puzzles})
}

// stepsTo lays out a position on its own board, which a swap may have turned, with the last move last.
func stepsTo(pos board.Position) (steps []string) {
	_, last := pos.Last()
	var final []string
	for _, colour := range []board.Colour{board.Black, board.White} {
		for _, cell := range pos.Stones(colour) {
			if step := colour.String()[:1] + ":" + pos.Shape().Name(cell); cell == last {
				final = append(final, step)
			} else {
				steps = append(steps, "a"+step)
			}
		}
	}
	return append(append(steps, final...), "pl:"+pos.ToPlay().String()[:1])
}
