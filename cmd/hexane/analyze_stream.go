package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hexane/internal/report"
	"hexane/internal/support/plaintext"
	"hexane/record"
	"hexane/search"
)

// request is one line of "analyze - --stream". The flags give what it leaves out.
type request struct {
	ID         json.RawMessage `json:"id"`
	Moves      words           `json:"moves"`
	Game       string          `json:"game"`
	Size       any             `json:"size"`
	Playouts   *int            `json:"playouts"`
	Seconds    *float64        `json:"seconds"`
	Candidates words           `json:"candidates"`
}

// words is a JSON string, or a list of strings.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	if json.Unmarshal(data, (*[]string)(w)) != nil {
		return errors.New("moves and candidates each want a string or a list of strings")
	}
	return nil
}

// stream answers each line of stdin with one line of JSON, before it reads the next.
func (c *analyzeCommand) stream(cmd *cobra.Command) error {
	if _, err := c.positions.check(&c.engine.boardFlags); err != nil {
		return err
	}
	ctx := cmd.Context()
	lines := bufio.NewScanner(interruptible(ctx, cmd.InOrStdin()))
	lines.Buffer(nil, record.MaxBytes)
	var failed error
	for number := 1; lines.Scan() && ctx.Err() == nil; number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		name := fmt.Sprintf("stdin, line %d", number)
		var shown report.Position
		r, err := parseRequest(line)
		if err == nil {
			shown, err = c.answer(cmd, name, r)
		}
		var answer any
		if err == nil {
			answer = shown.JSON()
		} else {
			reason := plaintext.Line(err.Error())
			cmd.PrintErrf("hexane: %s: %s\n", name, reason)
			answer, failed = map[string]string{"source": name, "error": reason}, errReported
		}
		if err := writeAnswer(cmd.OutOrStdout(), r.ID, answer); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("stdin (a line may have %d bytes): %w", record.MaxBytes, err)
	}
	return failed
}

// interruptible lets Ctrl-C end a wait for input, which a read of stdin would sit out.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, in)
		writer.CloseWithError(err)
	}()
	return reader
}

// parseRequest returns the id even with an error, if the line is JSON at all.
func parseRequest(line []byte) (r request, err error) {
	if line[0] != '{' {
		return request{Moves: words{string(line)}}, nil
	}
	var named struct{ ID json.RawMessage }
	if err := json.Unmarshal(line, &named); err != nil {
		return r, fmt.Errorf("the line is not one JSON object: %w", err)
	}
	r.ID = named.ID
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&r)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return r, err
}

func writeAnswer(out io.Writer, id json.RawMessage, answer any) error {
	line, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	if id != nil {
		line = slices.Concat([]byte(`{"id":`), id, []byte(","), line[1:])
	}
	_, err = out.Write(append(line, '\n'))
	return err
}

func (c *analyzeCommand) answer(cmd *cobra.Command, name string, r request) (report.Position, error) {
	limits, err := r.limits(c.engine.limits())
	if err != nil {
		return report.Position{}, err
	}
	game, err := c.requestedGame(cmd, name, r)
	if err != nil {
		return report.Position{}, err
	}
	if r.Candidates == nil {
		r.Candidates = c.moves
	}
	return c.analyze(cmd, game, limits, r.Candidates, nil)
}

// limits puts the request's budget, if it has one, in place of the flags' whole budget.
func (r request) limits(limits search.Limits) (search.Limits, error) {
	const mostSeconds = 1_000_000
	if r.Playouts != nil || r.Seconds != nil {
		limits.Playouts, limits.MoveTime = 0, 0
	}
	if r.Playouts != nil {
		if limits.Playouts = *r.Playouts; limits.Playouts < 1 {
			return limits, fmt.Errorf("playouts %d: want 1 or more", limits.Playouts)
		}
	}
	if r.Seconds != nil {
		if *r.Seconds <= 0 || *r.Seconds > mostSeconds {
			return limits, fmt.Errorf("seconds %v: want more than 0, and at most %d", *r.Seconds, mostSeconds)
		}
		limits.MoveTime = max(time.Duration(*r.Seconds*float64(time.Second)), 1)
	}
	return limits, nil
}

func (c *analyzeCommand) requestedGame(cmd *cobra.Command, name string, r request) (game inputGame, err error) {
	boards := c.engine.boardFlags
	if r.Game != "" && !strings.EqualFold(r.Game, boards.game) {
		boards.game, boards.size = r.Game, "" // --size is for --game
	}
	if r.Size != nil {
		boards.size = fmt.Sprint(r.Size)
	}
	shape, err := c.positions.check(&boards)
	if err != nil {
		return game, err
	}
	// The newline keeps "-" from meaning stdin.
	for next, err := range c.positions.read(cmd, source{text: strings.Join(r.Moves, " ") + "\n"}, &boards, shape) {
		if next.batch {
			return game, errors.New("a request is one position, and this has several")
		}
		if err != nil {
			return game, err
		}
		game = next
	}
	if got := game.record.Shape; r.Game != "" && got.Game() != shape.Game() || r.Size != nil && got.Size() != shape.Size() {
		return game, fmt.Errorf("the record is for %s, but the request says %s", got, shape)
	}
	game.name = name
	return game, nil
}
