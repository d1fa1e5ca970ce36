//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"hexane/board"
)

var serveLoad = flag.Duration("serve-load", time.Second, "how long TestServeUnderLoad runs")

// startServe runs the real server, and returns its URL and a function that
// interrupts it and returns its peak memory.
func startServe(t testing.TB, args ...string) (url string, stop func() int64) {
	cmd := exec.CommandContext(t.Context(), "hexane", append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)
	cmd.Stderr, cmd.Env = os.Stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		url, err = bufio.NewReader(stdout).ReadString('\n')
	}
	if err != nil || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("serve printed %q: %v", url, err)
	}
	return strings.TrimSpace(url), func() int64 {
		_ = cmd.Process.Signal(os.Interrupt) // Wait reports a server that has died
		if err := cmd.Wait(); err != nil {
			t.Fatalf("serve ended with %v", err)
		}
		return cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	}
}

// askServe returns the status and the last line of the reply to a search.
func askServe(client *http.Client, url string, request map[string]any) (status int, last struct{ Move, Error string }, err error) {
	body, _ := json.Marshal(request)
	response, err := client.Post(url, "application/json", strings.NewReader(string(body)))
	if err != nil {
		return 0, last, err
	}
	defer response.Body.Close()
	for decoder := json.NewDecoder(response.Body); err == nil; {
		err = decoder.Decode(&last)
	}
	if err == io.EOF {
		err = nil
	}
	return response.StatusCode, last, err
}

// unfinishedGame returns random moves on a random game's board: a few, or all but the last.
func unfinishedGame(random *rand.Rand) (board.Position, []string) {
	shape, _ := board.ParseShape(board.Games()[random.IntN(len(board.Games()))], "")
	pos, moves := board.New(shape), []string{}
	for most := []int{6, shape.Cells()}[random.IntN(2)]; len(moves) < most; {
		legal, next := pos.Legal(), pos
		m := legal[random.IntN(len(legal))]
		if _ = next.Play(pos.ToPlay(), m); next.Winner() != board.None {
			break
		}
		pos, moves = next, append(moves, shape.Name(m))
	}
	return pos, moves
}

// checkServedMove wants a legal move, and one that wins at once if there is one.
func checkServedMove(pos board.Position, name string) error {
	wins := func(m board.Move) bool {
		after := pos
		return after.Play(pos.ToPlay(), m) == nil && after.Winner() == pos.ToPlay()
	}
	m, err := pos.Shape().ParseMove(name)
	if err != nil || !slices.Contains(pos.Legal(), m) || !wins(m) && slices.ContainsFunc(pos.Legal(), wins) {
		return fmt.Errorf("%s played %q in\n%v", pos.ToPlay(), name, pos)
	}
	return nil
}

func TestServeUnderLoad(t *testing.T) {
	const clients, memory, overhead = 50, 64 << 20, 64 << 20
	url, stop := startServe(t, "--memory", fmt.Sprint(memory), "--threads", "1")
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}, Timeout: time.Minute}
	var answered, busy atomic.Int64
	var running sync.WaitGroup
	deadline := time.Now().Add(*serveLoad)
	for seed := range uint64(clients) {
		running.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for more := true; more && !t.Failed(); more = time.Now().Before(deadline) {
				pos, moves := unfinishedGame(random)
				status, reply, err := askServe(client, url+[]string{"api/move", "api/analyze"}[random.IntN(2)], map[string]any{
					"game": pos.Shape().Game(), "moves": moves, "seconds": min(2, serveLoad.Seconds()/4),
					"level": []string{"medium", "hard", "max"}[random.IntN(3)],
				})
				switch {
				case err != nil:
				case status == http.StatusOK:
					answered.Add(1)
					err = checkServedMove(pos, reply.Move)
				case status == http.StatusServiceUnavailable && strings.HasPrefix(reply.Error, "busy"):
					busy.Add(1)
				default:
					err = fmt.Errorf("status %d: %s", status, reply.Error)
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	client.CloseIdleConnections()
	peak := stop()
	t.Logf("%d right answers, %d busy, peak memory %d MiB", answered.Load(), busy.Load(), peak>>20)
	if answered.Load() == 0 {
		t.Error("nobody got an answer")
	}
	build, _ := debug.ReadBuildInfo()
	racing := slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) // which multiplies memory
	if peak > memory+overhead && !racing {
		t.Errorf("peak memory is %d MiB, want at most %d", peak>>20, (memory+overhead)>>20)
	}
}

// BenchmarkServeReply times the replies of a game on 11x11, as a browser sees them.
func BenchmarkServeReply(b *testing.B) {
	url, stop := startServe(b)
	defer stop()
	for _, level := range []string{"easy", "medium", "hard"} {
		b.Run(level, func(b *testing.B) {
			var moves []string
			var slowest time.Duration
			for b.Loop() {
				began := time.Now()
				status, reply, err := askServe(http.DefaultClient, url+"api/move", map[string]any{"moves": moves, "level": level})
				slowest = max(slowest, time.Since(began))
				if moves = append(moves, reply.Move); status == http.StatusConflict {
					moves = nil
				} else if status != http.StatusOK {
					b.Fatal(status, reply.Error, err)
				}
			}
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
		})
	}
}
