package board_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"hexane/board"
)

var games = flag.Int("games", 1500, "random games of each kind to referee")

// referee knows a game from its published rules alone, by cell names, and
// shares no geometry with the package.
type referee struct {
	game, size string
	adjacent   map[string][]string
	// sides has the cells along each side or island.
	sides map[string]map[string]bool
	// judge gives the winner, if any, when a colour's group touches some sides.
	judge func(c board.Colour, touched map[string]bool) board.Colour
	// conducts lists the sides that join a colour's stones.
	conducts map[board.Colour][]string
}

type place struct{ x, r int }

func newReferee(game, size string, numbers map[place]int, steps []place, sidesOf func(place) map[string]bool) *referee {
	r := &referee{game: game, size: size, adjacent: map[string][]string{}, sides: map[string]map[string]bool{}}
	name := func(p place) string { return fmt.Sprintf("%c%d", 'a'+p.x, numbers[p]) }
	for p := range numbers {
		r.adjacent[name(p)] = nil
		for _, step := range steps {
			for _, q := range []place{{p.x + step.x, p.r + step.r}, {p.x - step.x, p.r - step.r}} {
				if numbers[q] != 0 {
					r.adjacent[name(p)] = append(r.adjacent[name(p)], name(q))
				}
			}
		}
		for side, touches := range sidesOf(p) {
			if r.sides[side] == nil {
				r.sides[side] = map[string]bool{}
			}
			if touches {
				r.sides[side][name(p)] = true
			}
		}
	}
	return r
}

var (
	slantedSteps = []place{{1, 0}, {0, 1}, {1, -1}}
	// uprightSteps count half cells down the page.
	uprightSteps = []place{{0, 2}, {1, 1}, {1, -1}}
)

func judgeHex(c board.Colour, t map[string]bool) board.Colour {
	if c == board.Black && t["top"] && t["bottom"] || c == board.White && t["left"] && t["right"] {
		return c
	}
	return board.None
}

func hexReferee(columns, rows int) *referee {
	numbers := map[place]int{}
	for i := range columns * rows {
		numbers[place{i % columns, i / columns}] = i/columns + 1
	}
	r := newReferee("hex", fmt.Sprintf("%dx%d", columns, rows), numbers, slantedSteps, func(p place) map[string]bool {
		return map[string]bool{"top": p.r == 0, "bottom": p.r == rows-1, "left": p.x == 0, "right": p.x == columns-1}
	})
	r.judge = judgeHex
	return r
}

func rectangleReferee(rows, columns int) *referee {
	numbers := map[place]int{}
	for x := range columns {
		for i := range rows - x%2 {
			numbers[place{x, 2*i + x%2}] = i + 1
		}
	}
	r := newReferee("rectangle", fmt.Sprintf("%dx%d", rows, columns), numbers, uprightSteps, func(p place) map[string]bool {
		return map[string]bool{"top": numbers[p] == 1, "bottom": numbers[p] == rows-p.x%2, "left": p.x == 0, "right": p.x == columns-1}
	})
	r.judge = judgeHex
	return r
}

func atollReferee(columns int) *referee {
	numbers, lastR := map[place]int{}, 2*columns-4
	for x := range columns {
		count := 0
		for r := range lastR + 1 {
			if (x+r)%2 == 1 {
				count++
				numbers[place{x, r}] = count
			}
		}
	}
	r := newReferee("atoll", fmt.Sprint(columns), numbers, uprightSteps, func(p place) map[string]bool {
		top, bottom, left, right := p.r <= 1, p.r >= lastR-1, p.x == 0, p.x == columns-1
		east, west, north, south := p.x >= columns/2, p.x <= columns/2, p.r <= lastR/2, p.r >= lastR/2
		return map[string]bool{
			"black top": top && east, "black bottom": bottom && west, "black left": left && north, "black right": right && south,
			"white top": top && west, "white bottom": bottom && east, "white left": left && south, "white right": right && north,
		}
	})
	r.conducts = map[board.Colour][]string{
		board.Black: {"black top", "black bottom", "black left", "black right"},
		board.White: {"white top", "white bottom", "white left", "white right"},
	}
	r.judge = func(c board.Colour, t map[string]bool) board.Colour {
		if own := r.conducts[c]; t[own[0]] && t[own[1]] || t[own[2]] && t[own[3]] {
			return c
		}
		return board.None
	}
	return r
}

func unlurReferee(side int) *referee {
	numbers, n := map[place]int{}, side-1
	for x := range 2*n + 1 {
		for y := max(0, n-x); y <= min(2*n, 3*n-x); y++ {
			numbers[place{x, y}] = y + 1
		}
	}
	r := newReferee("unlur", fmt.Sprint(side), numbers, slantedSteps, func(p place) map[string]bool {
		return map[string]bool{"n": p.r == 0, "ne": p.x == 2*n, "se": p.x+p.r == 3*n, "s": p.r == 2*n, "sw": p.x == 0, "nw": p.x+p.r == n}
	})
	r.judge = func(c board.Colour, t map[string]bool) board.Colour {
		made := map[board.Colour]bool{
			board.Black: t["n"] && t["se"] && t["sw"] || t["s"] && t["ne"] && t["nw"],
			board.White: t["n"] && t["s"] || t["ne"] && t["sw"] || t["se"] && t["nw"],
		}
		for _, winner := range []board.Colour{c, c.Opponent()} {
			if made[winner] {
				return winner
			}
		}
		return board.None
	}
	return r
}

