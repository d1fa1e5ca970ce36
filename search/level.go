package search

import (
	"slices"
	"time"

	"hexane/board"
)

const (
	mediumPlayouts = 3000
	hardTime       = time.Second
	// easyWander is how often Easy plays anywhere rather than next to a stone.
	easyWander = 0.2
)

// applyLevel holds Easy and Medium to plain playouts on one thread, so that
// they play alike on every machine and in every release.
func (s *Searcher) applyLevel() {
	if s.options.Level >= Medium {
		s.options.Evaluator, s.options.Threads, s.tuning.Knowledge = Playouts, 1, 0
	}
}

func (s *Searcher) boundByLevel(b budget, start time.Time) budget {
	switch s.options.Level {
	case Hard:
		b.endBy(start.Add(hardTime))
	case Medium, Easy:
		if b.playouts == 0 || b.playouts > mediumPlayouts {
			b.playouts = mediumPlayouts
		}
	}
	return b
}

// playEasy picks one of some moves at random, mostly next to a stone.
func (s *Searcher) playEasy(pos board.Position, moves []board.Move) Result {
	near := slices.DeleteFunc(slices.Clone(moves), func(move board.Move) bool {
		around := pos.Shape().Neighbours(move)
		return !slices.ContainsFunc(around[:], func(cell board.Move) bool {
			return cell.IsCell() && pos.At(cell) != board.None
		})
	})
	if len(near) > 0 && s.random.Float64() >= easyWander {
		moves = near
	}
	return resultOf([]Candidate{unsearched(moves[s.random.IntN(len(moves))], 0.5, board.None)}, board.None)
}
