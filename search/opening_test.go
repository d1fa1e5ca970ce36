package search

import (
	"fmt"
	"testing"

	"hexane/board"
	"hexane/internal/book"
	"hexane/internal/testutil/slow"
	"hexane/internal/testutil/treetest"
)

func TestSwapsTheCentreAndNotTheCorner(t *testing.T) {
	slow.OnOneThread(t)
	want := map[string]board.Move{
		"rectangle 13x15 h6": board.SwapSides, "rectangle 13x15 h1": board.NoMove,
		"atoll 11 f5": board.SwapSides, "atoll 11 a1": board.NoMove,
		"hex 6x5 a1": board.SwapSides, "hex 5x6 c3": board.NoMove, // the closer sides win
		"hex 13 w:g7": board.SwapPieces, "hex 13 w:a7": board.NoMove,
	}
	for _, n := range []int{3, 5, 7, 10, 13, 14, 19, 26} {
		want[fmt.Sprintf("hex %d %c%d", n, 'a'+n/2, n/2+1)] = board.SwapPieces
		want[fmt.Sprintf("hex %d a1", n)] = board.NoMove
	}
	for text, swap := range want {
		for _, analyse := range []bool{false, true} {
			pos := treetest.Position(t, text)
			r := mustSearch(t, plainSearcher(), pos, Limits{Playouts: 3000, Swap: true, Analyse: analyse})
			if swap.IsSwap() && r.Move != swap || !swap.IsSwap() && !r.Move.IsCell() {
				t.Errorf("%s: played %s", text, pos.Shape().Name(r.Move))
			}
		}
		if r := mustSearch(t, plainSearcher(), treetest.Position(t, text), Limits{Playouts: 10}); !r.Move.IsCell() {
			t.Errorf("%s: swapped without the swap rule", text)
		}
	}
}

func TestOpensEvenlyUnderTheSwapRule(t *testing.T) {
	slow.OnOneThread(t)
	for _, name := range []string{"hex 7", "hex 11", "rectangle 7x9", "atoll 11"} {
		pos, limits := treetest.Position(t, name), Limits{Playouts: 20000, Analyse: true}
		judge := plainSearcher()
		value := func(move board.Move) float64 {
			return 1 - mustSearch(t, judge, treetest.After(t, pos, move), limits).Winrate
		}
		best := value(mustSearch(t, judge, pos, limits).Move)
		even := value(mustSearch(t, judge, pos, Limits{Playouts: 30000, Swap: true}).Move)
		if even >= best || even < 0.4 || even > 0.6 {
			t.Errorf("%s: the opening is worth %.2f, the best move %.2f", name, even, best)
		}
	}
}

func TestTakesTheContractOnlyWhenBlackIsStrong(t *testing.T) {
	for text, pass := range map[string]bool{
		"unlur 6": false,
		"unlur 6 f6 f5 f4 f3 e7 d8 c9 g6 h6 i6 f2 j6": true, // nearly a Y
	} {
		pos := treetest.Position(t, text)
		r := mustSearch(t, searcher(Max), pos, Limits{Playouts: 6000})
		if treetest.After(t, pos, r.Move); pass != (r.Move == board.Pass) {
			t.Errorf("%s: played %s", text, pos.Shape().Name(r.Move))
		}
	}
}

func TestNeverOpensOnTheShortDiagonal(t *testing.T) {
	for n := 9; n <= 26; n++ {
		empty := treetest.Position(t, fmt.Sprint("hex ", n))
		moves := evenOpenings(empty)
		if len(moves) == 0 {
			t.Errorf("%dx%d has no opening", n, n)
		}
		for _, move := range moves {
			if p := empty.Shape().Point(move); p.X+p.Y == n-1 {
				t.Errorf("%dx%d opens at %v", n, n, p)
			}
		}
	}
}

func TestSwapsByTheBookAndOnTheWholeShortDiagonal(t *testing.T) {
	for n := 8; n <= 19; n++ {
		empty := treetest.Position(t, fmt.Sprint("hex ", n))
		for cell, winrate := range book.For(empty.Shape()) {
			p := empty.Shape().Point(board.Move(cell))
			want := winrate > 0.5 || p.X+p.Y == n-1
			if got := adviceOn(empty.After(board.Move(cell))); got == noAdvice || want != (got == doSwap) {
				t.Errorf("%dx%d, %v at %.3f: advice %d", n, n, p, winrate, got)
			}
		}
	}
}
