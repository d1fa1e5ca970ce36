package uct

import (
	"testing"

	"hexane/board"
	"hexane/internal/tree"
	"hexane/internal/tuning"
)

func BenchmarkSimulation(b *testing.B) {
	for _, game := range board.Games() {
		b.Run(game, func(b *testing.B) {
			shape, _ := board.ParseShape(game, "")
			pos := board.New(shape)
			if pos.InContract() {
				_ = pos.Play(board.Black, board.Pass)
			}
			t := New(tree.Config{Workers: 1, Memory: 1 << 30, Seed: 1, Tuning: tuning.Defaults()})
			t.SetRoot(tree.Root{Position: pos, Moves: pos.Legal()})
			for left := b.N; left > 0; {
				left -= t.Run(b.Context(), 0, left)
			}
		})
	}
}
