package report

import (
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/record"
)

// lastMove makes up a judgement of a game's last move on 11x11.
func lastMove(t *testing.T, moves, better, refutation string, kind analysis.ReasonKind) analysis.Move {
	steps, final, err := parse(t, moves, record.Options{}).Replay()
	if err != nil {
		t.Fatal(err)
	}
	line := func(names string) (moves []board.Move) {
		for name := range strings.FieldsSeq(names) {
			move, _ := final.Shape().ParseMove(name)
			moves = append(moves, move)
		}
		return moves
	}
	return analysis.Move{
		Step: steps[len(steps)-1], Number: len(steps), Line: line(better), Verdict: analysis.Blunder,
		Reason: &analysis.Reason{Kind: kind, Line: line(refutation)},
	}
}

func TestReasonsInWords(t *testing.T) {
	for _, c := range []struct {
		moves, better, refutation string
		kind                      analysis.ReasonKind
		want                      string
	}{
		{"c10 b11 k1 c11 d10", "f6", "d11", analysis.LadderFails, "The ladder from d10 to the bottom side fails: it has no escape."},
		{"c10 b11 k1 c11 h10 f3", "f6", "d10 d11", analysis.LadderWorks, "After d10, Black's ladder from d10 to the bottom side works, because h10 is its escape."},
		{"f3 j2 f2", "f8", "f8", analysis.NeedlessAnswer, "The template from f3 to the top side was safe already, and needed no move."},
		{"f3 f2", "f8", "g2", analysis.TemplateHolds, "Black's template from f3 to the top side holds: g2 answers the probe."},
		{"f5 a11", "g3", "g3", analysis.AllowsConnection, "It lets Black play g3, which connects f5 to the top side."},
		{"f5 a11 k8", "g3", "g3", analysis.MissesConnection, "g3 would have connected f5 to the top side. Now White gets to g3 first."},
		{"f6 a11", "f4 k9 k8 a1", "f5 a10 g3", analysis.AllowsConnection, "With f5 a10 g3, Black connects f6 to the top side, which the better line holds off."},
		{"f6 a11 k8", "f5 a10 g3", "f4 k9", analysis.MissesConnection, "f5 a10 g3 would have connected f6 to the top side, which White now holds off."},
		// A reason that does not hold, as from a damaged store, is not stated.
		{"f5 a11", "g3", "k5", analysis.LadderWorks, "Black's best answer is k5."},
	} {
		if got := reason(lastMove(t, c.moves, c.better, c.refutation, c.kind)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.moves, got, c.want)
		}
	}
}

func TestADiagramNumbersItsLineAndHasCoordinates(t *testing.T) {
	m := lastMove(t, "f5 a11", "g3 h3", "g3 h3 f3", analysis.Refuted)
	drawn := drawLine(m.Before, append([]board.Move{m.Node.Move}, m.Reason.Line...), mistakeColour)
	text, elements := readXML(t, string(drawn.picture()))
	// The numbers come in order of cell: f3, g3, h3, a11.
	if words := strings.Join(strings.Fields(text), " "); !strings.Contains(words, "4 2 3 1 a a b b") || !strings.HasSuffix(words, "10 10 11 11") {
		t.Errorf("the diagram says %q", words)
	}
	if stones, rings := 5, 1; elements["circle"] != stones+rings {
		t.Errorf("%d circles", elements["circle"])
	}
}
