package analysis

import (
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/vc"
)

// ReasonKind is why a move is bad.
type ReasonKind string

// The reasons, the plainest first. All but the last are for Hex and Rectangle Hex.
const (
	// DeadCell and CapturedCell are cells where a stone changes nothing.
	DeadCell     ReasonKind = "dead-cell"
	CapturedCell ReasonKind = "captured-cell"
	// OutsideMustPlay is a move that leaves a winning threat unanswered.
	OutsideMustPlay ReasonKind = "outside-must-play"
	// BreaksConnection is a move that ignores a probe into the mover's connection.
	BreaksConnection ReasonKind = "breaks-connection"
	// Refuted is a move with only a line of play to be said against it.
	Refuted ReasonKind = "refuted"
)

// Reason explains a bad move.
type Reason struct {
	Kind ReasonKind
	// Cells are the must-play region, or what is left of the connection's carrier.
	Cells []board.Move
	// Line starts with the opponent's best reply. It is empty if the move ended
	// the game.
	Line []board.Move
	// Probe is the stone that intruded on the connection, and Ends has a stone of
	// each of its groups, or NoMove for a side.
	Probe board.Move
	Ends  [2]board.Move
}

// explain returns the reason against a move, or nil if it has none. analyser is
// nil where the game is not Hex.
func explain(analyser *knowledge.Analyser, t turn) *Reason {
	reason := &Reason{Kind: Refuted, Line: t.after.line}
	if analyser != nil && t.Node.Move.IsCell() && (reason.findInferior(analyser, t) || reason.findIgnoredProbe(analyser, t)) {
		return reason
	}
	if len(reason.Line) == 0 {
		return nil
	}
	return reason
}

// findInferior looks for what makes a move not worth trying. The must-play region
// that it gives holds every winning move, mere probes too.
func (r *Reason) findInferior(analyser *knowledge.Analyser, t turn) bool {
	stones, mover, region := knowledge.Stones(nil, t.Before), t.Before.ToPlay(), t.Before.Legal()
	for _, threat := range analyser.Threats(stones, mover.Opponent()) {
		region = slices.DeleteFunc(region, func(cell board.Move) bool { return !threat.Carrier.Has(cell) })
	}
	for _, mark := range analyser.Explain(stones, mover, knowledge.Full) {
		switch played := mark.Cell == t.Node.Move; {
		case mark.Cause == knowledge.Outside:
			region = slices.DeleteFunc(region, func(cell board.Move) bool { return cell == mark.Cell })
		case played && mark.Cause == knowledge.Dead:
			r.Kind = DeadCell
		case played && mark.Cause == knowledge.Captured:
			r.Kind = CapturedCell
		}
	}
	if len(region) > 0 && !slices.Contains(region, t.Node.Move) {
		r.Kind, r.Cells = OutsideMustPlay, region
	}
	return r.Kind != Refuted
}

// findIgnoredProbe looks for a connection that the opponent's last move entered,
// in which the best move answers and the refutation goes on, but the move is not.
func (r *Reason) findIgnoredProbe(analyser *knowledge.Analyser, t turn) bool {
	mover, earlier := t.Before.ToPlay(), t.Before
	_, probe := earlier.Last()
	if !probe.IsCell() || earlier.At(probe) != mover.Opponent() || earlier.Set(probe, board.None) != nil ||
		len(r.Line) == 0 || len(t.before.line) == 0 {
		return false
	}
	ignored := slices.DeleteFunc(analyser.Bonds(knowledge.Stones(nil, earlier), mover), func(b vc.Bond) bool {
		inside := func(m board.Move) bool { return m.IsCell() && b.Carrier.Has(m) }
		return !inside(probe) || !inside(t.before.line[0]) || !inside(r.Line[0]) || inside(t.Node.Move)
	})
	if len(ignored) == 0 {
		return false
	}
	bond := slices.MinFunc(ignored, func(a, b vc.Bond) int { return a.Carrier.Len() - b.Carrier.Len() })
	bond.Carrier.Remove(probe)
	r.Kind, r.Cells, r.Probe, r.Ends = BreaksConnection, slices.Collect(bond.Carrier.All()), probe, bond.Ends
	return true
}
