package match

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func startRunner(t *testing.T, settings *Settings, out string) (*exec.Cmd, *bufio.Scanner) {
	data, err := json.Marshal(settings)
	must(err)
	cmd := exec.CommandContext(t.Context(), os.Args[0], "runner", string(data), out)
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	return cmd, bufio.NewScanner(stdout)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for", what)
		}
	}
}

func TestKillAndResume(t *testing.T) {
	t.Parallel()
	// Each game takes at least 10 ms, so that 20 short lives cannot play them all.
	settings := newSettings(t, "hex", "5", 300, mockEngine("a", "slow=2ms"), mockEngine("b", "slow=2ms"))
	out, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	path, kept := filepath.Join(out, journalName), ""
	for kill := range 20 {
		cmd, counts := startRunner(t, settings, out)
		announced := 0
		for range kill % 4 { // so the kills fall in start-up, in resuming and in play
			counts.Scan()
			announced, _ = strconv.Atoi(counts.Text())
		}
		time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
		must(cmd.Process.Kill())
		for counts.Scan() {
			announced, _ = strconv.Atoi(counts.Text())
		}
		if err := cmd.Wait(); cmd.ProcessState.Exited() {
			t.Fatalf("the runner ended before kill %d: %v", kill, err)
		}
		data, _ := os.ReadFile(path) // it may not exist yet
		now := string(data[:strings.LastIndexByte(string(data), '\n')+1])
		if !strings.HasPrefix(now, kept) || announced > 0 && strings.Count(now, "\n")-1 < announced {
			t.Fatalf("kill %d lost a game", kill)
		}
		kept = now
	}
	tally := mustRun(t, settings, Options{Out: out, Concurrency: 8})
	final := readText(t, path)
	records, _ := filepath.Glob(filepath.Join(out, "*.sgf"))
	if !strings.HasPrefix(final, kept) || tally.played != 300 || len(records) != 300 {
		t.Errorf("%d games and %d records", tally.played, len(records))
	}
	for number := 1; number <= 300; number++ {
		if n := strings.Count(final, fmt.Sprintf(`{"number":%d,`, number)); n != 1 {
			t.Errorf("game %d is there %d times", number, n)
		}
	}
	if r := tally.Report(); r.Engines[0].Faults+r.Engines[1].Faults > 0 {
		t.Errorf("a kill was scored as a fault:\n%v", r)
	}
}

func TestNoChildIsLeftBehind(t *testing.T) {
	for _, exit := range []string{"finish", "crash", "interrupt", "kill"} {
		t.Run(exit, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "pids")
			writeText(t, path, "")
			habit := map[string]string{"finish": "linger", "crash": "crash=genmove", "interrupt": "hang=genmove", "kill": "hang=genmove"}[exit]
			settings := newSettings(t, "hex", "5", 1, mockEngine("a", "pids="+path, "log="+path+".log", habit), mockEngine("b", "pids="+path))
			thinking := func() bool {
				log, _ := os.ReadFile(path + ".log")
				return strings.Contains(string(log), "genmove")
			}
			switch exit {
			case "interrupt":
				ctx, interrupt := context.WithCancel(t.Context())
				played := make(chan int)
				go func() {
					tally, _ := Run(ctx, settings, Options{})
					played <- tally.played
				}()
				eventually(t, "genmove", thinking)
				if interrupt(); <-played != 0 {
					t.Error("the interrupted game was scored")
				}
			case "kill":
				cmd, _ := startRunner(t, settings, t.TempDir())
				eventually(t, "genmove", thinking)
				must(cmd.Process.Kill())
				_ = cmd.Wait()
			default:
				mustRun(t, settings, Options{})
			}
			pids := strings.Fields(readText(t, path))
			if len(pids) != 4 {
				t.Fatalf("want two engines with a child each, got %v", pids)
			}
			for _, pid := range pids {
				eventually(t, "the end of process "+pid, func() bool {
					stat, err := os.ReadFile("/proc/" + pid + "/stat")
					return err != nil || strings.Contains(string(stat), ") Z ")
				})
			}
		})
	}
}

func TestMemoryCap(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector's own memory is over the cap")
	}
	t.Parallel()
	settings := newSettings(t, "hex", "5", 1, mockEngine("greedy", "hoard"), mockEngine("modest"))
	settings.Engines[0].Memory, settings.Engines[1].Memory = 64<<20, 64<<20
	g := mustRun(t, settings, Options{}).games[0]
	if g.Ending != Crash || !strings.Contains(g.Detail, "over its memory cap of 64 MiB") ||
		g.Seats[g.Winner].Name != "modest" || g.Seats[g.Winner].Moves == 0 {
		t.Errorf("%+v", g)
	}
}

func TestUsage(t *testing.T) {
	if used, resident := cpuTime(os.Getpid()), residentBytes(os.Getpid()); used <= 0 || resident < 1<<20 {
		t.Errorf("this process has used %v and %d bytes", used, resident)
	}
}
