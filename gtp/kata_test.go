package gtp

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"hexane/board"
	"hexane/search"
)

func doubled(options Options) Options {
	options.DoubledCoordinates = true
	return options
}

// analysis starts an analysis, and returns its first report.
func (c *client) analysis(command string) string {
	c.Helper()
	c.send(command)
	c.match(c.next(), "=\n")
	return strings.TrimSpace(c.next())
}

// endOfStream skips reports, and returns what ends the stream.
func (c *client) endOfStream() string {
	text := c.next()
	for strings.HasPrefix(text, "info ") {
		text = c.next()
	}
	return text
}

// rawNetwork returns whiteWin and the rows of the policy, with NaN on stones.
func (c *client) rawNetwork() (whiteWin float64, policy [][]float64) {
	c.Helper()
	reply := c.ok("kata-raw-nn 0")
	c.match(reply, `symmetry 0\nwhiteWin [01]\.\d+\n(\w+ \S+\n)*policy\n([ \d.NA]+\n)+policyPass 0\.0+`)
	whiteWin, _ = strconv.ParseFloat(strings.Fields(reply)[3], 64)
	for line := range strings.Lines(reply[strings.Index(reply, "policy\n")+len("policy\n") : strings.Index(reply, "policyPass")]) {
		var row []float64
		for word := range strings.FieldsSeq(line) {
			p, _ := strconv.ParseFloat(word, 64)
			row = append(row, p)
		}
		policy = append(policy, row)
	}
	return whiteWin, policy
}

// TestHexata sends cells as pairs, and reads them as names on a Go board.
func TestHexata(t *testing.T) {
	c := connect(t, doubled(quick))
	c.ok("boardsize 13", "clear_board", "kata-set-param analysisWideRootNoise 0.04", "play B (4,7)", "play W (16,19)")
	c.match(c.ok("printsgf"), `.*;B\[a4\]\s*;W\[d10\]\s*\)`)
	c.match(c.analysis("kata-analyze B 1 allow B AB4 1"), `info move AB4 visits [1-9]\d* winrate 0\.\d+ prior \S+ lcb \S+ order 0 pv AB4( [A-Z]+\d+)*`)
	c.send("stop")
	c.match(c.endOfStream()+c.next(), "\n= \n\n")

	// Column h lacks only h12. Hexata hides a move that has no visits.
	c.ok("clear_cache", "clear_board")
	for row := 1; row <= 13; row++ {
		if row != 12 {
			c.ok("play B (" + strconv.Itoa(14+row) + "," + strconv.Itoa(2*row-1) + ")")
		}
	}
	c.match(c.analysis("kata-analyze B 1"), `info move AB4 visits [1-9]\d* winrate 1.000000 .*`)
	c.send("play W pass")
	c.match(c.endOfStream()+c.next(), "\n= \n\n")
	if whiteWin, policy := c.rawNetwork(); whiteWin != 0 || policy[11][7] != 1 || !math.IsNaN(policy[0][7]) {
		t.Errorf("whiteWin %v, policy %v", whiteWin, policy)
	}
}

func TestHexataHasTimeToListen(t *testing.T) {
	c := connect(t, doubled(quick))
	c.ok("boardsize 1")
	sent := time.Now()
	c.send("kata-analyze B 10")
	if c.match(c.next(), "=\n"); time.Since(sent) < listenTime {
		t.Errorf("the header came after %v", time.Since(sent))
	}
}

func TestHexataSeesNothingOfAPositionThatItHasLeft(t *testing.T) {
	c := connect(t, doubled(endless))
	// The stop ends the first search only once the reader has seen both analyses.
	c.send("reg_genmove b\nkata-analyze B 1 allow B (1,1) 1\nkata-analyze B 1 allow B (3,1) 1\n# interrupt")
	c.reply()
	c.match(c.next()+c.next()+c.next()+c.next(), "=\n\n=\ninfo move D22 .*")
}

// TestLizzieYzy follows it with an engine whose name is not KataGo's.
func TestLizzieYzy(t *testing.T) {
	c := connect(t, doubled(quick))
	c.match(c.ok("name", "version", "list_commands"), "protocol_version\n.*")
	c.ok("komi 7.5", "rectangular_boardsize 3 2", "play B D4")
	c.match(c.analysis("lz-analyze 1 avoid w B4,(5,1),C2,E2, 1 avoid b pass,resign 1"), `info move G2 visits \d+ winrate \d+ prior \d+ lcb \d+ order 0 pv G2[ A-G\d]*`)
	c.send("name")
	c.match(c.endOfStream()+c.next(), "\n= hexane\n\n")
	c.match(c.ok("genmove B"), "C2|E2")
}

