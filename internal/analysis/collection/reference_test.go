package collection

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/record"
)

var realFiles = flag.String("games", "", "a pattern of files for TestRealGamesMatchTheReference")

// picture is the reference's position: the stones by point, with no tables and no shared code.
type picture struct {
	columns, rows int
	stones        map[board.Point]board.Colour
	turn          board.Colour
}

func pictureOf(pos board.Position) picture {
	p := picture{stones: map[board.Point]board.Colour{}, turn: pos.ToPlay()}
	p.columns, p.rows = pos.Shape().Grid()
	for _, cell := range append(pos.Stones(board.Black), pos.Stones(board.White)...) {
		p.stones[pos.Shape().Point(cell)] = pos.At(cell)
	}
	return p
}

// turned gives a picture, and a point on it, a half turn if way&1 and then a mirror if way&2.
func (p picture) turned(way int, point board.Point) (picture, board.Point) {
	place := func(at board.Point) board.Point {
		if way&1 != 0 {
			at = board.Point{X: p.columns - 1 - at.X, Y: p.rows - 1 - at.Y}
		}
		if way&2 != 0 {
			at = board.Point{X: at.Y, Y: at.X}
		}
		return at
	}
	q := picture{p.columns, p.rows, map[board.Point]board.Colour{}, p.turn}
	if way&2 != 0 {
		q.columns, q.rows, q.turn = p.rows, p.columns, p.turn.Opponent()
	}
	for at, stone := range p.stones {
		if q.stones[place(at)] = stone; way&2 != 0 {
			q.stones[place(at)] = stone.Opponent()
		}
	}
	return q, place(point)
}

// moment is a turn of a game in one of the four ways to look at it.
type moment struct {
	picture
	number int
	move   board.Move
	point  board.Point
	result int // for the mover: 1, -1, or 0 for none
}

// momentsOf lists a game's turns to its end, or to a number of moves.
func momentsOf(r *record.Game, most int) (moments []moment) {
	steps, final, _ := r.Replay()
	steps = append(steps, record.Step{Node: &record.Node{Move: board.NoMove}, Before: final})
	for i, step := range steps[:min(len(steps), most)] {
		m := moment{number: i, move: step.Node.Move}
		mover := step.Before.ToPlay()
		if step.Before.Traded() != final.Traded() {
			mover = mover.Opponent()
		}
		m.result = map[board.Colour]int{mover: 1, mover.Opponent(): -1}[r.Winner()]
		var point board.Point
		if m.move.IsCell() {
			point = step.Before.Shape().Point(m.move)
		}
		for way := range 4 {
			m.picture, m.point = pictureOf(step.Before).turned(way, point)
			moments = append(moments, m)
		}
		if m.move == board.Resign {
			break
		}
	}
	return moments
}

// fits returns the name of a moment's move on the asked board, if it shows the position.
func (m moment) fits(asked picture, q Question) (name string, ok bool) {
	shape := q.Position.Shape()
	if m.turn != asked.turn || m.move.IsSwap() && (q.Corner != nil || !q.Position.CanSwap()) {
		return "", false
	}
	// shift slides the game's corner onto the asked one.
	shift, near := board.Point{}, func(board.Point) bool { return true }
	if c := q.Corner; c != nil {
		corner := shape.Point(c.Cell)
		if corner.X > 0 {
			shift.X = asked.columns - m.columns
		}
		if corner.Y > 0 {
			shift.Y = asked.rows - m.rows
		}
		near = func(p board.Point) bool {
			return max(p.X-corner.X, corner.X-p.X, p.Y-corner.Y, corner.Y-p.Y) < c.Reach
		}
		if min(m.columns, m.rows) < 2*c.Reach-1 {
			return "", false
		}
	} else if m.columns != asked.columns || m.rows != asked.rows {
		return "", false
	}
	for at, stone := range m.stones {
		if at = (board.Point{X: at.X + shift.X, Y: at.Y + shift.Y}); near(at) && asked.stones[at] != stone {
			return "", false
		}
	}
	for at, stone := range asked.stones {
		if near(at) && m.stones[board.Point{X: at.X - shift.X, Y: at.Y - shift.Y}] != stone {
			return "", false
		}
	}
	switch at := (board.Point{X: m.point.X + shift.X, Y: m.point.Y + shift.Y}); {
	case m.move.IsSwap():
		return "swap", true
	case !m.move.IsCell():
		return "the end", true
	case near(at):
		return fmt.Sprintf("%03d", shape.Cell(at)), true // these sort before the words
	}
	return "elsewhere", true
}

