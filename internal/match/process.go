package match

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"hexane/internal/support/plaintext"
)

const (
	// mostReply is how much of a reply is kept; the rest is read and dropped.
	mostReply = 4096
	// quitTime is how long an engine gets to exit by itself.
	quitTime = time.Second
	// memoryPoll is how often a capped engine's resident memory is read.
	memoryPoll = 50 * time.Millisecond
)

// fault is an engine's failure, which loses it the game.
type fault struct {
	ending Ending
	detail string
}

func (f *fault) Error() string { return f.detail }

func faultf(ending Ending, format string, args ...any) error {
	return &fault{ending, plaintext.Line(fmt.Sprintf(format, args...))}
}

// refusal is a "?" reply.
type refusal struct{ command, reason string }

func (r *refusal) Error() string {
	return plaintext.Line(fmt.Sprintf("refused %q: %.200s", r.command, r.reason))
}

func isRefusal(err error) bool { return errors.As(err, new(*refusal)) }

// process is a running engine, and all that it starts.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	replies       *bufio.Reader
	stderr        lastWords
	// kill ends the engine and its children, and may be called again.
	kill       func()
	exited     chan struct{}
	overMemory atomic.Bool
	memory     int64
}

// startProcess runs a command until it is closed or the context is done.
func startProcess(ctx context.Context, command []string, memory int64) (*process, error) {
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, err
	}
	// The pipes are our own, since exec's would close with a last reply unread.
	theirStdin, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirStdin.Close()
	stdout, theirStdout, err := os.Pipe()
	if err != nil {
		stdin.Close()
		return nil, err
	}
	defer theirStdout.Close()

	p := &process{
		cmd: exec.Command(command[0], command[1:]...), stdin: stdin, stdout: stdout,
		replies: bufio.NewReaderSize(stdout, mostReply), exited: make(chan struct{}), memory: memory,
	}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirStdin, theirStdout, &p.stderr
	p.cmd.WaitDelay = quitTime / 4 // a child may hold stderr open
	kill, err := startConfined(p.cmd, memory)
	if err != nil {
		stdin.Close()
		stdout.Close()
		return nil, err
	}
	p.kill = sync.OnceFunc(kill)
	stop := context.AfterFunc(ctx, p.abort)
	go func() {
		_ = p.cmd.Wait() // death reads the outcome from ProcessState
		p.kill()
		stop()
		close(p.exited)
	}()
	if memory > 0 {
		go p.watchMemory()
	}
	return p, nil
}

// abort kills the engine and frees whoever is blocked on its pipes.
func (p *process) abort() {
	p.kill()
	p.stdin.Close()
	p.stdout.Close()
}

// close asks the engine to quit, and returns once it is gone.
func (p *process) close() {
	defer time.AfterFunc(quitTime, p.abort).Stop()
	_, _ = io.WriteString(p.stdin, "quit\n") // it may be dead already
	p.stdin.Close()
	<-p.exited
	p.abort()
}

// watchMemory kills the engine once it and its children hold more than its cap.
func (p *process) watchMemory() {
	ticker := time.NewTicker(memoryPoll)
	defer ticker.Stop()
	for {
		select {
		case <-p.exited:
			return
		case <-ticker.C:
			if residentBytes(p.cmd.Process.Pid) > p.memory {
				p.overMemory.Store(true)
				p.kill()
			}
		}
	}
}

// ask sends a command and returns the reply. The error is a *refusal, or a
// *fault after which the process is dead.
func (p *process) ask(command string, patience time.Duration) (string, error) {
	timer := time.AfterFunc(patience, p.abort)
	var reply []byte
	_, err := io.WriteString(p.stdin, command+"\n")
	if err == nil {
		reply, err = readReply(p.replies)
	}
	if !timer.Stop() {
		return "", faultf(Stall, "no reply to %q in %v", command, patience.Round(time.Millisecond))
	}
	if err != nil {
		return "", faultf(Crash, "died on %q: %s", command, p.death())
	}
	text := string(bytes.TrimSpace(reply[1:]))
	if reply[0] == '?' {
		return "", &refusal{command, text}
	}
	return text, nil
}

// readReply returns the lines from one that opens with "=" or "?" up to a
// blank one. It skips banners and live analysis before them.
func readReply(from *bufio.Reader) ([]byte, error) {
	var reply []byte
	for lineStart := true; ; {
		line, err := from.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		switch {
		case reply == nil && (!lineStart || line[0] != '=' && line[0] != '?'):
		case lineStart && err == nil && len(bytes.TrimSpace(line)) == 0:
			return reply, nil
		case len(reply) < mostReply:
			reply = append(reply, line...)
		}
		lineStart = err == nil
	}
}

// death says how an engine that has closed its pipes ended.
func (p *process) death() string {
	p.close()
	if p.overMemory.Load() {
		return "over its memory cap of " + humanize.IBytes(uint64(p.memory))
	}
	how := p.cmd.ProcessState.String()
	if words := strings.Join(strings.Fields(string(p.stderr.text)), " "); words != "" {
		how += "; stderr: " + words
	}
	return how
}

// lastWords keeps the end of an engine's stderr. After a Go panic it keeps
// the start of that instead, since the end is only stacks and registers.
type lastWords struct {
	text     []byte
	panicked bool
}

func (w *lastWords) Write(data []byte) (int, error) {
	const most = 300
	kept := data
	for _, mark := range []string{"panic: ", "fatal error: "} {
		if at := bytes.Index(data, []byte(mark)); at >= 0 && !w.panicked {
			w.text, w.panicked, kept = nil, true, data[at:]
		}
	}
	if w.panicked {
		w.text = append(w.text, kept[:min(len(kept), most-len(w.text))]...)
	} else {
		w.text = append(w.text, kept[max(len(kept)-most, 0):]...)
		w.text = w.text[max(len(w.text)-most, 0):]
	}
	return len(data), nil
}
