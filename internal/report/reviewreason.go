package report

import (
	"fmt"

	"hexane/board"
	"hexane/internal/analysis"
)

// reason says in a sentence what is wrong with a move, or returns "".
func reason(m analysis.Move) string {
	if m.Reason == nil {
		return ""
	}
	const longestLine, mostCells = 6, 8
	why, shape, opponent := m.Reason, m.Before.Shape(), mover(m.Before.After(m.Node.Move))
	switch why.Kind {
	case analysis.DeadCell:
		return fmt.Sprintf("%s is a dead cell: no stone there can change who wins.", played(m))
	case analysis.CapturedCell:
		return fmt.Sprintf("%s is a captured cell: one player as good as owns it already.", played(m))
	case analysis.OutsideMustPlay:
		region := lineText(shape, why.Cells, mostCells)
		if len(why.Cells) > mostCells {
			region = fmt.Sprintf("%d cells", len(why.Cells))
		}
		return fmt.Sprintf("%s threatened to win, and it lies outside the must-play region (%s).", opponent, region)
	case analysis.Refuted:
	default:
		if evidence := m.Evidence(); len(evidence.Connections) > 0 {
			return connectionReason(m, evidence)
		}
	}
	if m.Proven != board.None {
		return fmt.Sprintf("%s then wins with %s.", opponent, lineText(shape, why.Line, longestLine))
	}
	return fmt.Sprintf("%s's best answer is %s.", opponent, lineText(shape, why.Line, longestLine))
}

func connectionReason(m analysis.Move, evidence analysis.Evidence) string {
	why, shape, first := m.Reason, m.Before.Shape(), evidence.Connections[0]
	own, opponent, reply := mover(m.Before), mover(m.Before.After(m.Node.Move)), shape.Name(why.Line[0])
	ends := func(c analysis.Connection) string {
		if c.To.IsCell() {
			return shape.Name(c.From) + " to " + shape.Name(c.To)
		}
		return fmt.Sprintf("%s to the %s side", shape.Name(c.From), c.Side)
	}
	named := func(c analysis.Connection) string {
		if c.To.IsCell() {
			return "connection from " + ends(c)
		}
		return "template from " + ends(c)
	}
	ladder := func(owner string) string {
		if evidence.Moves == 0 {
			return "The ladder from " + ends(first)
		}
		return fmt.Sprintf("After %s, %s's ladder from %s", lineText(shape, why.Line, evidence.Moves), owner, ends(first))
	}
	switch why.Kind {
	case analysis.BreaksConnection:
		return fmt.Sprintf("It ignores the probe at %s, and %s breaks into the %s.", shape.Name(why.Probe), reply, named(first))
	case analysis.DoubleThreat:
		return fmt.Sprintf("%s is then a double threat: it breaks into both the %s and the %s.", reply, named(first), named(evidence.Connections[1]))
	case analysis.LadderFails:
		return ladder(own) + " fails: it has no escape."
	case analysis.LadderWorks:
		return fmt.Sprintf("%s works, because %s is its escape.", ladder(opponent), shape.Name(evidence.Escape))
	case analysis.NeedlessAnswer:
		return fmt.Sprintf("The %s was safe already, and needed no move.", named(first))
	case analysis.TemplateHolds:
		return fmt.Sprintf("%s's %s holds: %s answers the probe.", opponent, named(first), reply)
	case analysis.AllowsConnection:
		if evidence.Moves > 1 {
			return fmt.Sprintf("With %s, %s connects %s, which the better line holds off.", lineText(shape, why.Line, evidence.Moves), opponent, ends(first))
		}
		return fmt.Sprintf("It lets %s play %s, which connects %s.", opponent, reply, ends(first))
	}
	if evidence.Moves > 1 {
		return fmt.Sprintf("%s would have connected %s, which %s now holds off.", lineText(shape, m.Line, evidence.Moves), ends(first), opponent)
	}
	return fmt.Sprintf("%s would have connected %s. Now %s gets to %s first.", best(m), ends(first), opponent, reply)
}
