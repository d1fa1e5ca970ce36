package match

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"hexane/board"
)

// MostOpeningStones is the length of the longest generated opening.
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
)

const (
	// MostOpenings bounds the work of generating them, and the journal's header.
	// Longer matches use each opening more than once.
	MostOpenings = 20_000
	// MostEvenOpenings is how many a match reads from Options.EvenOpenings. It
	// bounds the wait for the first game, where an SPRT may need only a few.
	MostEvenOpenings = 2000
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

// RandomOpenings yields move lists for an engine to choose among, no two alike
// under the board's symmetries, until it runs out. Even and odd seeds share no
// opening of three stones or more, so one kind can be held back from tuning.
func RandomOpenings(shape *board.Shape, seed uint64, stones int) iter.Seq[[]board.Move] {
	return func(yield func([]board.Move) bool) { newGenerator(shape, seed).openings(stones, spread)(yield) }
}

// generateOpenings adds to the list until each round has its own: first the
// even ones, then those of the rule of thumb. Both come in a fixed order, so a
// match that grows gets the list that it would have had from the start.
func (s *Settings) generateOpenings(even iter.Seq2[string, error]) error {
	shape, count := s.shape(), min(s.rounds(), MostOpenings)
	seen := map[uint64]bool{}
	add := func(opening string) (full bool) {
		if key := keyOf(shape, opening); !seen[key] {
			seen[key], s.Openings = true, append(s.Openings, opening)
		}
		return len(s.Openings) >= count
	}
	if len(s.Openings) >= count {
		return nil
	}
	for _, opening := range s.Openings {
		seen[keyOf(shape, opening)] = true
	}
	if even != nil {
		read := 0
		for opening, err := range even {
			if err != nil || add(opening) {
				return err
			}
			if read++; read == MostEvenOpenings {
				break
			}
		}
	}
	for _, opening := range roughOpenings(shape, s.Seed, *s.OpeningMoves, count) {
		if add(opening) {
			break
		}
	}
	return nil
}

// roughOpenings returns up to count move lists that a rule of thumb finds even.
// Asking for more only adds to the end. On a board too small to have any, it
// takes any stones, and then fewer.
func roughOpenings(shape *board.Shape, seed uint64, stones, count int) (found []string) {
	g := newGenerator(shape, seed)
	for ; stones > 0; stones-- {
		for _, kind := range []openingKind{roughlyEven, anyStones} {
			for cells := range g.openings(stones, kind) {
				if found = append(found, strings.Join(shape.Names(cells), " ")); len(found) == min(count, MostOpenings) {
					break
				}
			}
			if found != nil {
				return found
			}
		}
	}
	return []string{""}
}

// openingKind is what an opening must be. Each kind asks more than the last.
type openingKind int

const (
	anyStones openingKind = iota
	// spread has no stones in contact or in a corner, where they are often dead
	// and where distance says little about worth.
	spread
	roughlyEven
)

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

func (g *generator) openings(stones int, kind openingKind) iter.Seq[[]board.Move] {
	return func(yield func([]board.Move) bool) {
		seen := map[uint64]bool{}
		for misses := 0; misses < mostMisses; misses++ {
			cells, ok := g.draw(stones, kind)
			if !ok {
				continue
			}
			key := symmetricKey(g.shape, cells)
			heldBack := kind != anyStones && stones >= 3 && (key^g.seed)&1 != 0
			if seen[key] || heldBack || checkOpening(g.shape, g.shape.Names(cells)) != nil {
				continue
			}
			if seen[key], misses = true, 0; !yield(cells) {
				return
			}
		}
	}
}

// draw picks stones at random, and reports whether they make an opening. Under
// a contract it has only weak stones, next to the border, so that when to pass
// is still the engines' to judge.
func (g *generator) draw(stones int, kind openingKind) (cells []board.Move, ok bool) {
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
		if slices.Contains(cells, cell) || contract && own != 1 || kind != anyStones && (touches || corner) {
			continue
		}
		worth := min(worthByOwnBorder[min(own, len(worthByOwnBorder)-1)],
			worthByOtherBorder[min(other, len(worthByOtherBorder)-1)])
		cells, colour, lead = append(cells, cell), colour.Opponent(), 1-lead-worth
	}
	return cells, kind != roughlyEven || contract || math.Abs(lead) <= evenWithin
}

// symmetricKey is the same for openings that differ only by symmetry or move order.
func symmetricKey(shape *board.Shape, cells []board.Move) uint64 {
	least := uint64(math.MaxUint64)
	for _, image := range shape.Symmetries() {
		pos := board.New(shape)
		for _, cell := range cells {
			pos = pos.After(image[cell])
		}
		least = min(least, pos.Hash())
	}
	return least
}

// keyOf is symmetricKey for the first stones of a legal move list.
func keyOf(shape *board.Shape, opening string) uint64 {
	var cells []board.Move
	for name := range strings.FieldsSeq(opening) {
		cell, _ := shape.ParseMove(name)
		if !cell.IsCell() {
			break
		}
		cells = append(cells, cell)
	}
	return symmetricKey(shape, cells)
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
