// Package strategy writes out how a solved position is won, as variations that a
// person can follow and check.
package strategy

import (
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/record"
	"hexane/solve"
)

// Limits bound the variations, by the moves in any one and the moves in all.
type Limits struct{ Depth, Moves int }

// Solve solves a position, and may give up.
type Solve func(board.Position) solve.Result

// The comments that say what the variations leave out.
const (
	sameAnswer = "The same move wins against: "
	howToRead  = "A variation also serves the defences that its comment lists. If the loser plays one of those, " +
		"and later the defence that is shown, read on as if the two had come in the other order."
	leftOff = "The winner is proven, but the rest is not written out."
)

// branch is a position in which the loser is to play.
type branch struct {
	node *record.Node
	// pos has a loser's stone on each cell of conceded too: the defences that share
	// this variation. The loser may hold any of them, so the winner must do without.
	pos      board.Position
	conceded []board.Move
	depth    int
}

// Write returns the game that led to a position, followed by the winner's move
// in each position and a variation for each defence. Defences that have one answer
// share a variation. It goes level by level, so the limits cut all lines alike.
// root is the position's result, which has a winner.
func Write(pos board.Position, root solve.Result, prove Solve, limits Limits) (game *record.Game, whole bool, err error) {
	if game, err = record.FromPosition(pos); err != nil {
		return nil, false, err
	}
	line := game.MainLine()
	first, room := branch{node: line[len(line)-1], pos: pos}, limits.Moves
	first.node.Set("C", fmt.Sprintf("The winner with perfect play is %s. The variations show how.\n%s", root.Winner, howToRead))
	if pos.Winner() == board.None && root.Winner == pos.ToPlay() {
		first, room = branch{first.node.Add(pos.ToPlay(), root.Move), pos.After(root.Move), nil, 1}, room-1
	}
	whole = true
	for queue := []branch{first}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		if b.pos.Winner() != board.None {
			continue
		}
		var next []branch
		if b.depth+2 <= limits.Depth && b.pos.Moves()+2 <= record.MaxMoves && room > 0 {
			next = b.defences(prove, &room)
		}
		if queue = append(queue, next...); len(b.node.Children) == 0 {
			whole = false
			b.node.Set("C", strings.TrimSpace(b.node.Get("C")+"\n"+leftOff))
		}
	}
	return game, whole, nil
}

// defences adds every defence and its answer, the most stubborn first, and
// returns the positions after them. If they do not all fit in the room, or the
// solver gives up, it adds none and leaves no room.
func (b branch) defences(prove Solve, room *int) (next []branch) {
	var variations record.Node
	open, stubborn := b.pos.Legal(), prove(b.pos).Move
	for len(open) > 0 {
		i := max(slices.Index(open, stubborn), 0)
		defence, after := variations.Add(b.pos.ToPlay(), open[i]), b.pos.After(open[i])
		if open, *room = slices.Delete(open, i, i+1), *room-1; after.Winner() != board.None {
			continue // in Unlur a move can lose at once
		}
		r := prove(after)
		if *room--; *room < 0 || r.Winner == board.None {
			*room = 0
			return nil
		}
		answer := defence.Add(after.ToPlay(), r.Move)
		following := branch{answer, after.After(r.Move), slices.Clone(b.conceded), b.depth + 2}
		open = slices.DeleteFunc(open, func(m board.Move) bool {
			same := m.IsCell() && r.Needs(r.Move) && !r.Needs(m)
			if same {
				_ = following.pos.Set(m, b.pos.ToPlay()) // m is a cell of this board
				following.conceded = append(following.conceded, m)
			}
			return same
		})
		// Any variation answers a cell that was conceded before, so the first one does.
		alike := following.conceded
		if len(next) > 0 {
			alike = alike[len(b.conceded):]
		}
		next = append(next, following)
		if len(alike) > 0 {
			answer.Set("C", sameAnswer+strings.Join(b.pos.Shape().Names(slices.Sorted(slices.Values(alike))), " "))
		}
	}
	if *room < 0 {
		return nil
	}
	b.node.Children = variations.Children
	return next
}
