package analysis

import (
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
)

// ReasonKind is why a move is bad.
type ReasonKind string

// The reasons, in the order tried. All but the last are for Hex and Rectangle Hex,
// and the connections or the solver have checked what they say.
const (
	// OutsideMustPlay is a move that leaves a winning threat unanswered.
	OutsideMustPlay ReasonKind = "outside-must-play"
	// DeadCell and CapturedCell are cells where a stone changes nothing.
	DeadCell     ReasonKind = "dead-cell"
	CapturedCell ReasonKind = "captured-cell"
	// BreaksConnection is a move that ignores a probe into the mover's connection.
	BreaksConnection ReasonKind = "breaks-connection"
	// DoubleThreat allows a reply that enters two connections at once.
	DoubleThreat ReasonKind = "double-threat"
	// LadderFails leads to a ladder of the mover's that has no escape, and
	// LadderWorks to one of the opponent's that has.
	LadderFails ReasonKind = "ladder-fails"
	LadderWorks ReasonKind = "ladder-works"
	// NeedlessAnswer defends a connection that was safe.
	NeedlessAnswer ReasonKind = "needless-answer"
	// TemplateHolds attacks a connection that the reply keeps.
	TemplateHolds ReasonKind = "template-holds"
	// AllowsConnection lets the opponent make a connection that the better line prevents.
	AllowsConnection ReasonKind = "allows-connection"
	// MissesConnection lets the opponent prevent a connection that the better line makes.
	MissesConnection ReasonKind = "misses-connection"
	// Refuted is a move with only a line of play to be said against it.
	Refuted ReasonKind = "refuted"
)

// Reason explains a bad move.
type Reason struct {
	Kind ReasonKind
	// Cells are the must-play region, or the empty cells of the connections or ladder.
	Cells []board.Move
	// Line starts with the opponent's best reply. It is empty if the move ended
	// the game.
	Line []board.Move
	// Probe is the stone that intruded on a broken connection, and Ends has a stone
	// of each of its groups, or NoMove for a side.
	Probe board.Move
	Ends  [2]board.Move
}

// Evidence is what a reason is about.
type Evidence struct {
	// Connections has one, or the two of a double threat. A ladder is a connection
	// from its front stone to the side.
	Connections []Connection
	// Moves is how many moves lead to a ladder, or to a connection that takes more
	// than one: of the better line if it is missed, and otherwise of the reason's.
	Moves int
	// Escape is the stone that makes a ladder work.
	Escape board.Move
}

// A connection with more cells than these is no pattern that a player could learn.
const templateCells, smallTemplateCells = 20, 8

// explainer looks for the reason against one move.
type explainer struct {
	Reason
	Evidence
	connections
	played, best, reply     board.Move
	better                  []board.Move
	before, after, answered board.Position
}

// explain returns the reason against a move that the line refutes, or nil if it has none.
func explain(m Move, line []board.Move) (*Reason, Evidence) {
	e := explainer{
		Reason:      Reason{Kind: Refuted, Line: line},
		connections: connections{knowledge.New(m.Before.Shape()), map[stoneIn][]Connection{}},
		played:      m.Node.Move, best: m.Line[0], better: m.Line, before: m.Before, after: m.Before.After(m.Node.Move),
	}
	switch {
	case e.Analyser != nil && e.played.IsCell() && e.findInferior():
	case len(line) == 0:
		return nil, Evidence{}
	case e.Analyser != nil && e.played.IsCell() && e.best.IsCell() && line[0].IsCell():
		e.reply, e.answered = line[0], e.after.After(line[0])
		_ = e.findIgnoredProbe() || e.findDoubleThreat() || e.findLadder() || e.findNeedlessAnswer() ||
			e.findHoldingTemplate() || e.findAllowedConnection() || e.findMissedConnection() || e.findLaterConnection()
	}
	return &e.Reason, e.Evidence
}

// Evidence finds again what a move's reason is about. It has no connection if the
// reason needs none, or does not hold.
func (m Move) Evidence() Evidence {
	if m.Reason == nil || len(m.Line) == 0 || !playable(m.Before, m.Line) || !playable(m.Before.After(m.Node.Move), m.Reason.Line) {
		return Evidence{}
	}
	if again, evidence := explain(m, m.Reason.Line); again != nil && again.Kind == m.Reason.Kind {
		return evidence
	}
	return Evidence{}
}

func playable(pos board.Position, line []board.Move) bool {
	return !slices.ContainsFunc(line, func(move board.Move) bool { return pos.Play(pos.ToPlay(), move) != nil })
}

// give settles the reason.
func (e *explainer) give(kind ReasonKind, about ...Connection) bool {
	e.Kind, e.Connections = kind, about
	for _, cell := range e.after.Legal() {
		if slices.ContainsFunc(about, func(c Connection) bool { return c.carrier.Has(cell) }) {
			e.Cells = append(e.Cells, cell)
		}
	}
	return true
}

// findInferior looks for what makes a move not worth trying. The must-play region
// that it gives holds every winning move, mere probes too.
func (e *explainer) findInferior() bool {
	stones, mover, region := knowledge.Stones(nil, e.before), e.before.ToPlay(), e.before.Legal()
	for _, threat := range e.Threats(stones, mover.Opponent()) {
		region = slices.DeleteFunc(region, func(cell board.Move) bool { return !threat.Carrier.Has(cell) })
	}
	for _, mark := range e.Explain(stones, mover, knowledge.Full) {
		switch played := mark.Cell == e.played; {
		case mark.Cause == knowledge.Outside:
			region = slices.DeleteFunc(region, func(cell board.Move) bool { return cell == mark.Cell })
		case played && mark.Cause == knowledge.Dead:
			e.Kind = DeadCell
		case played && mark.Cause == knowledge.Captured:
			e.Kind = CapturedCell
		}
	}
	if len(region) > 0 && !slices.Contains(region, e.played) {
		e.Kind, e.Cells = OutsideMustPlay, region
	}
	return e.Kind != Refuted
}

