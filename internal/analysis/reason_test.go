package analysis

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
	"hexane/internal/analysis/template"
	"hexane/record"
	"hexane/solve"
)

func TestReasons(t *testing.T) {
	const ladder = "c10 b11 k1 c11 " // Black's c10 is about to run along the bottom
	for _, c := range []struct {
		size, moves, best, line string
		kind                    ReasonKind
		// cell is one that the reason must show.
		cell string
	}{
		{"19", "d5 a19 e4 b19 f4 s1 f5 e5", "c3", "c3", DeadCell, ""},
		{"9", "d2 e1", "e5", "e5", CapturedCell, ""},
		{"5", "a1 b3 e4", "d2", "d2", OutsideMustPlay, "c3"},
		{"5", "c3 b2 d2 d1 b4", "e1", "e1", OutsideMustPlay, "c1"}, // c1 is filled in, but wins
		{"11", "f5 a1 e7 f6 k11", "e6", "e6", BreaksConnection, "e6"},
		{"11", "f5 a1 e7 f6 k11", "g5", "k5", Refuted, ""},
		{"11", "f5 f7 e7 a1 g6 a2 k2", "f6", "f6", DoubleThreat, "e6"},
		{"11", ladder + "d10", "f6", "d11", LadderFails, ""},
		{"11", ladder + "h10 f3", "f6", "d10 d11", LadderWorks, "e10"},
		{"11", ladder + "a3 f3", "f6", "d10 d11", Refuted, ""},
		{"11", "f4 a1 f3 a2 g3", "f8", "f8", Refuted, ""},
		{"11", "f3 j2 f2", "f8", "f8", NeedlessAnswer, "f1"},
		{"11", "f3 f2", "f8", "g2", TemplateHolds, "g2"},
		{"11", "f5 a11", "g3", "g3", AllowsConnection, "g4"},
		{"11", "f5 a11 k8", "g3", "g3", MissesConnection, "g4"},
	} {
		steps := stepsOf(t, c.size, c.moves)
		last := steps[len(steps)-1]
		m := Move{Step: last, Line: movesOf(t, last.Before, c.best)}
		got, evidence := explain(m, movesOf(t, last.Before, c.line))
		names := last.Before.Shape().Names(got.Cells)
		if got.Kind != c.kind || c.cell != "" && !slices.Contains(names, c.cell) || slices.Contains(got.Cells, last.Node.Move) {
			t.Errorf("%s: %s with %v, want %s with %v", c.moves, got.Kind, names, c.kind, c.cell)
		}
		if escape := last.Before.Shape().Name(evidence.Escape); got.Kind == LadderWorks && escape != "h10" {
			t.Errorf("%s: the escape is %s", c.moves, escape)
		}
	}
}

// A reason's connections to a side are put to the template solver, which knows
// nothing of how they were found.
func TestWhatReasonsCallConnectedIs(t *testing.T) {
	shape, _ := board.ParseShape("hex", "6")
	random, checked := rand.New(rand.NewPCG(5, 6)), map[ReasonKind]int{}
	for range 400 {
		pos := board.New(shape)
		pick := func(pos board.Position) board.Move { return pos.Legal()[random.IntN(len(pos.Legal()))] }
		for range 7 {
			pos = pos.After(pick(pos))
		}
		played, best := pick(pos), pick(pos)
		reply := pick(pos.After(played))
		step := record.Step{Node: &record.Node{Colour: pos.ToPlay(), Move: played}, Before: pos, After: pos.After(played)}
		why, evidence := explain(Move{Step: step, Line: []board.Move{best}}, []board.Move{reply})
		where, claimed := map[ReasonKind]board.Position{
			NeedlessAnswer: pos, TemplateHolds: step.After.After(reply), AllowsConnection: step.After.After(reply), MissesConnection: pos.After(best),
		}[why.Kind]
		if !claimed || evidence.Connections[0].To.IsCell() || checked[why.Kind] == 3 {
			continue
		}
		checked[why.Kind]++
		c := evidence.Connections[0]
		claim := template.Template{Position: where, Stone: c.From, Side: c.Side, Cells: where.Legal()}
		if r := claim.Study(t.Context(), solve.Options{Threads: 1, Memory: 1 << 20}, 3000); where.At(c.From) != claim.Owner() || r.Known && !r.Connects {
			t.Errorf("%s: %s does not reach the %s side in\n%s", why.Kind, shape.Name(c.From), c.Side, where)
		}
	}
	if len(checked) < 4 {
		t.Error("too few reasons came up: " + fmt.Sprint(checked))
	}
}
