package uct

import (
	"cmp"
	"math"

	"hexane/board"
	"hexane/internal/mcts/uct/simd"
)

// moveStats is one row of a node's table, copied out for a report.
type moveStats struct {
	move               board.Move
	won                bool
	link, visits, wins int32
	rave, prior        float64
}

// movesOf appends the moves of a node that are not pruned.
func (t *Tree) movesOf(id int32, moves []moveStats) []moveStats {
	n, table := t.arena.node(id), t.arena.table(id)
	n.mu.Lock()
	defer n.mu.Unlock()
	visits, wins := table.Column(simd.Visits), table.Column(simd.Wins)
	raveVisits, raveWins := table.Column(simd.RaveVisits), table.Column(simd.RaveWins)
	for cell, link := range table.Column(simd.Links) {
		won := n.proof.Load() > 0 && n.win == board.Move(cell)
		if won || link >= 0 || isLost(link) {
			rave := float64(raveWins[cell]) / float64(raveVisits[cell])
			// Without knowledge all moves get the same share.
			prior := max(float64(math.Float32frombits(uint32(table.Column(simd.Priors)[cell]))), 1e-9)
			moves = append(moves, moveStats{board.Move(cell), won, link, visits[cell], wins[cell], rave, prior})
		}
	}
	return moves
}

// winrate leans on RAVE for a move with few visits of its own.
func (m moveStats) winrate() float64 {
	const raveWeight = 16
	switch {
	case m.won:
		return 1
	case isLost(m.link):
		return 0
	}
	return (float64(m.wins) + float64(raveWeight*m.rave)) / (float64(m.visits) + raveWeight)
}

// compare puts the better move first.
func (m moveStats) compare(other moveStats) int {
	return cmp.Or(cmp.Compare(other.rank(), m.rank()), cmp.Compare(other.visits, m.visits), cmp.Compare(other.rave, m.rave))
}

// rank is highest for a win, then for any open move, then for a slow loss.
func (m moveStats) rank() int32 {
	const open = 1 << 20
	switch {
	case m.won:
		return open + 1
	case isLost(m.link):
		return lostIn(m.link)
	}
	return open
}
