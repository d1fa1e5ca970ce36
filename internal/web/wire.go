package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"time"

	"hexane/board"
	"hexane/internal/support/plaintext"
)

// mostBytes bounds a request's body, unless it is a record.
const mostBytes = 256 << 10

// refusal is an error with a status of its own. Any other error is a fault in
// the request.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func busy(why string) error { return refuse(http.StatusServiceUnavailable, "busy: %s", why) }

type errorReply struct {
	Error string `json:"error"`
}

func replyError(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if r, ok := errors.AsType[refusal](err); ok {
		status = r.status
	}
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = writeLine(w, errorReply{err.Error()}) // it fails only if the client has left
}

func reply(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	_ = writeLine(w, value) // likewise
	return nil
}

// writeLine writes one line of JSON. The time to accept it starts now, however
// long the search before it took.
func writeLine(w http.ResponseWriter, value any) error {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience)) // the write reports a dead connection
	return json.NewEncoder(w).Encode(value)
}

// stream sends what work reports, a line each, and then its result. It stops
// the work if the client does not take them.
func stream(w http.ResponseWriter, r *http.Request, work func(ctx context.Context, send func(any)) (any, error)) error {
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	started := false
	send := func(line any) {
		if !started {
			started = true
			w.Header().Set("Content-Type", "application/x-ndjson")
		}
		if errors.Join(writeLine(w, line), http.NewResponseController(w).Flush()) != nil {
			stop()
		}
	}
	result, err := work(ctx, send)
	switch {
	case err == nil:
		send(result)
	case started: // too late for a status
		send(errorReply{err.Error()})
	default:
		return err
	}
	return nil
}

// readBody reads to the end, after which net/http notices a client that leaves.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the request is larger than the limit of %d KiB", limit>>10)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, tooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("the request broke off: %w", err)
	}
	return body, nil
}

func readJSON(w http.ResponseWriter, r *http.Request, request any) error {
	return readLongJSON(w, r, request, mostBytes)
}

func readLongJSON(w http.ResponseWriter, r *http.Request, request any, limit int64) error {
	body, err := readBody(w, r, limit)
	if err != nil {
		return err
	}
	text, err := plaintext.Decode(body)
	if err != nil {
		return fmt.Errorf("bad JSON: %w", err)
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return errors.New(`bad JSON: want an object, such as {"moves": ["f6"]}`)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil {
		return fmt.Errorf("bad JSON: %s", explain(err))
	}
	if _, err := decoder.Token(); err != io.EOF {
		return errors.New("bad JSON: there is more after the object")
	}
	return nil
}

// explain words a decoding error without Go's type names.
func explain(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return plaintext.Short(strings.TrimPrefix(err.Error(), "json: "), 100)
	}
	wanted := map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number",
		reflect.Float64: "a number", reflect.Slice: "a list", reflect.Struct: "an object",
	}
	field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
	return fmt.Sprintf("%q has %s where %s belongs", field, plaintext.Short(mismatch.Value, 30), wanted[mismatch.Type.Kind()])
}

// size is a board's size, given as a string or a number.
type size string

func (s *size) UnmarshalJSON(text []byte) error {
	if bytes.IndexAny(text, "-0123456789") == 0 {
		*s = size(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(s))
}

// colour is a colour in a reply, where None is null.
type colour board.Colour

func (c colour) MarshalJSON() ([]byte, error) {
	return json.Marshal(orNull(board.Colour(c) != board.None, board.Colour(c).String()))
}

func orNull(present bool, text string) *string {
	if !present {
		return nil
	}
	return &text
}
