// Package dfpn solves positions exactly, by depth-first proof-number search.
package dfpn

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/knowledge/precedent"
	"hexane/internal/support/memory"
)

// Options configure a Solver.
type Options struct {
	// Threads is the number of workers; 0 means every CPU the process may use.
	Threads int
	// Memory bounds the table, in bytes; 0 means 1 GiB. It is taken as needed.
	Memory int64
	// Judge, if not nil, replaces the shape's rule for who has won. Under it a stone
	// must never hurt its owner. It is for Solve only, which then knows nothing of Hex.
	Judge func(board.Position) board.Colour
	// Observe, if not nil, is called by the workers for each Hex position that
	// they solve. The solver's own ordering is learned from these.
	Observe func(Solved)
}

// Solved is a position inside a search. Stones is valid only during the call.
type Solved struct {
	Stones    []board.Colour
	ToPlay    board.Colour
	MoverWins bool
	Move      board.Move
	Nodes     int64
}

// Limits end a call early, as does its context.
type Limits struct {
	// Nodes, if not 0, bounds the positions analysed. With one thread the
	// result then repeats exactly.
	Nodes int64
	// Threads, if not 0, uses only so many of the Solver's workers. One is the
	// caller's goroutine.
	Threads int
	// Progress, if not nil, gets the result so far about every Interval
	// (100 ms if 0). Calls never overlap, and end before the solver returns.
	Progress func(Result)
	Interval time.Duration
}

// Result is what has been proved.
type Result struct {
	// Winner is the colour that wins with perfect play, or None if unknown.
	Winner board.Colour
	// Move wins if the player to move does, and resists longest if they lose.
	// It is NoMove if the winner is unknown or the game is over.
	Move board.Move
	// PV is a line of best play that starts with Move. It may stop once
	// virtual connections decide the game.
	PV []board.Move
	// Winning, Losing and Unsolved share out the legal moves, in order of cell.
	// Solve stops at one winning move, and its progress leaves all three empty.
	Winning, Losing, Unsolved []board.Move
	// Proof, which only Solve gives, is the empty cells that the winner needs: the
	// loser could have all the others. If Move is among them, it would still win.
	Proof cellset.Set
	// ToWin and ToLose are the proof numbers of a position that Solve has left
	// unknown. They grow with the work left to prove that the mover wins, and loses.
	ToWin, ToLose int
	Nodes         int64
	Elapsed       time.Duration
}

// Solver solves positions of any shape, one at a time, and keeps its table
// from one call to the next.
type Solver struct {
	options  Options
	shape    *board.Shape
	table    *table
	workers  []*worker
	exchange *precedent.Exchange
	// analyser is nil under a Judge, which sets byRules, or if the game is not Hex
	// on its grid.
	byRules  bool
	analyser *knowledge.Analyser
}

// libraryPart divides the memory to give that of the workers' precedents.
const libraryPart = 16

// New returns a Solver. It is cheap: memory is taken when solving.
func New(options Options) *Solver {
	if options.Threads <= 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	if options.Memory <= 0 {
		options.Memory = memory.Default
	}
	s := &Solver{options: options, byRules: options.Judge != nil}
	if !s.byRules {
		s.options.Judge = board.Position.Winner
	}
	return s
}