// The first two are the smaller roots of (p - x)^2 = 1.96^2 x (1 - x) / n.
func TestLowerBound(t *testing.T) {
	for want, c := range map[float64]search.Candidate{
		0.2553: {Visits: 263, Winrate: 81.0 / 263},
		0.0624: {Visits: 148, Winrate: 15.0 / 148},
		0:      {Visits: 0, Winrate: 0.6},
		1:      {Visits: 0, Winrate: 1, Proven: board.Black},
	} {
		if got := lowerBound(c); !(math.Abs(got-want) < 1e-4) {
			t.Errorf("%+v has the bound %v, want %v", c, got, want)
		}
	}
}

func TestPriorsAreThoseOfTheRawNetwork(t *testing.T) {
	for _, line := range [][2]string{
		{"play b f6", "kata-analyze w 1 allow w a1,e7 1"},
		{"set_position b g2 b f4 b e6 b d8 b c10", "kata-analyze b 1"}, // connections prove it
	} {
		c := connect(t, quick)
		c.ok(line[0])
		_, policy := c.rawNetwork()
		moves := regexp.MustCompile(`move ([a-k])(\d+) visits \d+ winrate \S+ prior (\S+)`).FindAllStringSubmatch(c.analysis(line[1]), -1)
		for _, m := range moves {
			row, _ := strconv.Atoi(m[2])
			prior, _ := strconv.ParseFloat(m[3], 64)
			if want := policy[row-1][m[1][0]-'a']; math.Abs(prior-want) > 2e-6 {
				t.Errorf("%s: %s, want %v", line[1], m[0], want)
			}
		}
		if len(moves) == 0 {
			t.Errorf("%s reported no move", line[1])
		}
	}
}

// TestPlayHex follows its worker, which sets up every position with Black to
// play, and takes a pause in the output for the end of a reply.
func TestPlayHex(t *testing.T) {
	c := connect(t, quick)
	c.ok("boardsize 5 5", "clear_board", "set_position black c1 black c2 black c3 black c5 white b5 white d3", "showboard")
	c.match(c.ok("genmove_debug black"), "c4")

	// Five black stones decide a game, and so do five white ones.
	for _, colour := range []string{"black", "white"} {
		c.ok("boardsize 9 8", strings.ReplaceAll("set_position C e4 C c6 C g3 C d3 C f6", "C", colour))
		whiteWin, policy := c.rawNetwork()
		sum, stones := 0.0, 0
		for _, row := range policy {
			for _, p := range row {
				if math.IsNaN(p) {
					stones++
				} else if sum += p; p <= 0 {
					t.Error("an empty cell ranks no higher than a stone")
				}
			}
		}
		if (whiteWin > 0.5) != (colour == "white") || len(policy) != 8 || len(policy[0]) != 9 || !math.IsNaN(policy[2][6]) || stones != 5 || math.Abs(sum-1) > 1e-3 {
			t.Errorf("%s: whiteWin %v, policy %v", colour, whiteWin, policy)
		}
	}

	// The site offers larger boards than hexane plays.
	c.match(c.ask("boardsize 32 32"), `\? .*26.*`)

	// whiteWin is White's whoever is to play.
	c.ok("play black a1")
	if whiteWin, _ := c.rawNetwork(); whiteWin < 0.5 {
		t.Errorf("with White to play, whiteWin is %v", whiteWin)
	}
}

func TestGenMoveWithAnalysis(t *testing.T) {
	for command, number := range map[string]string{"kata-genmove_analyze": `[01]\.\d+`, "lz-genmove_analyze": `\d+`} {
		c := connect(t, quick)
		c.ok("boardsize 7", "hexane-param playouts 50", "play b d4")
		c.match(c.analysis(command+" 1 allow w c5 1"), `info move c5 visits \d+ winrate `+number+` prior .*`)
		c.match(c.endOfStream(), "play c5\n\n")
		c.match(c.ok("printsgf"), `.*;W\[c5\]\s*\)`)
		c.match(c.ask(command+" purple"), `\? unknown colour.*`)
		c.ok("boardsize 1", "play b a1")
		c.match(c.analysis(command+" w"), "play resign")
	}
}

func TestABlankLineEndsAnAnalysis(t *testing.T) {
	for _, blank := range []string{"", "\r", " \t"} {
		c := connect(t, endless)
		c.match(c.analysis("kata-analyze 1"), "info .*")
		c.send(blank)
		c.match(c.endOfStream(), "\n")
		c.match(c.ok("name"), "hexane")
	}
}
