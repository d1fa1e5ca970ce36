package dfpn

import (
	"slices"

	"hexane/board"
)

// reported turns a position's key into the one for a result proved elsewhere.
// Such a result does not say which cells its winner needs. In the middle of a
// proof it would therefore refute no other move, and would spoil every proof above
// it. So the solver takes it as the answer only at the root, and as a hint below.
const reported = 0x9e3779b97f4a7c15

// Proofs lets one goroutine read and add to a Solver's table, even while the
// Solver runs. So a tree search and the solver each know what the other proved.
type Proofs struct {
	table *table
	game  *hexGame
	node  node
}

// Proofs returns a new way into the table, which lasts until the Solver is given
// another shape. It returns nil unless the shape is Hex on its grid. Like Solve,
// it must not be called while the Solver runs.
func (s *Solver) Proofs(shape *board.Shape) *Proofs {
	if s.prepare(shape); s.analyser == nil {
		return nil
	}
	return &Proofs{table: s.table, game: newHexGame(shape, nil)}
}

// Find takes the stones by cell, and returns the winner or None. The move wins
// for the mover, or else resists longest. It is NoMove where connections alone
// decide the game.
func (p *Proofs) Find(stones []board.Colour, toPlay board.Colour) (winner board.Colour, move board.Move) {
	p.game.loadStones(stones, toPlay)
	if !p.table.result(p.game.key(), &p.node) {
		return board.None, board.NoMove
	}
	return p.game.winner(p.node.numbers == won), p.node.best
}

// Add records a result that was proved elsewhere, without the swap rule and over
// every legal move. If the mover is the winner, the move must win.
func (p *Proofs) Add(stones []board.Colour, toPlay, winner board.Colour, move board.Move) {
	p.game.loadStones(stones, toPlay)
	filled := p.game.board.Stones()
	if !move.IsCell() || filled[move] != board.None {
		if move = board.NoMove; winner == toPlay {
			return // the table holds only moves that can be played once cells are filled in
		}
	}
	n := node{numbers: lost, best: move, work: 1, proof: p.game.analyser.EmptyCells()}
	if winner == toPlay {
		n.numbers = won
	}
	p.table.save(p.game.key()^reported, &n, false)
}

// result reads a position that is solved, by the solver or elsewhere.
func (t *table) result(key uint64, n *node) bool {
	return t.read(key, n) && n.solved() || t.read(key^reported, n)
}

// takeHint steers a new node by a result that was proved elsewhere.
func (w *worker) takeHint(f *frame) {
	if f.solved() || !w.table.read(f.key^reported, &w.known) {
		return
	}
	if f.looksLost = w.known.numbers == lost; f.looksLost {
		f.refute = 0
	} else if i := slices.IndexFunc(f.moves, func(c choice) bool { return c.move == w.known.best }); i >= 0 {
		copy(f.moves[1:], f.moves[:i])
		f.moves[0] = choice{move: w.known.best}
	}
}
