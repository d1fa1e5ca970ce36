package dfpn

import (
	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/cellset"
)

// rulesGame is any game, played by its rules. It prunes only what holds for all
// of them: take a win, never complete the opponent's goal, and stop a threat to
// win at once.
type rulesGame struct {
	shape *board.Shape
	judge func(board.Position) board.Colour
	// monotone means that a stone never hurts its owner. Only then can a proof
	// leave cells out; otherwise it holds them all, and refutes no other move.
	monotone bool
	path     []board.Position
	stones   []board.Colour
	moves    []board.Move
	// scores has one more place than there are cells, for a pass.
	scores []float32
}

func newRulesGame(shape *board.Shape, judge func(board.Position) board.Colour) *rulesGame {
	rules := shape.Rules()
	return &rulesGame{
		shape: shape, judge: judge, monotone: !rules.OwnGoals && !rules.Contract,
		scores: make([]float32, shape.Cells()+1),
	}
}

// passCell stands for Pass inside the search, where moves are members of sets.
func passCell(shape *board.Shape) board.Move { return board.Move(shape.Cells()) }

// setMembers returns how many members a set of moves can have.
func setMembers(shape *board.Shape) int {
	if shape.Rules().Contract {
		return int(passCell(shape)) + 1
	}
	return shape.Cells()
}

// fromCell undoes passCell.
func fromCell(shape *board.Shape, m board.Move) board.Move {
	if m == passCell(shape) {
		return board.Pass
	}
	return m
}

// focusPercent is wider than in Hex, since the rules say little of which moves are likely.
func (g *rulesGame) focusPercent() int { return 30 }

func (g *rulesGame) top() *board.Position    { return &g.path[len(g.path)-1] }
func (g *rulesGame) load(pos board.Position) { g.path = append(g.path[:0], pos) }
func (g *rulesGame) key() uint64             { return g.top().Hash() }
func (g *rulesGame) undo()                   { g.path = g.path[:len(g.path)-1] }
func (g *rulesGame) restore(*node)           {}
func (g *rulesGame) recall(*node)            {}
func (g *rulesGame) tighten(*node)           {}
func (g *rulesGame) leave(*node, bool)       {}

// The search adds a winning move to its proof, and nothing else is filled.
func (g *rulesGame) lift(*cellset.Set, bool) {}

func (g *rulesGame) play(m board.Move) {
	g.path = append(g.path, *g.top())
	pos := g.top()
	mover := pos.ToPlay()
	// The moves are legal. Set spares the history that Play allocates.
	if pos.InContract() {
		_ = pos.Play(mover, fromCell(g.shape, m))
		return
	}
	_ = pos.Set(m, mover)
	pos.SetToPlay(mover.Opponent())
}

func (g *rulesGame) winnerAfter(cell board.Move, c board.Colour) board.Colour {
	pos := *g.top()
	_ = pos.Set(cell, c)
	return g.judge(pos)
}

func (g *rulesGame) expand(n *node) {
	pos := g.top()
	g.stones, g.moves = knowledge.Stones(g.stones, *pos), g.moves[:0]
	if !g.monotone {
		n.proof = everyCell
	}
	if pos.InContract() {
		for _, m := range pos.Legal() {
			if m == board.Pass {
				m = passCell(g.shape)
			}
			g.moves = append(g.moves, m)
		}
	} else if g.listMoves(n); n.solved() {
		return
	}
	for _, m := range g.moves {
		g.scores[m] = g.contacts(m)
	}
	knowledge.SortMoves(g.moves, g.scores)
	for _, m := range g.moves {
		n.moves = append(n.moves, choice{move: m})
	}
}

// listMoves finds the moves that do not lose at once, or solves the node.
func (g *rulesGame) listMoves(n *node) {
	mover := g.top().ToPlay()
	opponent := mover.Opponent()
	threats, block := 0, board.NoMove
	for i, stone := range g.stones {
		cell := board.Move(i)
		if stone != board.None {
			continue
		}
		outcome := g.winnerAfter(cell, mover)
		if outcome == mover {
			n.numbers, n.best = won, cell
			n.proof.Add(cell)
			return
		}
		if outcome == board.None {
			g.moves = append(g.moves, cell)
		}
		if threats < 2 && g.winnerAfter(cell, opponent) == opponent {
			threats++
			n.proof.Add(cell)
			if outcome == board.None {
				block = cell
			}
		}
	}
	switch {
	case threats == 1 && block.IsCell():
		g.moves = append(g.moves[:0], block)
	case threats > 0 || len(g.moves) == 0:
		n.numbers, n.best = lost, block
	}
}

// contacts counts the changes of colour around a cell, as a guess at how much
// it joins and cuts.
func (g *rulesGame) contacts(m board.Move) float32 {
	if m == passCell(g.shape) {
		return 0
	}
	var count float32
	around := g.shape.Neighbours(m)
	for d, cell := range around {
		if next := around[(d+1)%6]; cell.IsCell() && next.IsCell() {
			if g.stones[cell] != g.stones[next] {
				count++
			} else if g.stones[cell] == board.None {
				count += 0.75
			}
		}
	}
	return count
}
