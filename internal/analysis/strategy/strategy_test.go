package strategy

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/testutil/brute"
	"hexane/internal/testutil/slow"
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

// follow plays the written strategy against every defence, and needs no solver: the
// winner must have won on the board at the end of each line. shown is the position
// in the record. cells maps each of its empty cells to the real one.
func follow(t *testing.T, node *record.Node, shown, played board.Position, cells []board.Move, winner board.Colour) {
	if played.Winner() != board.None {
		if played.Winner() != winner {
			t.Fatalf("the strategy loses\n%v", played)
		}
		return
	}
	onBoard := func(m board.Move) board.Move {
		if m.IsCell() {
			return cells[m]
		}
		return m
	}
	for _, m := range shown.Legal() {
		i := slices.IndexFunc(node.Children, func(defence *record.Node) bool {
			return defence.Move == m || len(defence.Children) > 0 &&
				slices.Contains(strings.Fields(defence.Children[0].Comment()), shown.Shape().Name(m))
		})
		if i < 0 {
			t.Fatalf("no answer to %s\n%v", shown.Shape().Name(m), shown)
		}
		defence, after := node.Children[i], played.After(onBoard(m))
		if after.Winner() != board.None {
			follow(t, nil, shown, after, cells, winner)
			continue
		}
		answer, traded := defence.Children[0], slices.Clone(cells)
		if m != defence.Move {
			traded[m] = cells[defence.Move]
		}
		// The winner plays the very cell that is written.
		if err := after.Play(after.ToPlay(), answer.Move); err != nil || onBoard(answer.Move) != answer.Move {
			t.Fatalf("the answer %s is a cell that the loser may hold (%v)\n%v", shown.Shape().Name(answer.Move), err, after)
		}
		follow(t, answer, shown.After(defence.Move).After(answer.Move), after, traded, winner)
	}
}

func prover(t *testing.T) Solve {
	solver := solve.New(solve.Options{Threads: 1, Memory: 1 << 20})
	return func(pos board.Position) solve.Result {
		r, err := solver.Solve(t.Context(), pos, solve.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
}

func TestEveryStrategyCanBeFollowed(t *testing.T) {
	slow.OnOneThread(t)
	random := rand.New(rand.NewPCG(2, 2))
	for _, name := range [][2]string{
		{"rectangle", "3x5"}, {"rectangle", "3x3"}, {"rectangle", "4x5"},
		{"hex", "3"}, {"hex", "3x4"}, {"hex", "5"}, {"atoll", "11"}, {"unlur", "4"},
	} {
		shape, err := board.ParseShape(name[0], name[1])
		if err != nil {
			t.Fatal(err)
		}
		var positions []board.Position
		for range 12 {
			positions = append(positions, brute.Random(random, shape, 9))
		}
		if empty := board.New(shape); shape.Cells() <= 13 {
			positions = append(positions, empty)
			for _, m := range empty.Legal() {
				positions = append(positions, empty.After(m))
			}
		}
		cells := make([]board.Move, shape.Cells())
		for i := range cells {
			cells[i] = board.Move(i)
		}
		for _, pos := range positions {
			if pos.Winner() != board.None || pos.InContract() {
				continue
			}
			prove, winner := prover(t), pos.ToPlay().Opponent()
			game, whole, err := Write(pos, prove(pos), prove, Limits{100, 100_000})
			lead, leadErr := record.FromPosition(pos)
			if err != nil || leadErr != nil || !whole {
				t.Fatal(whole, err, leadErr)
			}
			node := game.MainLine()[len(lead.MainLine())-1]
			if (brute.Solver{}).Wins(pos) {
				node, winner = node.Children[0], pos.ToPlay()
				pos = pos.After(node.Move)
			}
			follow(t, node, pos, pos, cells, winner)
		}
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
		pos, prove := brute.Random(random, shape, 8), prover(t)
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
