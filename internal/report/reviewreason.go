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
	case analysis.BreaksConnection:
		far := "the side"
		if why.Ends[1] != board.NoMove {
			far = shape.Name(why.Ends[1])
		}
		return fmt.Sprintf("It ignores the probe at %s, and %s breaks into the connection from %s to %s.",
			shape.Name(why.Probe), shape.Name(why.Line[0]), shape.Name(why.Ends[0]), far)
	}
	if m.Proven != board.None {
		return fmt.Sprintf("%s then wins with %s.", opponent, lineText(shape, why.Line, longestLine))
	}
	return fmt.Sprintf("%s's best answer is %s.", opponent, lineText(shape, why.Line, longestLine))
}
