package dfpn

import (
	"math"

	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// game is a position that a worker moves through. In every game the two
// players take turns, even where colours do not.
type game interface {
	load(pos board.Position)
	// key identifies the position. Positions with one key have one winner.
	key() uint64
	play(m board.Move)
	undo()
	// expand solves the position, or lists the moves to search, best first. It may
	// fill in cells, which restore fills in again, and leave takes out.
	expand(n *node)
	restore(n *node)
	// leave also puts the proof of a node that has just been solved in final form.
	leave(n *node, justSolved bool)
	// lift turns the proof of a solved position into one for the position
	// before the last play, or for the loaded one if nothing has been played.
	lift(proof *cellset.Set, moverWins bool)
}

// infinite is the proof number of what cannot be proved.
const infinite = 1<<31 - 1

// numbers estimate the work left to prove that the mover wins, and loses.
type numbers struct{ win, lose uint32 }

var (
	won  = numbers{0, infinite}
	lost = numbers{infinite, 0}
)

func (n numbers) solved() bool { return n.win == 0 || n.lose == 0 }

// node is what is known of a position.
type node struct {
	numbers
	// work counts the positions expanded below it.
	work uint32
	// best is the winning move, or else the one that took most work to refute.
	// It can be NoMove where no search was needed.
	best     board.Move
	bestWork uint32
	// refute is the cost of refuting a move that has not been looked at.
	refute cost
	// moves are those not yet refuted, best first.
	moves []choice
	// proof is the cells that the winner needs: the loser could have all others.
	// Before the node is solved it covers the moves refuted so far.
	proof cellset.Set
	// filled is the cells that expand filled in: those it found dead, and those
	// it gave to Black and to White.
	filled [3]cellset.Set
}

// choice is a move, with the odds against its being the one that wins.
type choice struct {
	move board.Move
	cost cost
}

// cost is a proof number on a logarithmic scale, in eighths of a bit.
type cost uint8

// toCost takes a natural logarithm. Proof numbers are whole, so 0 becomes 8, which
// leaves room for finer steps and for cheaper guesses.
func toCost(log float64) cost {
	const most = 160
	if eighths := 8*math.Log2E*log + 16.5; eighths < most { // an outside Order might give NaN
		return cost(max(eighths, 0))
	}
	return most
}

func (c cost) number() uint32 { return (8 + uint32(c&7)) << (c >> 3) >> 2 }
