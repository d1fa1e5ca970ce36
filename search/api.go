// Package search chooses moves: a parallel Monte-Carlo tree search, with
// proofs, time control, playing levels and the swap rule.
package search

import (
	"fmt"
	"strings"
	"time"

	"hexane/board"
	"hexane/solve"
)

// Evaluator is how the search judges positions. The zero value is Auto.
type Evaluator int

// The evaluators.
const (
	Auto     Evaluator = iota // the stronger one for the board
	Playouts                  // random games to the end
	Net                       // the neural network; Hex and Rectangle Hex only
)

var evaluatorNames = []string{"auto", "playouts", "net"}

// String returns the name that [ParseEvaluator] reads.
func (e Evaluator) String() string { return nameOf(evaluatorNames, int(e)) }

// ParseEvaluator reads "auto", "playouts" or "net".
func ParseEvaluator(name string) (Evaluator, error) {
	i, err := indexOf(evaluatorNames, "evaluator", name)
	return Evaluator(i), err
}

func nameOf(names []string, i int) string {
	if i < 0 || i >= len(names) {
		return "unknown"
	}
	return names[i]
}

func indexOf(names []string, kind, name string) (int, error) {
	for i, known := range names {
		if strings.EqualFold(known, name) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("unknown %s %.24q: want %s", kind, name, strings.Join(names, ", "))
}

// Options configure a Searcher. The zero value is full strength on all CPUs.
type Options struct {
	// Threads is the number of workers; 0 means every CPU the process may use.
	// Fewer are used if their buffers would take over half of Memory.
	Threads int
	// Memory bounds tree and tables, in bytes; 0 means 1 GiB. It is taken only
	// as needed.
	Memory int64
	// Seed makes runs with one thread and Limits.Playouts repeat exactly; 0
	// picks a seed at random.
	Seed      uint64
	Level     Level
	Evaluator Evaluator
	// Network, if not nil, replaces the built-in network.
	Network *Network
	// Solver, if not nil, is used in place of the Searcher's own, so that each
	// knows what the other has proved. It must be idle during a search, and its
	// table does not count towards Memory.
	Solver *solve.Solver
	// Tuning overrides constants of the search by name, for experiments. The
	// names may change in any release.
	Tuning map[string]float64
}

// Clock is the time that the player to move has left.
type Clock struct {
	// Main is the main time left, and Increment is added after each move.
	Main, Increment time.Duration
	// Period is the time left for Stones moves of byo-yomi, which starts when
	// Main runs out.
	Period time.Duration
	Stones int
}

// Limits say when one search ends: at the first limit reached, or when its
// context is done. With no limit it runs until then, or until it has a proof.
type Limits struct {
	MoveTime time.Duration
	Playouts int
	// Clock, if not nil, lets the search budget its own time.
	Clock *Clock
	// Swap plays under the swap rule: an even opening, and a swap when the
	// opponent's opening is too strong.
	Swap bool
	// Analyse asks for values rather than a quick move: the search does not
	// stop early because the move is forced or can no longer be overtaken.
	Analyse bool
	// SettleAll goes on after a proven win, until every other move is proven
	// too or a limit is reached. It does not apply to swaps and contracts.
	SettleAll bool
	// Moves, if not empty, are the only moves considered. Each is one of
	// Position.Legal, or a swap where Position.CanSwap.
	Moves []board.Move
	// Progress, if not nil, gets the result so far about every Interval
	// (100 ms if 0). Calls never overlap, and end before Search returns.
	Progress func(Result)
	Interval time.Duration
}

// Result is what a search found. Win rates are for the player to move.
type Result struct {
	// Move is the move to play, Resign once the game is over.
	Move    board.Move
	Winrate float64
	// Proven is the colour that wins with perfect play, or None if unknown.
	// With Limits.Moves it holds for those moves only.
	Proven board.Colour
	// Playouts counts this search's simulations, not those of a reused tree.
	Playouts int64
	Elapsed  time.Duration
	// Candidates are the moves looked at, best first.
	Candidates []Candidate

	// mean is the tree's own value of Move, in a result straight from grow.
	mean float64
}

// Candidate is one move at the root.
type Candidate struct {
	Move    board.Move
	Winrate float64
	Visits  int64
	// Prior is the move's share of the network's policy among all legal moves,
	// as [Searcher.Judge] gives it. With playouts all cells have the same share.
	Prior  float64
	Proven board.Colour
	// PV is the expected line of play, starting with Move.
	PV []board.Move
}
