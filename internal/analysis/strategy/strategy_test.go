package strategy

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/brute"
	"hexane/record"
	"hexane/solve"
)

// checker follows a strategy as a doubting reader would, with brute force at hand.
type checker struct {
	*testing.T
	truth        brute.Solver
	moves, depth int
	leftOff      bool
}

// defend checks a node in which the loser is to play.
func (c *checker) defend(node *record.Node, pos board.Position, depth int) {
	c.depth = max(c.depth, depth)
	if c.truth.Wins(pos) {
		c.Fatalf("the strategy throws the win away\n%v", pos)
	}
	if strings.Contains(node.Get("C"), leftOff) {
		c.leftOff = true
		return
	}
	if pos.Winner() != board.None {
		return
	}
	var covered []board.Move
	for _, defence := range node.Children {
		covered, c.moves = append(covered, defence.Move), c.moves+1
		if after := pos.After(defence.Move); after.Winner() == board.None {
			answer := defence.Children[0]
			c.moves++
			c.defend(answer, after.After(answer.Move), depth+2)
			_, names, _ := strings.Cut(strings.TrimSuffix(answer.Get("C"), leftOff), sameAnswer)
			for name := range strings.FieldsSeq(names) {
				m, _ := pos.Shape().ParseMove(name)
				if covered = append(covered, m); c.truth.Wins(pos.After(m).After(answer.Move)) {
					c.Fatalf("%s is not answered by %s\n%v", name, pos.Shape().Name(answer.Move), pos)
				}
			}
		}
	}
	if slices.Sort(covered); !slices.Equal(covered, pos.Legal()) {
		c.Fatalf("the defences are %v\n%v", covered, pos)
	}
}

func TestEveryDefenceIsAnswered(t *testing.T) {
	random, cut := rand.New(rand.NewPCG(1, 1)), 0
	for round := range 120 {
		name := [][2]string{{"hex", "5"}, {"rectangle", "4x5"}, {"atoll", "11"}, {"unlur", "4"}}[round%4]
		shape, err := board.ParseShape(name[0], name[1])
		if err != nil {
			t.Fatal(err)
		}
		pos, solver := brute.Random(random, shape, 8), solve.New(solve.Options{Threads: 1, Memory: 1 << 20})
		prove := func(pos board.Position) solve.Result {
			r, err := solver.Solve(t.Context(), pos, solve.Limits{})
			if err != nil {
				t.Fatal(err)
			}
			return r
		}
		limits := []Limits{{100, 10_000}, {3, 10_000}, {100, 9}}[round%3]
		written, whole, err := Write(pos, prove(pos), prove, limits)
		if err != nil {
			t.Fatal(err)
		}
		lead, err := record.FromPosition(pos)
		if err != nil {
			t.Fatal(err)
		}
		game, err := record.Read(strings.NewReader(written.SGF()), record.Options{})
		if err != nil {
			t.Fatal(err)
		}
		c, node := checker{T: t, truth: brute.Solver{}}, game.MainLine()[len(lead.MainLine())-1]
		if c.truth.Wins(pos) {
			c.moves++
			c.defend(node.Children[0], pos.After(node.Children[0].Move), 1)
		} else {
			c.defend(node, pos, 0)
		}
		if c.leftOff {
			cut++
		}
		if whole == c.leftOff || c.depth > limits.Depth || c.moves > limits.Moves || round%3 == 0 && !whole {
			t.Errorf("within %+v: %d moves, %d deep, and whole is %v", limits, c.moves, c.depth, whole)
		}
	}
	if cut < 10 {
		t.Errorf("only %d strategies met a limit", cut)
	}
}
