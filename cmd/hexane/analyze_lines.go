package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hexane/internal/support/plaintext"
	"hexane/record"
)

// "analyze - --json" has two kinds of caller. A script pipes in a file, whose
// lines may belong together. A program keeps the pipe open and asks line by line.

// eachOnStdin is positionFlags.each for both.
func (c *analyzeCommand) eachOnStdin(cmd *cobra.Command, do func(inputGame) error) error {
	shape, err := c.positions.check(&c.engine.boardFlags)
	if err != nil {
		return err
	}
	in, open := awaitPause(cmd.Context(), cmd.InOrStdin())
	if !open {
		cmd.SetIn(in)
		return c.positions.each(cmd, []string{"-"}, &c.engine.boardFlags, do)
	}
	questions := bufio.NewScanner(in)
	questions.Buffer(nil, record.MaxBytes)
	questions.Split(new(questionSplitter).split)
	var failed error
	for number := 0; cmd.Context().Err() == nil && questions.Scan(); {
		if text := strings.TrimSpace(questions.Text()); text == "" || text[0] == '#' {
			continue
		}
		cmd.SetIn(bytes.NewReader(questions.Bytes()))
		for game, err := range c.positions.read(cmd, source{text: "-"}, &c.engine.boardFlags, shape) {
			number++
			game.name = fmt.Sprintf("stdin, game %d", number)
			if err == nil {
				err = do(game)
			}
			if err != nil {
				failed = errReported
				if err := refuseQuestion(cmd, game.name, err); err != nil {
					return err
				}
			}
		}
	}
	if err := questions.Err(); err != nil && cmd.Context().Err() == nil {
		return fmt.Errorf("stdin: %w", err)
	}
	return failed
}

// refuseQuestion answers on stdout too, where the program is waiting.
func refuseQuestion(cmd *cobra.Command, name string, cause error) error {
	reason := plaintext.Line(cause.Error())
	cmd.PrintErrf("hexane: %s: %s\n", name, reason)
	return json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"source": name, "error": reason})
}

// awaitPause reads ahead until the input ends, or pauses after a line of text
// and so is being kept open. The reader that it returns starts from the beginning.
func awaitPause(ctx context.Context, in io.Reader) (all io.Reader, open bool) {
	const (
		// A pause is counted in ticks, so that a stall of our own is not taken for one.
		tick, pauseTicks = 20 * time.Millisecond, 5
		// After a read of bulk bytes more is likely to be on its way, and so much
		// as mostAhead without a pause is a file.
		bulk, mostAhead = 4 << 10, 8 << 20
	)
	// The pipe lets Ctrl-C end a wait for input, which a read of stdin would sit out.
	rest, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, in)
		writer.CloseWithError(err)
	}()

	var ahead []byte
	var ticked <-chan time.Time // nil until there is a line
	chunks := readOnce(rest)
	for ticks := 0; ticks < pauseTicks; {
		select {
		case chunk := <-chunks:
			if ahead = append(ahead, chunk...); len(chunk) == 0 || len(ahead) > mostAhead || ahead[0] >= 0xfe {
				// That first byte means UTF-16, which cannot be cut at newline bytes.
				return io.MultiReader(bytes.NewReader(ahead), rest), false
			}
			if (ticked == nil || len(chunk) >= bulk) && bytes.Contains(chunk, []byte("\n")) {
				ticks, ticked = 0, time.After(tick)
			}
			chunks = readOnce(rest)
		case <-ticked:
			ticks, ticked = ticks+1, time.After(tick)
		}
	}
	return io.MultiReader(bytes.NewReader(ahead), &pendingRead{chunks: chunks}, rest), true
}

// readOnce delivers what one read brings. On an error that is nothing, and the
// pipe gives the error again to its next reader.
func readOnce(in *io.PipeReader) <-chan []byte {
	chunks := make(chan []byte, 1)
	go func() {
		defer close(chunks)
		chunk := make([]byte, 32<<10)
		n, _ := in.Read(chunk)
		chunks <- chunk[:n]
	}()
	return chunks
}

// pendingRead reads the result of a readOnce that is still waiting.
type pendingRead struct {
	chunks  <-chan []byte
	arrived bytes.Buffer
}

func (r *pendingRead) Read(p []byte) (int, error) {
	r.arrived.Write(<-r.chunks)
	return r.arrived.Read(p)
}

// questionSplitter cuts input into lines, but keeps an SGF game in one piece.
type questionSplitter struct {
	// seen is how much of the present question has been looked at.
	seen, depth      int
	inValue, escaped bool
}

func (q *questionSplitter) split(data []byte, atEOF bool) (int, []byte, error) {
	isSGF := bytes.HasPrefix(bytes.TrimLeft(data, " \t\ufeff"), []byte("("))
	for ; q.seen < len(data); q.seen++ {
		switch b := data[q.seen]; {
		case b == '\n' && q.depth <= 0:
			end := q.seen + 1
			*q = questionSplitter{}
			return end, data[:end], nil
		case !isSGF:
		case q.inValue:
			q.inValue, q.escaped = q.escaped || b != ']', !q.escaped && b == '\\'
		case b == '[':
			q.inValue = true
		case b == '(':
			q.depth++
		case b == ')':
			q.depth--
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, bufio.ErrFinalToken
	}
	return 0, nil, nil
}
