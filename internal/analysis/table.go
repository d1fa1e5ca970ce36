package analysis

import (
	"cmp"
	"slices"

	"hexane/board"
)

// trustInSequel is the weight of what follows a search's choice against that
// search's own value. Below 1, one slip in a line does not decide the whole line.
const trustInSequel = 0.8

// node is what is known of a position, for the player to move.
type node struct {
	pos board.Position
	// guesses are the searches' choices. A second is the best of the other moves.
	guesses []guess
	edges   []edge
	// followed means that the engine's line from here has been played out.
	followed bool

	// winrate and line have the hindsight of all that follows in the table. The
	// line starts with the best move, and is empty once the game is over.
	winrate float64
	line    []board.Move
	proven  bool
	// inferred means that the win follows from the opponent's loss a move earlier,
	// and that the line is still an estimate.
	inferred bool
	// The solver has spent so many nodes here, and these are its proof numbers.
	nodes         int64
	toWin, toLose int
}

type guess struct {
	line    []board.Move
	winrate float64
}

type edge struct {
	move board.Move
	to   *node
}

func (n *node) known() bool { return n != nil && (n.proven || len(n.guesses) > 0) }
func (n *node) won() bool   { return n.proven && n.winrate == 1 }
func (n *node) lost() bool  { return n.proven && n.winrate == 0 }

// solved means that neither the value nor the line can change.
func (n *node) solved() bool { return n.proven && !n.inferred }

func (n *node) prove(won bool, line []board.Move) {
	n.proven, n.inferred, n.winrate, n.line = true, false, 0, line
	if won {
		n.winrate = 1
	}
}

func sameMove(a, b board.Move) bool { return a == b || a.IsSwap() && b.IsSwap() }

// after returns the node that a move leads to, or nil if the table has none.
func (n *node) after(move board.Move) *node {
	if i := slices.IndexFunc(n.edges, func(e edge) bool { return sameMove(e.move, move) }); i >= 0 {
		return n.edges[i].to
	}
	return nil
}

// options returns each move that has a value, with its line, the best first. The
// two players always take turns, even where a swap or a contract trades colours.
func (n *node) options() []guess {
	var options []guess
	for _, g := range n.guesses {
		if !n.after(g.line[0]).known() {
			options = append(options, g)
		}
	}
	for _, e := range n.edges {
		if !e.to.known() {
			continue
		}
		option := guess{[]board.Move{e.move}, 1 - e.to.winrate}
		if e.to.pos.Shape() == n.pos.Shape() { // a swap of pieces turns an uneven board round
			option.line = append(option.line, e.to.line...)
		}
		options = append(options, option)
	}
	slices.SortStableFunc(options, func(a, b guess) int { return cmp.Compare(b.winrate, a.winrate) })
	return options
}

// lookBack revalues a node by the nodes after it.
func (n *node) lookBack() {
	if n.solved() {
		return
	}
	options := n.options()
	for _, option := range options {
		if next := n.after(option.line[0]); next != nil && next.lost() {
			n.prove(true, option.line)
			return
		}
	}
	if !n.known() {
		return
	}
	if n.line = options[0].line; n.inferred {
		return
	}
	n.winrate = 0
	for _, option := range options {
		for _, g := range n.guesses {
			if sameMove(g.line[0], option.line[0]) {
				option.winrate = blend(g.winrate, option.winrate)
			}
		}
		n.winrate = max(n.winrate, option.winrate)
	}
}

func blend(own, sequel float64) float64 { return own + trustInSequel*(sequel-own) }

// foresight is a position's value by the engine's own line alone, for so many
// moves. It leaves out what the players showed by playing otherwise.
func (n *node) foresight(moves int) float64 {
	if n.proven {
		return n.winrate
	}
	g := n.guesses[0]
	if next := n.after(g.line[0]); moves > 0 && next.known() {
		return blend(g.winrate, 1-next.foresight(moves-1))
	}
	return g.winrate
}

// table holds the game's positions and the lines tried beside it, once each.
type table struct {
	byKey map[tableKey]*node
	// nodes are in order of moves played, so that every edge leads further on.
	nodes []*node
}

// tableKey counts the moves, since a swap of sides leaves the hash as it was.
type tableKey struct {
	hash  uint64
	moves int
}

func (t *table) at(pos board.Position) *node {
	key := tableKey{pos.Hash(), pos.Moves()}
	if t.byKey[key] == nil {
		n := &node{pos: pos}
		i, _ := slices.BinarySearchFunc(t.nodes, key.moves, func(n *node, moves int) int { return n.pos.Moves() - moves })
		t.byKey[key], t.nodes = n, slices.Insert(t.nodes, i, n)
	}
	return t.byKey[key]
}

// play returns the node after a move, and adds it if need be.
func (t *table) play(n *node, move board.Move) *node {
	if next := n.after(move); next != nil {
		return next
	}
	next := t.at(n.pos.After(move))
	if move != board.Pass || n.pos.InContract() { // any other pass is no move to recommend
		n.edges = append(n.edges, edge{move, next})
	}
	return next
}

// update carries what is known back to the earlier positions. One thing goes
// forward: any stone in a lost position leaves the opponent a win.
func (t *table) update() {
	for _, n := range t.nodes {
		for _, e := range n.edges {
			if n.lost() && e.move.IsCell() && e.to.known() && !e.to.proven {
				e.to.prove(true, e.to.line)
				e.to.inferred = true
			}
		}
	}
	for _, n := range slices.Backward(t.nodes) {
		n.lookBack()
	}
}
