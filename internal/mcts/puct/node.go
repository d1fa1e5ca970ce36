package puct

import (
	"cmp"
	"math"

	"hexane/board"
)

// outcome is what is proved about a move, for the player who makes it.
type outcome int8

const (
	lost outcome = iota - 1
	open
	won
)

func (o outcome) winrate() float32 { return float32(o+1) / 2 }

// winner names the colour that wins after a move by mover, or None.
func (o outcome) winner(mover board.Colour) board.Colour {
	switch o {
	case won:
		return mover
	case lost:
		return mover.Opponent()
	}
	return board.None
}

// stage is how far a node has come.
type stage uint8

const (
	// partial nodes have their likeliest children at most.
	partial stage = iota
	// studying nodes are being completed by a worker.
	studying
	// complete nodes have a winning reply among their children, if there is one.
	complete
	// moved nodes have been copied into a new family, to the index in first.
	moved
)

// node is a move and the position after it. Its children, a family, lie side by
// side in the arena, likeliest first.
type node struct {
	// mean is the win rate of the player who made the move.
	mean   float32
	prior  float32
	visits int32
	first  int32
	count  int16
	move   board.Move
	// pending counts the simulations under way through here.
	pending int16
	outcome outcome
	stage   stage
}

// longestMemory keeps each new result large enough to move a float32 mean.
const longestMemory = 1 << 18

// record adds the result of one simulation.
func (n *node) record(winrate float32) {
	if n.visits < math.MaxInt32 {
		n.visits++
	}
	n.mean += (winrate - n.mean) / float32(min(n.visits, longestMemory))
}

// settle proves a node if its children allow.
func (n *node) settle(family []node) {
	allLost := n.stage == complete
	for i := range family {
		if family[i].outcome == won {
			n.outcome = lost
			return
		}
		allLost = allLost && family[i].outcome == lost
	}
	if allLost {
		n.outcome = won
	}
}

// better orders moves best first. The win that took the fewest visits to prove
// tends to be the shortest, and the loss that took the most the longest.
func better(a, b node) int {
	if a.outcome == won && b.outcome == won {
		return cmp.Compare(a.visits, b.visits)
	}
	return cmp.Or(cmp.Compare(b.outcome, a.outcome), cmp.Compare(b.visits, a.visits),
		cmp.Compare(b.mean, a.mean), cmp.Compare(b.prior, a.prior))
}
