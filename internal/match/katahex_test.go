package match

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hexane/board"
	"hexane/internal/game/coordinates"
)

// kataHex has KataHex's manners: it passes, knows no swap and none of MoHex's
// settings, and takes stones in any order. It spells its own coordinates.
type kataHex struct {
	doubled bool
	// passes is how many moves in ten it passes.
	passes int
	pos    board.Position
	random *rand.Rand
}

func kataHexEngine(name string, system coordinates.System, passes int, log string) Engine {
	return Engine{Name: name, Coordinates: system, Command: []string{os.Args[0], "katahex", system.String(), strconv.Itoa(passes), log}}
}

func runKataHex(system, passes, log string) {
	k := kataHex{doubled: system == "doubled", random: rand.New(rand.NewPCG(1, 2))}
	k.passes, _ = strconv.Atoi(passes)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan() && lines.Text() != "quit"; {
		reply, err := k.answer(strings.Fields(lines.Text()))
		if err != nil {
			fmt.Printf("? %v\n\n", err)
			continue
		}
		appendLine(log, lines.Text())
		fmt.Printf("= %s\n\n", reply)
	}
}

func (k *kataHex) name(cell board.Move) string {
	at := k.pos.Shape().Point(cell)
	column, row := at.X+1, at.Y+1
	if _, rows := k.pos.Shape().Grid(); k.doubled {
		return fmt.Sprintf("%c%d", "ABCDEFGHJKLMNOPQRSTUVWXYZ"[2*column+row-2], 2*(rows+1-row))
	}
	return fmt.Sprintf("%c%d", 'a'+at.X, row)
}

func (k *kataHex) answer(words []string) (string, error) {
	colour, _ := board.ParseColour(append(words, "")[1])
	switch words[0] {
	case "boardsize":
		shape, err := board.ParseShape("hex", strings.Join(words[1:], "x"))
		k.pos = board.New(shape)
		return "", err
	case "clear_board", "time_settings":
		return "", nil
	case "play":
		empty := k.pos.Legal()
		if i := slices.IndexFunc(empty, func(cell board.Move) bool { return k.name(cell) == words[2] }); i >= 0 {
			return "", k.pos.Play(colour, empty[i])
		}
		if words[2] == "pass" {
			return "", nil
		}
		return "", errors.New("could not parse vertex")
	case "genmove":
		if k.random.IntN(10) < k.passes {
			return []string{"pass", "pss"}[k.random.IntN(2)], nil
		}
		empty := k.pos.Legal()
		cell := empty[k.random.IntN(len(empty))]
		return k.name(cell), k.pos.Play(colour, cell)
	}
	return "", errors.New("unknown command")
}

func TestKataHexInAMatchWithSwap(t *testing.T) {
	for _, system := range []coordinates.System{coordinates.Plain, coordinates.Doubled} {
		for _, size := range []string{"5", "6x4"} {
			log, out := filepath.Join(t.TempDir(), "log"), t.TempDir()
			settings := newSettings(t, "hex", size, 2, kataHexEngine("katahex", system, 3, log),
				mockEngine("pieces", "swap=swap-pieces"), mockEngine("sides", "swap=swap-sides"))
			settings.Swap, settings.Gauntlet, settings.Openings = true, true, []string{"b1"}
			settings.Engines[0].Time.MoveTime = time.Second / 2
			var played []string
			for _, g := range mustRun(t, settings, Options{Out: out}).games {
				if played = append(played, g.Moves...); g.Ending != Connection {
					t.Errorf("%v on %s: %+v", system, size, g)
				}
			}
			for _, want := range []string{"pass", "swap-pieces", "swap-sides"} {
				if !slices.Contains(played, want) {
					t.Errorf("%v on %s: no game had %s", system, size, want)
				}
			}
			if !strings.Contains(readText(t, log), "time_settings 0 0.5 1\n") {
				t.Error("the move time did not reach it")
			}
			if saved, err := Merge([]string{out}, ""); err != nil || saved.played != 4 || saved.settings.Engines[0].Coordinates != system {
				t.Errorf("%v on %s: the journal reads as %v, %v", system, size, saved, err)
			}
		}
	}
}

func TestAGameOfPassesEnds(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	settings := newSettings(t, "hex", "2", 1, kataHexEngine("a", coordinates.Plain, 10, log), kataHexEngine("b", coordinates.Doubled, 10, log))
	settings.Openings = []string{""}
	g := mustRun(t, settings, Options{}).games[0]
	if got := strings.Join(g.Moves, " "); got != "pass pass a1 pass pass b1 pass pass a2" || g.Ending != Connection {
		t.Errorf("%+v", g)
	}
}

func TestAnEngineThatKnowsNoPassIsNotBlamed(t *testing.T) {
	settings := newSettings(t, "hex", "4", 2,
		kataHexEngine("passer", coordinates.Plain, 10, filepath.Join(t.TempDir(), "log")), mockEngine("other", "nopass"))
	if other := mustRun(t, settings, Options{}).Report().Engines[1]; other.Wins != 2 || other.Faults != 0 {
		t.Errorf("%+v", other)
	}
}

// In Unlur a stone can hurt its owner, so passing would be cheating.
func TestNoPassAfterAContract(t *testing.T) {
	settings := newSettings(t, "unlur", "4", 1, mockEngine("a", "say=pass"), mockEngine("b", "say=pass"))
	if g := mustRun(t, settings, Options{}).games[0]; g.Ending != Illegal || !strings.Contains(g.Detail, "pass is not a legal move") {
		t.Errorf("%+v", g)
	}
}