// findIgnoredProbe looks for a connection that the opponent's last move entered,
// which the best move keeps and the reply breaks.
func (e *explainer) findIgnoredProbe() bool {
	mover, earlier := e.before.ToPlay(), e.before
	_, probe := earlier.Last()
	if !probe.IsCell() || earlier.At(probe) != mover.Opponent() || earlier.Set(probe, board.None) != nil {
		return false
	}
	for _, c := range e.through(earlier, mover, probe, templateCells) {
		if c.carrier.Has(e.reply) && !c.carrier.Has(e.played) && e.holds(e.before.After(e.best), c) && !e.holds(e.answered, c) {
			e.Probe, e.Ends = probe, [2]board.Move{c.From, c.To}
			return e.give(BreaksConnection, c)
		}
	}
	return false
}

// findDoubleThreat looks for two connections that the reply enters, where some
// answer restores each but none restores both.
func (e *explainer) findDoubleThreat() bool {
	entered := slices.DeleteFunc(e.through(e.after, e.before.ToPlay(), e.reply, smallTemplateCells), func(c Connection) bool {
		return e.holds(e.answered, c)
	})
	const mostTried = 3
	entered = entered[:min(len(entered), mostTried)]
	for i, second := range entered {
		for _, first := range entered[:i] {
			var savesFirst, savesSecond, savesBoth bool
			for _, answer := range e.answered.Legal() {
				if first.carrier.Has(answer) || second.carrier.Has(answer) {
					a, b := e.holds(e.answered.After(answer), first), e.holds(e.answered.After(answer), second)
					savesFirst, savesSecond, savesBoth = savesFirst || a, savesSecond || b, savesBoth || a && b
				}
			}
			if savesFirst && savesSecond && !savesBoth {
				return e.give(DoubleThreat, first, second)
			}
		}
	}
	return false
}

// findLadder looks along the refutation for each side's first ladder.
func (e *explainer) findLadder() bool {
	const furthest = 5
	pos, studied := e.after, map[board.Colour]bool{}
	for i, move := range e.Line[:min(len(e.Line), furthest+1)] {
		owner := pos.ToPlay().Opponent()
		if l, found := lastLadder(pos); found && !studied[owner] {
			studied[owner] = true
			c, result := Connection{From: l.stone, To: board.NoMove, Side: l.side}, l.study()
			switch mine := owner == e.before.ToPlay(); {
			case mine && result.Known && !result.Connects && !e.holds(pos, c):
				e.Moves = i
				return e.give(LadderFails, c)
			case !mine && result.Connects:
				if e.Escape = l.escape(result.Carrier); e.Escape.IsCell() {
					e.Moves, e.Cells = i, result.Carrier
					return e.give(LadderWorks, c)
				}
			}
		}
		pos = pos.After(move)
	}
	return false
}

// findNeedlessAnswer looks for a connection of the mover's in which the move lies,
// if the move makes no new one.
func (e *explainer) findNeedlessAnswer() bool {
	for _, c := range e.through(e.before, e.before.ToPlay(), e.played, smallTemplateCells) {
		if !c.carrier.Has(e.best) && len(e.madeBy(e.before, e.played)) == 0 {
			return e.give(NeedlessAnswer, c)
		}
	}
	return false
}

// findHoldingTemplate looks for a connection of the opponent's that the move
// enters, and the reply restores.
func (e *explainer) findHoldingTemplate() bool {
	for _, c := range e.through(e.before, e.after.ToPlay(), e.played, templateCells) {
		if c.carrier.Has(e.reply) && !c.carrier.Has(e.best) && e.holds(e.answered, c) {
			return e.give(TemplateHolds, c)
		}
	}
	return false
}

func (e *explainer) findAllowedConnection() bool {
	for _, c := range e.madeBy(e.after, e.reply) {
		if e.best == e.reply || !e.holds(e.before.After(e.best).After(e.reply), c) {
			return e.give(AllowsConnection, c)
		}
	}
	return false
}

func (e *explainer) findMissedConnection() bool {
	for _, c := range e.madeBy(e.before, e.best) {
		if !e.holds(e.after, c) && (e.best == e.reply || !e.holds(e.answered.After(e.best), c)) {
			return e.give(MissesConnection, c)
		}
	}
	return false
}

// findLaterConnection plays both lines to the same length, and looks for a group
// that reaches a side in only one: the opponent's in the refutation, or the
// mover's in the better line.
func (e *explainer) findLaterConnection() bool {
	const longest = 8
	mover, bad, good := e.before.ToPlay(), e.after, e.before.After(e.best)
	for i := 1; i < min(longest, len(e.Line)+1, len(e.better)); i++ {
		if !e.Line[i-1].IsCell() || !e.better[i].IsCell() {
			break
		}
		bad, good = bad.After(e.Line[i-1]), good.After(e.better[i])
		kind, colour, with, without, moves := AllowsConnection, mover.Opponent(), bad, good, i
		if i%2 == 0 {
			kind, colour, with, without, moves = MissesConnection, mover, good, bad, i+1
		}
		gained, others, earlier := e.atSides(with, colour), e.atSides(without, colour), e.atSides(e.before, colour)
		for _, stone := range e.before.Stones(colour) {
			if !gained.Has(stone) || others.Has(stone) || earlier.Has(stone) {
				continue
			}
			if all := e.from(with, stone); len(all) > 0 && !all[0].To.IsCell() {
				e.Moves = moves
				return e.give(kind, all[0])
			}
		}
	}
	return false
}
