package dfpn

import (
	"math/rand/v2"

	"hexane/board"
	"hexane/internal/cellset"
	"hexane/internal/inferior"
	"hexane/internal/knowledge"
	"hexane/internal/vc"
)

// hexGame is a game that is Hex on its grid. Its positions are filled in, so
// that those which differ only in settled cells share a key.
type hexGame struct {
	shape    *board.Shape
	analyser *knowledge.Analyser
	board    *inferior.Board
	order    Order
	toPlay   board.Colour
	// codes are the Zobrist codes by cell and colour.
	codes [][3]uint64
	// path has the loaded position and each move since.
	path   []step
	stones []board.Colour
	moves  []board.Move
	scores []float32
}

type step struct {
	key uint64
	// from is the index of its first change on the board.
	from int
}

const whiteToPlay = 0x9e3779b97f4a7c15

func newHexGame(analyser *knowledge.Analyser, shape *board.Shape, order Order) *hexGame {
	g := &hexGame{
		shape: shape, analyser: analyser, board: analyser.Board(), order: order,
		codes: make([][3]uint64, shape.Cells()), scores: make([]float32, shape.Cells()),
	}
	random := rand.NewPCG(1, 2)
	for cell := range g.codes {
		g.codes[cell] = [3]uint64{board.Black: random.Uint64(), board.White: random.Uint64()}
	}
	return g
}

func (g *hexGame) load(pos board.Position) {
	g.stones, g.toPlay = knowledge.Stones(g.stones, pos), pos.ToPlay()
	g.board.Load(g.stones)
	g.board.Fill()
	key := uint64(1)
	if g.toPlay == board.White {
		key ^= whiteToPlay
	}
	for cell, c := range g.board.Stones() {
		key ^= g.codes[cell][c]
	}
	g.path = append(g.path[:0], step{key, 0})
}

func (g *hexGame) key() uint64 { return g.path[len(g.path)-1].key }

func (g *hexGame) play(m board.Move) {
	next := step{g.key() ^ whiteToPlay, len(g.board.Changes())}
	g.board.Play(m, g.toPlay)
	for _, change := range g.board.Changes()[next.from:] {
		next.key ^= g.codes[change.Cell][change.Colour]
	}
	g.path, g.toPlay = append(g.path, next), g.toPlay.Opponent()
}

func (g *hexGame) undo() {
	last := len(g.path) - 1
	g.board.Undo(g.path[last].from)
	g.path, g.toPlay = g.path[:last], g.toPlay.Opponent()
}

func (g *hexGame) expand(n *node) {
	limits := vc.Limits{Fulls: knowledge.Tune[0], Semis: knowledge.Tune[1], Steps: 100_000}
	// Had the mover a winning connection, the last move would have been outside
	// the must-play region. So only a root needs to look for one.
	var own vc.Limits
	if len(g.path) == 1 || knowledge.Tune[2] == 1 {
		own = limits
	}
	v := g.analyser.Examine(g.toPlay, own, limits)
	n.proof, n.best = v.Proof, v.Key
	if v.Winner != board.None {
		if n.numbers = lost; v.Winner == g.toPlay {
			n.numbers = won
		}
		return
	}
	if g.order != nil {
		g.order(g.board.Stones(), g.toPlay, g.scores)
	} else {
		g.analyser.Rank(g.toPlay, g.scores)
	}
	g.dropMirrored(v, n)
	g.moves = g.moves[:0]
	for cell := range v.Moves.All() {
		g.moves = append(g.moves, cell)
	}
	knowledge.SortMoves(g.moves, g.scores)
	for _, m := range g.moves {
		n.moves = append(n.moves, choice{m, 1})
	}
}

// dropMirrored keeps one of each set of moves that a symmetric position makes
// alike. The proof is then not worth mirroring: it takes every cell.
func (g *hexGame) dropMirrored(v *knowledge.Verdict, n *node) {
	stones := g.board.Stones()
	for _, image := range g.shape.Symmetries()[1:] {
		if !keeps(image, stones) {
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

// keeps reports whether a symmetry leaves the stones as they are.
func keeps(image []board.Move, stones []board.Colour) bool {
	for cell, stone := range stones {
		if stones[image[cell]] != stone {
			return false
		}
	}
	return true
}

func (g *hexGame) winner(moverWins bool) board.Colour {
	if moverWins {
		return g.toPlay
	}
	return g.toPlay.Opponent()
}

func (g *hexGame) shrink(n *node) {
	if knowledge.Tune[3] == 0 {
		g.analyser.Shrink(&n.proof, g.winner(n.numbers == won))
	}
}

func (g *hexGame) lift(proof *cellset.Set, moverWins bool) {
	g.analyser.Lift(proof, g.winner(moverWins), g.path[len(g.path)-1].from)
}
