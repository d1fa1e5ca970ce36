package web

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strconv"

	"hexane/board"
	"hexane/internal/support/plaintext"
	"hexane/record"
)

const (
	// mostFileBytes bounds a file of games, and mostRecordBytes one of them as
	// JSON, which is longer: whatever can be loaded can be saved.
	mostFileBytes, mostRecordBytes = 1 << 20, 8 << 20
	// mostGames bounds the list of a file's games.
	mostGames = 5000
	// mostName bounds a player's name, in characters.
	mostName = 80
)

// gameRecord is what import returns and sgf takes.
type gameRecord struct {
	boardRequest
	// At is how many steps of the main line lead to the position meant.
	At          int      `json:"at"`
	SizeAssumed bool     `json:"size_assumed"`
	Warnings    []string `json:"warnings,omitempty"`
	line
}

type players struct {
	Black string `json:"black"`
	White string `json:"white"`
}

func header(rec *record.Game, name string) string {
	return plaintext.Short(rec.Root.Get(name), mostName)
}

func playersOf(rec *record.Game) players { return players{header(rec, "PB"), header(rec, "PW")} }

func boardOf(rec *record.Game) boardRequest {
	return boardRequest{rec.Shape.Game(), size(rec.Shape.Size())}
}

// readGames reads a file of games from a request.
func readGames(w http.ResponseWriter, r *http.Request) (iter.Seq2[*record.Game, error], error) {
	body, err := readBody(w, r, mostFileBytes)
	listBoard := boardIn(r)
	return record.Games(bytes.NewReader(body), record.Options{Game: listBoard.Game, Size: string(listBoard.Size)}), err
}

type gameSummary struct {
	boardRequest
	Players players `json:"players"`
	Name    string  `json:"name"`
	Event   string  `json:"event"`
	Date    string  `json:"date"`
	Result  string  `json:"result"`
	Moves   int     `json:"moves"`
	Error   string  `json:"error,omitempty"`
}

func (s *server) games(w http.ResponseWriter, r *http.Request) error {
	games, err := readGames(w, r)
	if err != nil {
		return err
	}
	var list []gameSummary
	for rec, err := range games {
		if len(list) == mostGames {
			return fmt.Errorf("the file has more than the limit of %d games", mostGames)
		}
		if err != nil {
			list = append(list, gameSummary{Error: err.Error()})
			continue
		}
		summary := gameSummary{
			boardRequest: boardOf(rec), Players: playersOf(rec),
			Name: header(rec, "GN"), Event: header(rec, "EV"), Date: header(rec, "DT"), Result: header(rec, "RE"),
		}
		for _, n := range rec.MainLine() {
			if n.HasMove() {
				summary.Moves++
			}
		}
		list = append(list, summary)
	}
	return reply(w, map[string]any{"games": list})
}

func (s *server) importRecord(w http.ResponseWriter, r *http.Request) error {
	text := cmp.Or(r.URL.Query().Get("index"), "0")
	index, err := strconv.Atoi(text)
	if err != nil || index < 0 {
		return fmt.Errorf(`"index" is %+.24q: want a whole number from 0`, text)
	}
	games, err := readGames(w, r)
	if err != nil {
		return err
	}
	count := 0
	for rec, err := range games {
		if count++; count <= index {
			continue
		}
		if err != nil {
			return err
		}
		out, err := describeRecord(rec)
		if err != nil {
			return err
		}
		return reply(w, out)
	}
	return fmt.Errorf(`"index" is %d: want at most %d, the file's last game`, index, count-1)
}

func describeRecord(rec *record.Game) (out gameRecord, err error) {
	out = gameRecord{boardRequest: boardOf(rec), SizeAssumed: rec.SizeAssumed, Warnings: rec.Warnings()}
	start := board.New(rec.Shape)
	for _, n := range rec.MainLine() {
		if out.At += len(n.Steps(start)); n == rec.Cursor {
			break
		}
	}
	out.line, err = new(stepBudget(mostSteps+1)).writeLine(replay{pos: start}, rec.Root, 1) // the root may be empty
	return out, err
}

// record is the reverse of describeRecord.
func (g gameRecord) record() (*record.Game, error) {
	shape, err := g.shape()
	if err != nil {
		return nil, err
	}
	rec := record.New(shape)
	if err := new(stepBudget(mostSteps+1)).grow(replay{pos: board.New(shape)}, rec.Root, g.line); err != nil {
		return nil, err
	}
	if len(g.Nodes) > 0 { // the first node is the root
		if first := rec.Root.Children[0]; first.HasMove() {
			rec.Root.Properties, first.Properties = first.Properties, nil
		} else {
			rec.Root = first
		}
	}
	return rec, nil
}

func (s *server) sgf(w http.ResponseWriter, r *http.Request) error {
	var request gameRecord
	if err := readLongJSON(w, r, &request, mostRecordBytes); err != nil {
		return err
	}
	rec, err := request.record()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-go-sgf; charset=utf-8")
	_, _ = io.WriteString(w, rec.SGF()) // it fails only if the client has left
	return nil
}