// verdict floods from a stone, and returns the winner and the sorted group.
func (r *referee) verdict(stones map[string]board.Colour, from string) (board.Colour, []string) {
	c := stones[from]
	group, seen, touched := []string{from}, map[string]bool{from: true}, map[string]bool{}
	reach := func(cell string) {
		if stones[cell] == c && !seen[cell] {
			seen[cell], group = true, append(group, cell)
		}
	}
	for i := 0; i < len(group); i++ {
		for _, next := range r.adjacent[group[i]] {
			reach(next)
		}
		if len(r.adjacent[group[i]]) == 6 {
			continue
		}
		for side, cells := range r.sides {
			if cells[group[i]] && !touched[side] {
				touched[side] = true
				if slices.Contains(r.conducts[c], side) {
					for cell := range cells {
						reach(cell)
					}
				}
			}
		}
	}
	return r.judge(c, touched), group
}

// play referees one random game move by move, and returns its last position.
func (r *referee) play(t *testing.T, random *rand.Rand) board.Position {
	pos := board.New(shapeOf(t, r.game, r.size))
	shape, stones := pos.Shape(), map[string]board.Colour{}
	cells := pos.Stones(board.None)
	random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	if r.game == "unlur" {
		want := random.IntN(12)
		cells = slices.DeleteFunc(cells, func(cell board.Move) bool {
			name := shape.Name(cell)
			if len(stones) == want || len(r.adjacent[name]) < 6 {
				return false
			}
			stones[name] = board.Black
			must(t, pos.Play(pos.ToPlay(), cell))
			return true
		})
		must(t, pos.Play(pos.ToPlay(), board.Pass))
	}
	for _, cell := range cells {
		stones[shape.Name(cell)] = pos.ToPlay()
		must(t, pos.Play(pos.ToPlay(), cell))
		winner, group := r.verdict(stones, shape.Name(cell))
		if pos.Winner() != winner {
			t.Fatalf("%s after %s: winner %s, the referee says %s\n%s", shape, shape.Name(cell), pos.Winner(), winner, pos)
		}
		if winner != board.None {
			if slices.Sort(group); !slices.Equal(sortedNames(shape, pos.Chain()), group) {
				t.Fatalf("%s: chain %v, the referee says %v\n%s", shape, sortedNames(shape, pos.Chain()), group, pos)
			}
			return pos
		}
	}
	t.Fatalf("%s: a full board with no winner\n%s", shape, pos)
	return pos
}

func everyReferee() []*referee {
	all := []*referee{atollReferee(11), atollReferee(15), atollReferee(19)}
	for side := 4; side <= 8; side++ {
		all = append(all, unlurReferee(side))
	}
	for a := 1; a <= board.MaxSize; a++ {
		for b := 1; b <= board.MaxSize; b++ {
			if testing.Short() && a != b && a+b > 8 {
				continue
			}
			all = append(all, hexReferee(a, b))
			if a >= 2 && b >= 3 && b%2 == 1 && a+b/2 <= board.MaxSize {
				all = append(all, rectangleReferee(a, b))
			}
		}
	}
	return all
}

func TestEveryShapeAgreesWithTheReferee(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, r := range everyReferee() {
		shape := shapeOf(t, r.game, r.size)
		cells := board.New(shape).Stones(board.None)
		if got, want := sortedNames(shape, cells), slices.Sorted(maps.Keys(r.adjacent)); !slices.Equal(got, want) {
			t.Fatalf("%s has cells %v, want %v", shape, got, want)
		}
		for _, cell := range cells {
			around := shape.Neighbours(cell)
			got := sortedNames(shape, slices.DeleteFunc(around[:], func(m board.Move) bool { return !m.IsCell() }))
			if want := slices.Sorted(slices.Values(r.adjacent[shape.Name(cell)])); !slices.Equal(got, want) {
				t.Fatalf("%s: %s touches %v, want %v", shape, shape.Name(cell), got, want)
			}
		}
		var got, want []string
		for _, border := range shape.Rules().Borders {
			got = append(got, fmt.Sprint(sortedNames(shape, border.Cells)))
		}
		for _, side := range r.sides {
			want = append(want, fmt.Sprint(slices.Sorted(maps.Keys(side))))
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("%s has borders %v, want %v", shape, got, want)
		}
		r.play(t, random)
	}
}

func TestRandomGamesAgreeWithTheReferee(t *testing.T) {
	kinds := map[string][]*referee{
		"hex":       {hexReferee(2, 2), hexReferee(4, 7), hexReferee(7, 7), hexReferee(11, 11)},
		"rectangle": {rectangleReferee(2, 3), rectangleReferee(5, 5), rectangleReferee(7, 9), rectangleReferee(10, 11)},
		"atoll":     {atollReferee(11), atollReferee(11), atollReferee(11), atollReferee(15), atollReferee(19)},
		"unlur":     {unlurReferee(4), unlurReferee(5), unlurReferee(6), unlurReferee(7), unlurReferee(8)},
	}
	count := *games
	if testing.Short() {
		count /= 10
	}
	for kind, referees := range kinds {
		t.Run(kind, func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			wins, ownGoals := map[board.Colour]int{}, 0
			for i := range count {
				pos := referees[i%len(referees)].play(t, random)
				wins[pos.Winner()]++
				if mover, _ := pos.Last(); mover != pos.Winner() {
					ownGoals++
				}
			}
			t.Logf("%d games: wins %v, %d of them by the loser's move", count, wins, ownGoals)
			if wins[board.Black] == 0 || wins[board.White] == 0 || (ownGoals > 0) != (kind == "unlur") {
				t.Error("the sample lacks an ending, or has one that the game does not")
			}
		})
	}
}
