package knowledge

import (
	"hexane/board"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/vc"
)

// Cause is why a cell needs no search.
type Cause uint8

// The causes.
const (
	// Dead and Captured cells are filled in.
	Dead Cause = iota + 1
	Captured
	// Vulnerable moves are killed by a reply, and Dominated ones are no better
	// than another move.
	Vulnerable
	Dominated
	// Outside moves leave a winning threat unanswered.
	Outside
)

// Mark says why one empty cell needs no search.
type Mark struct {
	Cell  board.Move
	Cause Cause
	// Colour is the stone that fills the cell, and By the reply or better move.
	Colour board.Colour
	By     board.Move
}

// Explain returns a Mark for each empty cell that is not worth considering, in
// order of cell.
func (a *Analyser) Explain(stones []board.Colour, toPlay board.Colour, effort Effort) []Mark {
	a.board.Load(stones)
	a.board.Fill()
	clear(a.marks)
	v := a.Examine(toPlay, vc.Limits{}, effortLimits[effort])
	for _, change := range a.board.Changes() {
		a.marks[change.Cell] = Mark{Cause: Captured, Colour: change.Colour}
		if change.Reason == inferior.Dead {
			a.marks[change.Cell].Cause = Dead
		}
	}
	var marks []Mark
	for i, mark := range a.marks {
		if mark.Cell = board.Move(i); stones[i] != board.None || v.Moves.Has(mark.Cell) {
			continue
		}
		if mark.Cause == 0 {
			if v.Winner == toPlay {
				continue
			}
			mark.Cause = Outside
		}
		marks = append(marks, mark)
	}
	return marks
}

// Threats returns connections that win for a colour if it moves first. Unlike
// those of a Verdict they are for the stones as they are, with nothing filled in.
func (a *Analyser) Threats(stones []board.Colour, c board.Colour) []vc.Connection {
	a.board.Load(stones)
	empty := a.EmptyCells()
	return a.searchers[c].Search(a.board, c, effortLimits[Full], &empty).Threats
}

// Links returns a colour's full connections from an empty cell or one of its
// stones, with nothing filled in.
func (a *Analyser) Links(stones []board.Colour, c board.Colour, cell board.Move) []vc.Link {
	a.board.Load(stones)
	return a.searchers[c].Links(a.board, c, effortLimits[Full], cell)
}

// Bonds returns the full connections among a colour's groups and sides, with
// nothing filled in.
func (a *Analyser) Bonds(stones []board.Colour, c board.Colour) []vc.Bond {
	a.board.Load(stones)
	return a.searchers[c].Bonds(a.board, c, effortLimits[Full])
}
