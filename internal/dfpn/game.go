package dfpn

import (
	"math"
	"math/bits"
	"slices"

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
	// recall applies to a restored node the proofs found since it was last seen.
	recall(n *node)
	// tighten looks at a node again after some of its moves have been refuted. It
	// may solve it, or put its moves in another order.
	tighten(n *node)
	// leave also puts the proof of a node that has just been solved in final form.
	leave(n *node, justSolved bool)
	// lift turns the proof of a solved position into one for the position
	// before the last play, or for the loaded one if nothing has been played.
	lift(proof *cellset.Set, moverWins bool)
	// focusPercent is the share of a node's moves, after the first, that is searched
	// at a time. With all of them, every node would look as hard to refute as the next.
	focusPercent() int
}

// infinite is the proof number of what cannot be proved.
const infinite = 1<<31 - 1

// everyCell is the proof that refutes no other move.
var everyCell = func() (all cellset.Set) {
	for i := range all {
		all[i] = math.MaxUint64
	}
	return all
}()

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
	// urgent, if not 0, is how many of the moves to search before any of the rest.
	urgent uint16
	// looksLost is the model's guess, and narrowed means that tighten is due.
	looksLost, narrowed bool
	// recalled is the serial number of the latest precedent that has been tried.
	recalled uint32
	// mustPlay is the cells where a move is not known to lose. Besides moves it
	// has those that were left out as no better than another.
	mustPlay cellset.Set
	// proof is the cells that the winner needs: the loser could have all others.
	// Before the node is solved it covers the moves refuted so far.
	proof cellset.Set
	// filled is the cells that expand filled in: those it found dead, and those
	// it gave to Black and to White.
	filled [3]cellset.Set
}

// inFocus returns how many of the node's moves are being searched, given the game's focusPercent.
func (n *node) inFocus(percent int) int {
	count := min(len(n.moves), 1+(len(n.moves)*percent+99)/100)
	if n.urgent > 0 {
		return min(count, int(n.urgent))
	}
	return count
}

// narrow records that every move outside some cells loses.
func (n *node) narrow(cells *cellset.Set) {
	n.mustPlay.Intersect(cells)
	n.moves, n.narrowed = slices.DeleteFunc(n.moves, func(c choice) bool { return !cells.Has(c.move) }), true
	if len(n.moves) == 0 {
		n.numbers = lost
	}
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
	if eighths := float64(8*math.Log2E*log) + 16.5; eighths < most {
		return cost(max(eighths, 0))
	}
	return most
}

func (c cost) number() uint32 { return (8 + uint32(c&7)) << (c >> 3) >> 2 }

// eighths returns about the logarithm of a number above 0, in eighths of a bit.
func eighths(n uint32) int {
	length := bits.Len32(n)
	return 8*length + int(uint64(n)<<4>>length) - 16
}
