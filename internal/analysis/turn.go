package analysis

import (
	"hexane/board"
	"hexane/record"
)

// turn is a move of the game, between two nodes.
type turn struct {
	record.Step
	before, after *node
	// margin is how far a judged loss may err here.
	margin float64
}

func (t *table) addTurns(steps []record.Step) []turn {
	var turns []turn
	for i, step := range steps {
		next := turn{Step: step, margin: builtInMargins().at(step.Before)}
		switch {
		case step.Node.Move != board.Resign:
			next.before = t.at(step.Before)
			next.after = t.play(next.before, step.Node.Move)
		case i > 0 && len(step.Node.Setup) == 0: // it changes nothing, not even whose turn it is
			next.before, next.after = turns[i-1].after, turns[i-1].after
		default:
			next.before, next.after = t.at(step.Before), t.at(step.Before)
		}
		turns = append(turns, next)
	}
	return turns
}

func (t turn) rated() bool { return t.Node.Move != board.Resign && len(t.before.line) > 0 }

func (t turn) playedBest() bool { return t.rated() && sameMove(t.before.line[0], t.Node.Move) }

// winrate is the mover's after the move played.
func (t turn) winrate() float64 { return 1 - t.after.winrate }

// bestWinrate is the mover's after the best move.
func (t turn) bestWinrate() float64 {
	if t.before.solved() {
		return t.before.winrate
	}
	return t.before.options()[0].winrate
}

// loss is the win rate that the move gave away.
func (t turn) loss() float64 {
	if !t.rated() || t.playedBest() {
		return 0
	}
	return max(0, t.bestWinrate()-t.winrate())
}

// rival is the node after the best move, or nil if the table has none.
func (t turn) rival() *node { return t.before.after(t.before.line[0]) }

// fall is how far the move ended below what the mover could hope for. Unlike the
// loss, it is large too where the engine's own choice turned out badly.
func (t turn) fall() float64 {
	if !t.rated() {
		return 0
	}
	hope := t.before.winrate
	if !t.before.proven {
		hope = max(hope, t.before.guesses[0].winrate)
	}
	return hope - t.winrate()
}

// examined means that both moves have a proof, or a line that was played out.
func (t turn) examined() bool {
	settled := func(n *node) bool { return n.known() && (n.proven || n.followed) }
	return settled(t.after) && (t.before.solved() || settled(t.rival()))
}

// judgedLoss is the loss as far as the engine's own lines bear it out. That the
// game went badly after a move does not show that another would have done better,
// unless the engine can tell the two apart.
func (t turn) judgedLoss() float64 {
	switch {
	case t.loss() == 0 || !t.examined():
		return 0
	case t.before.solved():
		return t.loss()
	}
	return max(0, min(t.loss(), t.after.foresight(lineLength)-t.rival().foresight(lineLength)))
}

// withinReach is the proof number below which a longer search may well find a proof.
const withinReach = 1500

// clearlyWorse reports whether the move's loss is beyond doubt. Against a proof,
// an estimate must be clearly on the other side of even: a move that looks poor
// beside a proven win may win too, and one that looks better than a proven loss
// may lose too.
func (t turn) clearlyWorse() bool {
	switch {
	case t.before.solved() && t.after.proven:
		return t.loss() > 0
	case t.judgedLoss() <= t.margin:
		return false
	case t.before.solved():
		return t.winrate() < 0.5-t.margin/2
	case t.rival().nearlyWon():
		return false
	}
	return !t.after.proven || t.bestWinrate() > max(clearLead, 0.5+t.margin/2)
}

// nearlyWon reports whether the solver is on its way to proving the mover's win.
func (n *node) nearlyWon() bool { return n.nodes > 0 && n.toWin < min(n.toLose, withinReach) }
