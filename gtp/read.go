package gtp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

const (
	// longestLine is ten times what set_position needs on the largest board.
	longestLine = 64 << 10
	// mostQueued is how far the reader runs ahead in search of an interrupt.
	mostQueued = 256
)

// request is one command line.
type request struct {
	id, name string
	args     []string
	// err is why the line cannot be obeyed, whatever its name.
	err error
	// interrupts means that the line cuts short the commands before it.
	interrupts bool
	// blank means that the line has not even a comment.
	blank bool
	// commented means that the line ends in a comment.
	commented bool

	// ctx is done once the client interrupts the command, or the session ends.
	ctx context.Context
	// followed is closed when another command or a blank line arrives, or the
	// input ends.
	followed <-chan struct{}
	// overtaken is set once a later kata-analyze has arrived.
	overtaken *atomic.Bool
}

func (r request) isCommand() bool { return r.name != "" || r.err != nil }

// readRequests queues commands until the input ends. An interrupt reaches every
// command before it, started or not, so its effect does not depend on timing.
func readRequests(ctx context.Context, in io.Reader, requests chan<- request) error {
	reader := bufio.NewReaderSize(in, longestLine)
	current, interrupt := context.WithCancel(ctx)
	followed, overtaken := make(chan struct{}), new(atomic.Bool)
	defer func() { close(followed) }()
	for ctx.Err() == nil {
		req, err := readRequest(reader)
		if req.interrupts {
			interrupt()
			current, interrupt = context.WithCancel(ctx)
		}
		if req.name == "kata-analyze" {
			overtaken.Store(true)
			overtaken = new(atomic.Bool)
		}
		if req.isCommand() || req.blank {
			close(followed)
			followed = make(chan struct{})
		}
		if req.isCommand() {
			req.ctx, req.followed, req.overtaken = current, followed, overtaken
			select {
			case requests <- req:
			case <-ctx.Done():
			}
		}
		if err != nil {
			// Queued commands still run, so they are left to end with ctx.
			context.AfterFunc(ctx, interrupt)
			if err == io.EOF {
				return nil
			}
			return fmt.Errorf("read a command: %w", err)
		}
	}
	interrupt()
	return context.Cause(ctx)
}

// readRequest reads one line in bounded memory, however long it is.
func readRequest(reader *bufio.Reader) (request, error) {
	line, err := reader.ReadSlice('\n')
	req := parseLine(line)
	if err == bufio.ErrBufferFull && !req.commented {
		req = request{id: req.id, err: fmt.Errorf("line too long: the limit is %d bytes", longestLine)}
	}
	for err == bufio.ErrBufferFull {
		_, err = reader.ReadSlice('\n')
	}
	if err != nil && err != io.EOF {
		return request{}, err // half a command could be another command
	}
	return req, err
}

// parseLine reads "[id] name args... [# comment]".
func parseLine(line []byte) request {
	text, comment, commented := cutComment(withoutControls(line))
	words := splitWords(text)
	req := request{commented: commented}
	if len(words) > 0 && isID(words[0]) {
		req.id, words = words[0], words[1:]
	}
	switch {
	case !utf8.ValidString(text):
		req.err = errors.New("unknown command: the line is not UTF-8 text")
	case len(words) > 0:
		req.name, req.args = strings.ToLower(words[0]), words[1:]
		req.interrupts = (req.name == "stop" || req.name == "gogui-interrupt") && len(req.args) == 0
	case req.id != "":
		req.err = errors.New("no command after the id")
	case !commented:
		req.blank = true
	default:
		req.interrupts = strings.EqualFold(strings.TrimSpace(comment), "interrupt")
	}
	return req
}

// upToFileName matches a command that takes a file, to the end of the file's name.
var upToFileName = regexp.MustCompile(`^[\s\pZ]*(\d+[\s\pZ]+)?(?i:loadsgf|printsgf)[\s\pZ]+("[^"]*"|[^#\s\pZ])("[^"]*"|[^\s\pZ])*`)

// cutComment cuts a line at its first "#", unless that is inside a file's name:
// the name before it would be another file's.
func cutComment(line string) (text, comment string, found bool) {
	head := upToFileName.FindString(line)
	text, comment, found = strings.Cut(line[len(head):], "#")
	return head + text, comment, found
}

func isID(word string) bool {
	const mostDigits = 20
	return len(word) <= mostDigits && strings.Trim(word, "0123456789") == ""
}

// withoutControls also drops a byte-order mark. With its zero bytes gone, a
// script saved as UTF-16 then reads like any other.
func withoutControls(line []byte) string {
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		line = bytes.TrimPrefix(line, []byte(mark))
	}
	kept := make([]byte, 0, len(line))
	for _, b := range line {
		if b == '\t' || b >= ' ' && b != 0x7f {
			kept = append(kept, b)
		}
	}
	return string(kept)
}

// splitWords splits at spaces outside double quotes, which is how GUIs send a
// file name with a space in it.
func splitWords(text string) []string {
	quoted := false
	var words []string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && unicode.IsSpace(r)
	}) {
		if len(word) > 2 && word[0] == '"' && word[len(word)-1] == '"' {
			word = word[1 : len(word)-1]
		}
		words = append(words, word)
	}
	return words
}
