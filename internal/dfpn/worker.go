package dfpn

import (
	"hexane/board"
	"hexane/internal/knowledge/cellset"
)

// worker is one thread's search. Workers share only the table and the run.
type worker struct {
	game    game
	table   *table
	run     *run
	observe func(Solved)
	// frames has the nodes from the root to the current one.
	frames []*frame
	// nodes counts its expansions, and it returns to the root at pause.
	nodes, pause int64
	// solvedUnderOthers is the run's count when the worker last looked. It leaves
	// every frame deeper than leaveTo.
	solvedUnderOthers uint64
	leaveTo           int
	// proof and known are room to read the table into.
	proof cellset.Set
	known node
}

// frame is a node that a worker is inside.
type frame struct {
	node
	key uint64
	// children match the first of node.moves: those looked at so far.
	children     []child
	focusPercent int
}

func (f *frame) focus() int { return f.inFocus(f.focusPercent) }

type child struct {
	summary
	key uint64
	// penalty is the factor on the work that the move seems to need to win.
	penalty uint64
}

// noDepth is deeper than any frame.
const noDepth = 1 << 30

// solve searches the game's position until it is solved, the run stops, or about
// so many positions have been expanded.
func (w *worker) solve(nodes int64) *node {
	if w.table.result(w.game.key(), &w.known) {
		return &w.known
	}
	w.pause, w.leaveTo = w.nodes+nodes, noDepth
	return &w.search(0, numbers{infinite, infinite}).node
}

// search works on the current position until one of its numbers reaches the
// limit for it.
func (w *worker) search(depth int, limit numbers) *frame {
	if depth == len(w.frames) {
		w.frames = append(w.frames, &frame{focusPercent: w.game.focusPercent()})
	}
	f, start := w.frames[depth], w.nodes
	f.key, f.children = w.game.key(), f.children[:0]
	known := w.table.enter(f.key, &f.node)
	wasSolved := f.solved()
	if known {
		if w.game.restore(&f.node); !wasSolved {
			w.game.recall(&f.node)
		}
	} else {
		w.game.expand(&f.node)
		w.takeHint(f)
		w.nodes++
		w.run.count()
	}
	for !f.solved() {
		if w.refresh(f); f.solved() || f.win >= limit.win || f.lose >= limit.lose || w.interrupted(depth) {
			break
		}
		if len(w.run.workers) > 1 {
			w.table.save(f.key, &f.node, false)
		}
		i, childLimit := f.choose(limit)
		w.game.play(f.moves[i].move)
		below := w.search(depth+1, childLimit)
		f.children[i].numbers, f.children[i].work = below.numbers, below.work
		if below.solved() {
			w.absorb(f, i, &below.proof)
		}
		w.game.undo()
	}
	f.work = uint32(min(int64(f.work)+w.nodes-start, infinite))
	justSolved := f.solved() && !wasSolved
	if justSolved {
		f.moves = f.moves[:0]
		if g, ok := w.game.(*hexGame); ok && w.observe != nil {
			g.report(&f.node, w.observe)
		}
	}
	w.game.leave(&f.node, justSolved)
	if others := w.table.save(f.key, &f.node, true); others > 0 && f.solved() {
		w.run.solvedUnderOthers.Add(1)
	}
	return f
}

// refresh reads the children in focus from the table, and sets the node's numbers.
func (w *worker) refresh(f *frame) {
	for i := 0; i < f.focus() && !f.solved(); i++ {
		if f.narrowed {
			f.narrowed, f.children = false, f.children[:0]
			if w.game.tighten(&f.node); f.solved() {
				break
			}
		}
		if i == len(f.children) {
			w.game.play(f.moves[i].move)
			guess := numbers{f.refute.number(), f.moves[i].cost.number()}
			f.children = append(f.children, child{summary: summary{numbers: guess}, key: w.game.key()})
			w.game.undo()
		}
		c := &f.children[i]
		if w.table.peek(c.key, &c.summary, &w.proof); c.solved() {
			w.game.play(f.moves[i].move)
			w.absorb(f, i, &w.proof)
			w.game.undo()
			i = -1
		}
	}
	if !f.solved() {
		f.weigh()
	}
}

// absorb takes in the result of a solved child, whose move has been played. A
// refutation also refutes every move outside its proof.
func (w *worker) absorb(f *frame, i int, proof *cellset.Set) {
	c, move := f.children[i], f.moves[i].move
	w.game.lift(proof, c.numbers == won)
	if c.numbers == lost {
		f.numbers, f.best, f.proof = won, move, *proof
		f.proof.Add(move)
		return
	}
	if c.work >= f.bestWork {
		f.best, f.bestWork = move, c.work
	}
	f.proof.Unite(proof)
	proof.Remove(move)
	f.narrow(proof)
}

// interrupted reports whether to leave the frame at a depth: because the search
// is over, or another worker has solved a node on the way to it.
func (w *worker) interrupted(depth int) bool {
	if count := w.run.solvedUnderOthers.Load(); count != w.solvedUnderOthers {
		w.solvedUnderOthers = count
		for d, f := range w.frames[:depth+1] {
			seen := summary{numbers: numbers{1, 1}}
			if w.table.peek(f.key, &seen, &w.proof); seen.solved() {
				w.leaveTo = min(w.leaveTo, d-1)
				break
			}
		}
	}
	if depth > w.leaveTo {
		return true
	}
	w.leaveTo = noDepth
	w.run.poll(w)
	return w.nodes >= w.pause || w.run.stopped.Load()
}

// line follows the table's best moves from a position.
func (w *worker) line(pos board.Position) []board.Move {
	w.game.load(pos)
	var line []board.Move
	var n node
	for w.table.result(w.game.key(), &n) && n.best != board.NoMove {
		line = append(line, fromCell(pos.Shape(), n.best))
		w.game.restore(&n)
		w.game.play(n.best)
	}
	return line
}
