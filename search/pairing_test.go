package search

import (
	"math/rand/v2"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/slow"
	"hexane/internal/testutil/treetest"
)

func TestPairingBeatsEveryLineOfPlay(t *testing.T) {
	slow.OnOneThread(t)
	for _, name := range []string{"hex 2x1", "hex 3x2", "hex 2x3", "hex 4x3", "hex 3x4", "hex 3x5", "hex 5x2"} {
		pos := treetest.Position(t, name)
		holder, _ := pairing(pos)
		s, seen := plainSearcher(), map[uint64]bool{}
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
			players := [2]*Searcher{plainSearcher(), plainSearcher()}
			players[holder-board.Black] = tree.searcher(1, 1)
			if end := playOut(t, treetest.Position(t, name), players, Limits{Playouts: 2000 / tree.worth}, nil); end.Winner() != holder {
				t.Errorf("%v lost\n%v", holder, end)
			}
		}
	})
}

// White feigns weakness with seven random stones, and then plays well.
func TestAPairingIsLeftOnlyForAnotherProof(t *testing.T) {
	slow.OnOneThread(t)
	for seed := range uint64(2) {
		pos, random := treetest.Position(t, "hex 12x11"), rand.New(rand.NewPCG(seed, 0))
		black, white := atLevel(13, seed+1), plainSearcher()
		for pos.Winner() == board.None {
			move := pos.Legal()[random.IntN(len(pos.Legal()))]
			if pos.ToPlay() == board.Black {
				r := mustSearch(t, black, pos, Limits{})
				if move = r.Move; r.Proven != board.Black {
					t.Fatalf("Black gave up the proof for %s\n%v", pos.Shape().Name(move), pos)
				}
			} else if pos.Moves() > 14 {
				move = mustSearch(t, white, pos, Limits{Playouts: 2000}).Move
			}
			pos = treetest.After(t, pos, move)
		}
		if pos.Winner() != board.Black {
			t.Errorf("Black lost a proven game\n%v", pos)
		}
	}
}
