package search

import (
	"testing"

	"hexane/board"
	"hexane/internal/testutil/slow"
	"hexane/internal/testutil/treetest"
)

func TestPairingBeatsEveryLineOfPlay(t *testing.T) {
	for _, name := range []string{"hex 2x1", "hex 3x2", "hex 2x3", "hex 4x3", "hex 3x4", "hex 3x5", "hex 5x2"} {
		pos := treetest.Position(t, name)
		holder, _ := pairing(pos)
		s, seen := searcher(Medium), map[uint64]bool{}
		var explore func(board.Position)
		explore = func(pos board.Position) {
			switch {
			case pos.Winner() == holder || seen[pos.Hash()]:
			case pos.Winner() != board.None:
				t.Fatalf("%v lost\n%v", holder, pos)
			case pos.ToPlay() == holder:
				explore(treetest.After(t, pos, mustSearch(t, s, pos, Limits{Playouts: 1}).Move))
			default:
				seen[pos.Hash()] = true
				for _, move := range pos.Legal() {
					explore(treetest.After(t, pos, move))
				}
			}
		}
		pos.SetToPlay(holder.Opponent())
		explore(pos)
	}
}

func TestPairingHoldsOnLargeBoards(t *testing.T) {
	slow.OnOneThread(t)
	onBothTrees(t, func(t *testing.T, tree testedTree) {
		for name, holder := range map[string]board.Colour{"hex 11x12": board.White, "hex 13x10": board.Black} {
			players := [2]*Searcher{searcher(Medium), searcher(Medium)}
			players[holder-board.Black] = tree.searcher(1, 1)
			if end := playOut(t, treetest.Position(t, name), players, Limits{Playouts: 2000 / tree.worth}, nil); end.Winner() != holder {
				t.Errorf("%v lost\n%v", holder, end)
			}
		}
	})
}

func TestThePairingIsLeftOnlyAgainstARandomPlayer(t *testing.T) {
	start, limits := treetest.Position(t, "hex 13x12"), Limits{Playouts: 40}
	engine := func() *Searcher { return New(Options{Threads: 1, Seed: 1}) }
	end := playOut(t, start, [2]*Searcher{engine(), searcher(Easy)}, limits, nil)
	if most := start.Shape().Cells() / 2; end.Winner() != board.Black || end.Moves() > most {
		t.Errorf("%v won after %d moves, want Black within %d", end.Winner(), end.Moves(), most)
	}
	end = playOut(t, treetest.Position(t, "hex 9x8"), [2]*Searcher{engine(), engine()}, limits, func(pos board.Position, r Result) {
		// Black may trade the pairing for a win by connections, which White need not see at once.
		holder, _ := pairing(pos)
		unseen := pos.ToPlay() == board.White && holder == board.None && r.Proven == board.None
		if r.Proven != board.Black && !unseen {
			t.Fatalf("the proof was given up\n%v", pos)
		}
	})
	if end.Winner() != board.Black {
		t.Errorf("Black lost a proven game\n%v", end)
	}
}
