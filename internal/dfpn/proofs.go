package dfpn

import "hexane/board"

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
	if !p.table.read(p.game.key(), &p.node) || !p.node.solved() {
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
	// Nobody knows which cells the winner needs, so the proof takes them all.
	n := node{numbers: lost, best: move, work: 1, proof: p.game.analyser.EmptyCells()}
	if winner == toPlay {
		n.numbers = won
	}
	p.table.enter(p.game.key(), &p.node)
	p.table.save(p.game.key(), &n, true)
}
