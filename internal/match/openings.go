package match

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"hexane/board"
)

// MostOpeningStones is the longest opening that GenerateOpenings makes.
const MostOpeningStones = 12

// A stone's worth, in moves, by its distance from a border. It follows the
// shape of Hex's swap maps: a central stone is worth a move, and one on the
// opponent's edge or near the player's own about the half that makes a game even.
var (
	worthByOwnBorder   = []float64{0.2, 0.42, 0.62, 0.85, 1}
	worthByOtherBorder = []float64{0.5, 0.72, 0.9, 1}
)

const (
	// evenWithin is how many moves' worth an opening may lean to one side.
	evenWithin = 0.13
	// mostMisses is how many draws in a row may fail before the supply of new
	// openings counts as spent.
	mostMisses = 3000
	// mostGenerated bounds the work and the journal's header; longer matches
	// use each opening more than once.
	mostGenerated = 20_000
)

// DefaultOpeningStones returns the length of a generated opening.
func DefaultOpeningStones(shape *board.Shape, swap bool) int {
	switch {
	case swap:
		return 1 // so that there is a swap to decide on
	case shape.Cells() < 25:
		return 1
	case shape.Rules().Contract && shape.Cells() < 90:
		return 2
	}
	return 3
}

// GenerateOpenings returns up to count move lists, no two alike under the
// board's symmetries. Asking for more only adds to the end of the list. Even
// and odd seeds share no opening of three stones or more, unless the board is
// too small to have any such, so one kind can be held back from tuning.
func GenerateOpenings(shape *board.Shape, seed uint64, stones, count int) []string {
	g := newGenerator(shape, seed)
	for ; stones > 0; stones-- {
		for _, strict := range []bool{true, false} {
			if found := g.collect(stones, min(count, mostGenerated), strict); len(found) > 0 {
				return found
			}
		}
	}
	return []string{""}
}

type generator struct {
	shape  *board.Shape
	seed   uint64
	random *rand.PCG // its own output, unlike Rand's methods, is fixed for good
	// own and other hold each cell's distance from the nearest border that a
	// colour can use, and from the nearest that it cannot.
	own, other map[board.Colour][]int
}

func newGenerator(shape *board.Shape, seed uint64) *generator {
	black, white := distances(shape, board.Black), distances(shape, board.White)
	return &generator{
		shape: shape, seed: seed, random: rand.NewPCG(seed, 0),
		own:   map[board.Colour][]int{board.Black: black, board.White: white},
		other: map[board.Colour][]int{board.Black: white, board.White: black},
	}
}

// distances returns the steps from each cell to a border that a colour can use.
func distances(shape *board.Shape, colour board.Colour) []int {
	steps := slices.Repeat([]int{-1}, shape.Cells())
	var queue []board.Move
	reach := func(cells []board.Move, distance int) {
		for _, cell := range cells {
			if cell.IsCell() && steps[cell] < 0 {
				steps[cell], queue = distance, append(queue, cell)
			}
		}
	}
	for _, border := range shape.Rules().Borders {
		if border.Owner != colour.Opponent() {
			reach(border.Cells, 0)
		}
	}
	for i := 0; i < len(queue); i++ {
		around := shape.Neighbours(queue[i])
		reach(around[:], steps[queue[i]]+1)
	}
	return steps
}

func (g *generator) collect(stones, count int, strict bool) []string {
	var found []string
	seen := map[uint64]bool{}
	for misses := 0; len(found) < count && misses < mostMisses; misses++ {
		cells, ok := g.draw(stones, strict)
		if !ok {
			continue
		}
		names := make([]string, len(cells))
		for i, cell := range cells {
			names[i] = g.shape.Name(cell)
		}
		key := g.key(cells)
		if seen[key] || strict && stones >= 3 && (key^g.seed)&1 != 0 || checkOpening(g.shape, names) != nil {
			continue
		}
		seen[key], found, misses = true, append(found, strings.Join(names, " ")), 0
	}
	return found
}

// draw picks stones at random, and reports whether they make an opening. A
// strict one is near even, and has no stones in contact or in a corner, where
// distance says little about worth. Under a contract it has only weak stones,
// next to the border, so that when to pass is still the engines' to judge.
func (g *generator) draw(stones int, strict bool) (cells []board.Move, ok bool) {
	contract := g.shape.Rules().Contract
	colour, lead := board.Black, 0.5 // the lead of the player to move, whose turn is worth half a move
	for tries := 0; len(cells) < stones; tries++ {
		if tries > 20*stones {
			return nil, false
		}
		cell := board.Move(g.random.Uint64() % uint64(g.shape.Cells()))
		own, other := g.own[colour][cell], g.other[colour][cell]
		around := g.shape.Neighbours(cell)
		touches := slices.ContainsFunc(cells, func(c board.Move) bool { return slices.Contains(around[:], c) })
		corner := !contract && stones > 1 && max(own, other) < 2
		if slices.Contains(cells, cell) || contract && own != 1 || strict && (touches || corner) {
			continue
		}
		worth := min(worthByOwnBorder[min(own, len(worthByOwnBorder)-1)],
			worthByOtherBorder[min(other, len(worthByOtherBorder)-1)])
		cells, colour, lead = append(cells, cell), colour.Opponent(), 1-lead-worth
	}
	return cells, !strict || contract || math.Abs(lead) <= evenWithin
}

// key is the same for openings that differ only by symmetry or move order.
func (g *generator) key(cells []board.Move) uint64 {
	least := uint64(math.MaxUint64)
	for _, image := range g.shape.Symmetries() {
		pos := board.New(g.shape)
		for _, cell := range cells {
			pos = pos.After(image[cell])
		}
		least = min(least, pos.Hash())
	}
	return least
}

func checkOpening(shape *board.Shape, moves []string) error {
	after, err := replay(shape, moves)
	if i := slices.Index(moves, "pass"); i >= 0 && !shape.Rules().Contract {
		return fmt.Errorf("move %d: pass is not a legal move in an opening", i+1)
	}
	if len(after) > 0 && after[len(after)-1].Winner() != board.None {
		return errors.New("the game is already over")
	}
	return err
}
