package gtp

import (
	"fmt"
	"math"
	"strings"

	"hexane/board"
	"hexane/search"
)

// rawNetwork gives one answer for all of Go's eight symmetries, which clients
// pick among at random.
func (s *session) rawNetwork(req request) (string, error) {
	const lastSymmetry = 7
	symmetry, err := parseCount(req.args[0], lastSymmetry)
	if err != nil && !strings.EqualFold(req.args[0], "all") {
		return "", fmt.Errorf("bad symmetry %+.24q: want 0 to %d, or all", req.args[0], lastSymmetry)
	}
	pos := s.game.Position()
	whiteWin, policy, err := search.New(s.game.Settings().Search).Judge(pos)
	if err != nil {
		return "", err
	}
	if pos.ToPlay() == board.Black {
		whiteWin = 1 - whiteWin
	}
	var text strings.Builder
	fmt.Fprintf(&text, "symmetry %d\nwhiteWin %.6f\nwhiteLoss %.6f\nnoResult 0.000000\npolicy\n", symmetry, whiteWin, 1-whiteWin)
	columns, rows := pos.Shape().Grid()
	for y := range rows {
		for x := range columns {
			if cell := pos.Shape().Cell(board.Point{X: x, Y: y}); cell.IsCell() && pos.At(cell) == board.None {
				// Clients read NAN as 0, and must still rank every empty cell above a stone.
				fmt.Fprintf(&text, "%.6f ", max(policy[cell], 1e-6))
			} else {
				text.WriteString("     NAN ")
			}
		}
		text.WriteString("\n")
	}
	return text.String() + "policyPass 0.000000", nil
}

func (s *session) clearCache(request) (string, error) {
	s.game.Forget()
	return "", nil
}

func (s *session) listKataParams(request) (string, error) {
	return listedNames(kataParams(&settings{})), nil
}

func kataParams(v *settings) []param {
	visits := func(name string) param {
		return field(name, "string", &v.Playouts, parseVisits, func(n int) string { return fmt.Sprint(n) })
	}
	// ignored is a knob of KataHex's own search, which stays at its neutral value.
	ignored := func(name string, value float64) param {
		return field(name, "string", &value, parseNumber, formatNumber)
	}
	return []param{
		visits("maxVisits"),
		visits("maxPlayouts"),
		v.moveTimeParam("maxTime", true).then(func() {
			if v.MoveTime == forEver {
				v.MoveTime = 0
			}
		}),
		v.threadsParam("numSearchThreads"),
		boolParam("ponderingEnabled", &v.Ponder),
		ignored("analysisWideRootNoise", 0),
		ignored("playoutDoublingAdvantage", 0),
		ignored("rootPolicyTemperature", 1),
	}
}

// parseVisits reads a count in which clients write "no limit" as a huge number.
func parseVisits(text string) (int, error) {
	if n, err := parseNumber(text); err == nil && n > math.MaxInt32 {
		return 0, nil
	}
	return parseCount(text, math.MaxInt32)
}