// Solve finds who wins pos, without the swap rule.
func (s *Solver) Solve(ctx context.Context, pos board.Position, limits Limits) Result {
	r := s.start(ctx, pos, limits)
	if r.winner != board.None {
		return r.result()
	}
	var once sync.Once
	var root node
	var open numbers
	r.execute(func(w *worker) {
		w.game.load(pos)
		for !r.stopped.Load() {
			if n := w.solve(math.MaxInt32); n.solved() {
				r.stopped.Store(true)
				once.Do(func() {
					w.game.lift(&n.proof, n.numbers == won)
					root = node{numbers: n.numbers, best: n.best, proof: n.proof}
				})
			} else if w == r.workers[0] {
				open = n.numbers
			}
		}
	})
	result := r.result()
	result.Unsolved, result.Proof = pos.Legal(), root.proof
	switch root.numbers {
	case won:
		result.Winner = pos.ToPlay()
		s.addLine(&result, pos, fromCell(s.shape, root.best))
		result.Winning = []board.Move{result.Move}
		result.Unsolved = slices.DeleteFunc(result.Unsolved, func(m board.Move) bool { return m == result.Move })
	case lost:
		result.Winner, result.Losing, result.Unsolved = pos.ToPlay().Opponent(), result.Unsolved, nil
		s.addLine(&result, pos, fromCell(s.shape, root.best))
	default:
		result.ToWin, result.ToLose = int(open.win), int(open.lose)
	}
	return result
}

// SolveAll finds the value of every legal move as well.
func (s *Solver) SolveAll(ctx context.Context, pos board.Position, limits Limits) Result {
	r := s.start(ctx, pos, limits)
	if r.winner != board.None {
		return r.result()
	}
	r.survey = newSurvey(pos)
	r.execute(func(w *worker) { r.survey.work(w) })
	result := r.result()
	if result.Winner != board.None {
		s.addLine(&result, pos, r.survey.best(result.Winner == pos.ToPlay()))
	}
	return result
}

func (s *Solver) start(ctx context.Context, pos board.Position, limits Limits) *run {
	s.prepare(pos.Shape())
	threads := min(cmp.Or(limits.Threads, s.options.Threads), s.options.Threads)
	for len(s.workers) < threads {
		s.workers = append(s.workers, &worker{game: s.newGame(), table: s.table, observe: s.options.Observe})
	}
	s.table.calls.Add(1)
	return newRun(ctx, pos, s.options.Judge(pos), limits, s.workers[:threads])
}

// prepare starts an empty table if the shape is new.
func (s *Solver) prepare(shape *board.Shape) {
	if shape == s.shape {
		return
	}
	large := s.table != nil && s.table.grown()
	s.shape, s.table, s.workers = shape, newTable(s.options.Memory-s.options.Memory/libraryPart, setWords(shape)), nil
	if large {
		runtime.GC() // or the old table would count against the bound
	}
	if s.analyser, s.exchange = nil, new(precedent.Exchange); !s.byRules {
		s.analyser = knowledge.New(shape)
	}
}

// setWords is the width of a set of cells in the table.
func setWords(shape *board.Shape) int { return (setMembers(shape) + 63) / 64 }

func (s *Solver) newGame() game {
	if s.analyser != nil {
		return newHexGame(s.shape, precedent.New(s.shape, s.exchange, s.options.Memory/libraryPart/int64(s.options.Threads)))
	}
	return newRulesGame(s.shape, s.options.Judge)
}

// addLine sets the move and the line of a solved position, given the move that
// the search found, if it needed one.
func (s *Solver) addLine(result *Result, pos board.Position, move board.Move) {
	mover := pos.ToPlay()
	if s.analyser != nil {
		// A win that connections show is the short way to win.
		stones := knowledge.Stones(nil, pos)
		if known := s.analyser.Analyse(stones, mover, knowledge.Quick); known.Winner == mover {
			if short := known.Moves[0]; short != move {
				move, result.Proof = short, s.analyser.Proof()
				result.Proof.Add(move)
			}
		} else if move == board.NoMove {
			move = s.analyser.Analyse(stones, mover, knowledge.Full).Moves[0]
		}
	} else if move == board.NoMove {
		move = pos.Legal()[0]
	}
	result.Move, result.PV = move, []board.Move{move}
	// Solve reaches the next position by the move, and SolveAll loads it, which
	// can fill it in differently.
	if line := s.workers[0].line(pos); len(line) > 0 && line[0] == move {
		result.PV = line
	} else if next := pos.After(move); s.options.Judge(next) == board.None {
		result.PV = append(result.PV, s.workers[0].line(next)...)
	}
}