func reference(games [][]moment, q Question) map[string]Score {
	scores, asked := map[string]Score{}, pictureOf(q.Position)
	for _, moments := range games {
		var names []string
		var first moment
		for _, m := range moments {
			if names != nil && m.number > first.number {
				break
			}
			if name, ok := m.fits(asked, q); ok {
				names, first = append(names, name), m
			}
		}
		if names == nil {
			continue
		}
		name := slices.Min(names)
		s := scores[name]
		if s.Games++; name != "the end" {
			s.Wins, s.Losses = s.Wins+max(first.result, 0), s.Losses+max(-first.result, 0)
		}
		scores[name] = s
	}
	return scores
}

func scoresOf(t *testing.T, a Answer) map[string]Score {
	scores, total := map[string]Score{}, a.Ended
	if a.Ended > 0 {
		scores["the end"] = Score{Games: a.Ended}
	}
	for _, p := range a.Moves {
		name := fmt.Sprintf("%03d", p.Move)
		if p.Move.IsSwap() {
			name = "swap"
		} else if p.Move == Elsewhere {
			name = "elsewhere"
		}
		scores[name], total = p.Score, total+p.Games
	}
	if total != a.Games {
		t.Errorf("%d games reached the position, but %d are listed", a.Games, total)
	}
	return scores
}

// course is each position and move of a game, and its winner.
func course(r *record.Game) string {
	steps, final, err := r.Replay()
	text := fmt.Sprint(final.Hash(), r.Winner(), err)
	for _, step := range steps {
		text += fmt.Sprint(step.Before.Hash(), step.Node.Move)
	}
	return text
}

// compare asks about positions from the games' first moves, and about their corners.
func compare(t *testing.T, records []*record.Game, questions, depth int) {
	var c Collection
	var moments [][]moment
	for _, r := range records {
		g, err := newGame(r)
		if err != nil {
			t.Fatal(err)
		}
		c.Games, moments = append(c.Games, g), append(moments, momentsOf(r, record.MaxMoves))
		if again := g.Record(); course(again) != course(r) {
			t.Fatalf("%s came back as %s", r.SGF(), again.SGF())
		}
	}
	random, shared := rand.New(rand.NewPCG(1, 2)), 0
	for i := range questions {
		steps, pos, _ := records[random.IntN(len(records))].Replay()
		if at := random.IntN(depth); at < len(steps) {
			pos = steps[at].Before
		}
		q := Question{Position: pos}
		if i%2 == 1 {
			q.Corner = &corners(pos.Shape(), max(2, min(usualReach, mostReach(pos.Shape()))-random.IntN(2)))[random.IntN(4)]
		}
		answer := Explore(c.Games, q)
		if got, want := scoresOf(t, answer), reference(moments, q); !maps.Equal(got, want) {
			t.Fatalf("corner %v, %s to play in\n%s\ngot  %v\nwant %v", q.Corner, pos.ToPlay(), pos, got, want)
		}
		if answer.Games > 1 {
			shared++
		}
	}
	if t.Logf("%d of %d positions were in several of the %d games", shared, questions, len(records)); shared < questions/4 {
		t.Error("that is too few to test anything")
	}
}

// seededGame opens on few cells, so that games meet by other orders and symmetries.
func seededGame(random *rand.Rand, size string, length int) *record.Game {
	shape, _ := board.ParseShape("hex", size)
	pos := board.New(shape)
	if random.IntN(4) == 0 {
		pos.SetToPlay(board.White)
	}
	for pos.Moves() < length && pos.Winner() == board.None {
		moves := pos.Legal()
		if pos.Moves() < 4 {
			columns, rows := pos.Shape().Grid()
			moves = slices.DeleteFunc(moves, func(cell board.Move) bool {
				p := pos.Shape().Point(cell)
				return min(p.X+p.Y, columns+rows-2-p.X-p.Y) > 1
			})
		}
		if pos.CanSwap() {
			moves = append(moves, board.SwapPieces, board.SwapPieces, board.SwapSides, board.SwapSides)
		}
		if pos = pos.After(moves[random.IntN(len(moves))]); pos.Moves() == 5 && random.IntN(8) == 0 && pos.Winner() == board.None {
			_ = pos.Set(pos.Stones(board.Black)[0], board.None)
		}
	}
	if pos.Winner() == board.None && random.IntN(4) > 0 {
		pos = pos.After(board.Resign)
	}
	r, _ := record.FromPosition(pos)
	return r
}

func TestSeededGamesMatchTheReference(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var records []*record.Game
	for i := range 400 {
		records = append(records, seededGame(random, strings.Fields("4 4 5 4x5 5x4")[i%5], 1+random.IntN(14)))
	}
	compare(t, records, 300, 7)
}

func TestRealGamesMatchTheReference(t *testing.T) {
	files, _ := filepath.Glob(*realFiles)
	if files == nil {
		t.Skip("-games names no files")
	}
	for _, file := range files {
		var records []*record.Game
		for r, err := range record.GamesInFile(file, record.Options{}) {
			if err != nil {
				t.Fatal(err)
			}
			records = append(records, r)
		}
		compare(t, records, 200, 9)
	}
}
