package dfpn

import (
	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/inferior"
	"hexane/internal/knowledge/precedent"
	"hexane/internal/nn"
	"hexane/internal/support/zobrist"
)

// hexGame is a game that is Hex on its grid. Its positions are filled in, so
// that those which differ only in settled cells share a key.
type hexGame struct {
	shape    *board.Shape
	analyser *knowledge.Analyser
	board    *inferior.Board
	// library and guide are nil in a game that is not searched.
	library *precedent.Library
	guide   nn.Evaluator
	toPlay  board.Colour
	// path has the loaded position and each move since.
	path   []step
	stones []board.Colour
	moves  []board.Move
	scores []float32
	// lately has, by colour and cell, how often a move there has lately won.
	lately [3][]float32
}

type step struct {
	key uint64
	// from is the index of its first change on the board.
	from int
}

func newHexGame(shape *board.Shape, library *precedent.Library) *hexGame {
	analyser := knowledge.New(shape)
	analyser.Consult(library)
	return &hexGame{
		shape: shape, analyser: analyser, board: analyser.Board(), library: library,
		scores: make([]float32, shape.Cells()),
		lately: [3][]float32{board.Black: make([]float32, shape.Cells()), board.White: make([]float32, shape.Cells())},
	}
}

func (g *hexGame) load(pos board.Position) {
	g.stones = knowledge.Stones(g.stones, pos)
	g.loadStones(g.stones, pos.ToPlay())
}

func (g *hexGame) loadStones(stones []board.Colour, toPlay board.Colour) {
	g.toPlay = toPlay
	g.board.Load(stones)
	g.board.Fill()
	g.path = append(g.path[:0], step{zobrist.Stones(g.board.Stones()) ^ zobrist.Turn(toPlay), 0})
}

func (g *hexGame) key() uint64 { return g.path[len(g.path)-1].key }

func (g *hexGame) play(m board.Move) {
	from := len(g.board.Changes())
	g.board.Play(m, g.toPlay)
	g.toPlay = g.toPlay.Opponent()
	g.push(g.key()^zobrist.Turn(board.Black)^zobrist.Turn(board.White), from)
}

func (g *hexGame) undo() {
	g.pop()
	g.toPlay = g.toPlay.Opponent()
}

// push makes a step of the board's changes from an index on.
func (g *hexGame) push(key uint64, from int) {
	for _, change := range g.board.Changes()[from:] {
		key ^= zobrist.Stone(change.Cell, change.Colour)
	}
	g.path = append(g.path, step{key, from})
}

func (g *hexGame) pop() {
	last := len(g.path) - 1
	g.board.Undo(g.path[last].from)
	g.path = g.path[:last]
}

func (g *hexGame) restore(n *node) {
	from := len(g.board.Changes())
	for c := board.Black; c <= board.White; c++ {
		for cell := range n.filled[c].All() {
			why := inferior.Captured
			if n.filled[board.None].Has(cell) {
				why = inferior.Dead
			}
			g.board.Put(cell, c, why)
		}
	}
	g.push(g.key(), from)
}

func (g *hexGame) expand(n *node) {
	from := len(g.board.Changes())
	n.recalled = g.library.Update()
	v := g.analyser.Examine(g.toPlay, knowledge.MoverLimits, knowledge.OpponentLimits)
	g.push(g.key(), from)
	for _, change := range g.board.Changes()[from:] {
		if n.filled[change.Colour].Add(change.Cell); change.Reason == inferior.Dead {
			n.filled[board.None].Add(change.Cell)
		}
	}
	n.proof, n.mustPlay, n.best, n.narrowed = v.Proof, v.MustPlay, v.Key, len(v.Threats) > 0
	if v.Winner != board.None {
		if n.numbers = lost; v.Winner == g.toPlay {
			n.numbers = won
		}
		return
	}
	outlook := g.analyser.Rank(g.toPlay, g.scores)
	g.consultGuide(&outlook)
	g.dropMirrored(v, n)
	g.moves = g.moves[:0]
	for cell := range v.Moves.All() {
		g.moves = append(g.moves, cell)
		g.scores[cell] += float32(latelyWeight * g.lately[g.toPlay][cell])
	}
	knowledge.SortMoves(g.moves, g.scores)
	g.setFirstNumbers(n, outlook)
}

// dropMirrored keeps one of each set of moves that a symmetric position makes
// alike. The proof is then not worth mirroring: it takes every cell.
func (g *hexGame) dropMirrored(v *knowledge.Verdict, n *node) {
	stones := g.board.Stones()
	for _, image := range g.shape.Symmetries()[1:] {
		if !isSymmetric(image, stones) {
			continue
		}
		for cell := range v.Moves.All() {
			if image[cell] < cell && v.Moves.Has(image[cell]) {
				v.Moves.Remove(cell)
			}
		}
		for cell, stone := range stones {
			if stone == board.None {
				n.proof.Add(board.Move(cell))
			}
		}
	}
}

// isSymmetric reports whether a symmetry leaves the stones as they are.
func isSymmetric(image []board.Move, stones []board.Colour) bool {
	for cell, stone := range stones {
		if stones[image[cell]] != stone {
			return false
		}
	}
	return true
}

func (g *hexGame) report(n *node, observe func(Solved)) {
	observe(Solved{g.board.Stones(), g.toPlay, n.numbers == won, n.best, int64(n.work)})
}

func (g *hexGame) winner(moverWins bool) board.Colour {
	if moverWins {
		return g.toPlay
	}
	return g.toPlay.Opponent()
}

func (g *hexGame) leave(n *node, justSolved bool) {
	if justSolved {
		g.analyser.Shrink(&n.proof, g.winner(n.numbers == won))
		g.remember(n)
		g.noteWin(n)
		g.lift(&n.proof, n.numbers == won)
	}
	g.pop()
}

func (g *hexGame) lift(proof *cellset.Set, moverWins bool) {
	g.analyser.Lift(proof, g.winner(moverWins), g.path[len(g.path)-1].from)
}
