package match

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hexane/board"
)

// TestMain lets the test binary stand in for an engine or for the runner.
func TestMain(m *testing.M) {
	switch append(os.Args, "")[1] {
	case "mock":
		runMock(os.Args[2:])
	case "katahex":
		runKataHex(os.Args[2], os.Args[3], os.Args[4])
	case "runner":
		runRunner(os.Args[2], os.Args[3])
	case "sleeper":
		time.Sleep(time.Hour)
	default:
		os.Setenv("GORACE", "atexit_sleep_ms=0")
		os.Exit(m.Run())
	}
}

// runRunner plays a match, and prints each count of games once it is saved.
func runRunner(settingsJSON, out string) {
	var settings Settings
	must(json.Unmarshal([]byte(settingsJSON), &settings))
	_, err := Run(context.Background(), &settings, Options{
		Out: out, Concurrency: 2, Progress: func(t *Tally) { fmt.Println(t.played) },
	})
	must(err)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// mock is an engine that plays at random, with the habits that its arguments
// ("name" or "name=value") give it.
type mock struct {
	habits map[string]string
	pos    board.Position
	random *rand.Rand
	hoard  []byte
}

func mockEngine(name string, habits ...string) Engine {
	return Engine{Name: name, Command: append([]string{os.Args[0], "mock"}, habits...)}
}

func (m *mock) has(habit string) bool {
	_, ok := m.habits[habit]
	return ok
}

func appendLine(path string, line any) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	must(err)
	_, err = fmt.Fprintln(file, line)
	must(errors.Join(err, file.Close()))
}

func runMock(args []string) {
	m := mock{habits: map[string]string{}}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		m.habits[name] = value
	}
	seed, _ := strconv.ParseUint(m.habits["seed"], 10, 64)
	m.random = rand.New(rand.NewPCG(cmp.Or(seed, rand.Uint64()), 0))
	if path, ok := m.habits["pids"]; ok {
		child := exec.Command(os.Args[0], "sleeper")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		must(child.Start())
		appendLine(path, fmt.Sprint(os.Getpid(), child.Process.Pid))
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan() && lines.Text() != "quit"; {
		if path, ok := m.habits["log"]; ok {
			appendLine(path, lines.Text())
		}
		if reply, err := m.answer(strings.Fields(lines.Text())); err != nil {
			m.say("? " + err.Error() + "\n\n")
		} else {
			m.say("= " + reply + "\n\n")
		}
	}
	if m.has("linger") {
		time.Sleep(time.Hour)
	}
}

func (m *mock) say(reply string) {
	if m.has("flood") {
		os.Stderr.Write(make([]byte, 256<<10))
	}
	if m.has("chatter") {
		reply = "gogui-gfx:\nTEXT " + strings.Repeat("=", 3*mostReply) + "\n\n" + strings.ToUpper(reply) + "\n"
	}
	if !m.has("split") {
		fmt.Print(reply)
		return
	}
	for _, b := range []byte(strings.ReplaceAll(reply, "\n", "\r\n")) {
		os.Stdout.Write([]byte{b})
		time.Sleep(100 * time.Microsecond)
	}
}

func (m *mock) answer(words []string) (string, error) {
	switch command := words[0]; {
	case slices.Contains(strings.Split(m.habits["refuse"], ","), command):
		return "", errors.New("unknown command\x1b[2J")
	case m.habits["crash"] == command:
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(3)
	case m.habits["hang"] == command:
		time.Sleep(time.Hour)
	case command == "known_command":
		return strconv.FormatBool(m.has(words[1])), nil
	case command == "boardsize":
		return "", m.newBoard("hex", strings.Join(words[1:], "x"))
	case command == "hexane-game":
		return "", m.newBoard(words[1], words[2])
	case command == "play":
		return "", m.play(words[1], words[2])
	case command == "genmove":
		return m.genmove(words[1])
	}
	return "", nil
}

func (m *mock) newBoard(game, size string) error {
	shape, err := board.ParseShape(game, size)
	if err == nil {
		m.pos = board.New(shape)
	}
	return err
}

// play refuses anything out of turn, so a runner's slip shows as a fault.
func (m *mock) play(colour, name string) error {
	move, err := m.pos.Shape().ParseMove(name)
	switch knows, choosy := m.habits["knows"]; {
	case err != nil:
		return err
	case colour != m.pos.ToPlay().String() || m.pos.Winner() != board.None:
		return errors.New("out of turn")
	case move == board.Pass && m.has("nopass"):
		m.pos.SetToPlay(m.pos.ToPlay().Opponent())
		return errors.New("invalid move")
	case move.IsSwap() && choosy && name != knows:
		return errors.New("unknown swap")
	case move.IsSwap() && m.has("mohex"):
		move = board.SwapSides
	}
	return m.pos.Play(m.pos.ToPlay(), move)
}

func (m *mock) genmove(colour string) (string, error) {
	if pause, err := time.ParseDuration(m.habits["slow"]); err == nil {
		time.Sleep(pause)
	}
	if m.has("hoard") {
		m.hoard = slices.Repeat([]byte{1}, 128<<20)
		time.Sleep(time.Hour)
	}
	if m.has("panic") {
		fmt.Fprint(os.Stderr, strings.Repeat("thinking\n", 100))
		panic("out of ideas")
	}
	if reply, ok := m.habits["say"]; ok {
		return reply, nil
	}
	if _, last := m.pos.Last(); m.has("occupied") {
		return m.pos.Shape().Name(last), nil
	}
	legal := m.pos.Legal()
	name := m.pos.Shape().Name(legal[m.random.IntN(len(legal))])
	if form, ok := m.habits["swap"]; ok && m.pos.CanSwap() {
		name = form
	}
	return name, m.play(colour, name)
}

// newSettings returns a match on generated openings, with patience enough for
// a busy machine.
func newSettings(t testing.TB, game, size string, games int, engines ...Engine) *Settings {
	shape := mustShape(t, game, size)
	return &Settings{
		Game: game, Size: size, Games: games, Seed: 1, Engines: engines, Stall: time.Minute,
		Openings: roughOpenings(shape, 1, DefaultOpeningStones(shape, false), (games+1)/2),
	}
}

func mustShape(t testing.TB, game, size string) *board.Shape {
	shape, err := board.ParseShape(game, size)
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

func mustRun(t testing.TB, settings *Settings, options Options) *Tally {
	t.Helper()
	tally, err := Run(t.Context(), settings, options)
	if err != nil {
		t.Fatal(err)
	}
	return tally
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
