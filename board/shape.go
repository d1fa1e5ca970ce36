package board

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"hexane/internal/support/zobrist"
)

// MaxSize is the most columns or rows that a shape's grid can have.
const MaxSize = 26

// Point is a place on the hexagonal grid. (x, y) touches (x±1, y), (x, y±1),
// (x+1, y-1) and (x-1, y+1).
type Point struct{ X, Y int }

// ring lists the six directions clockwise, so that consecutive ones touch.
var ring = [6]Point{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}

// Neighbours returns the six points around p, clockwise from (x+1, y).
func (p Point) Neighbours() [6]Point {
	var around [6]Point
	for i, d := range ring {
		around[i] = Point{p.X + d.X, p.Y + d.Y}
	}
	return around
}

// Border is a side or an island that chains can touch.
type Border struct {
	// Owner is the colour whose chains may use it, or None if both may.
	Owner Colour
	// Outside lists the points off the board that it covers, in order along it.
	Outside []Point
	// Cells lists the cells that touch it.
	Cells []Move
}

// Goal is one way to win: a single chain touching all of some borders.
type Goal struct {
	Colour Colour
	// Borders has bit i set for each Rules.Borders[i] that must be touched.
	Borders uint8
}

// Rules is a shape's win rule. Its slices are shared: do not change them.
type Rules struct {
	Borders []Border
	Goals   []Goal
	// Conduct means that a border joins all its owner's chains that touch it.
	Conduct bool
	// OwnGoals means that a chain meeting only an opponent's goal loses.
	OwnGoals bool
	// Contract means that the game opens with both players placing black
	// stones off the border, until one passes and so becomes Black.
	Contract bool
}

// Shape is a board and its rules. It never changes, and equal shapes are the
// same pointer.
type Shape struct {
	game, size    string
	columns, rows int
	// upright shapes are drawn with vertical columns, the rest with level rows.
	upright bool
	// rhombus marks a shape that is Hex on its grid, given black padding.
	rhombus bool
	rules   Rules

	points     []Point
	names      []string
	byName     map[string]Move
	grid       []Move
	neighbours [][6]Move
	touches    []uint8
	borderBits []bitboard
	symmetries [][]Move
	key        uint64
}

// Game returns the game's name, as [ParseShape] takes it.
func (s *Shape) Game() string { return s.game }

// Size returns the size, as [ParseShape] takes it.
func (s *Shape) Size() string { return s.size }

// String returns the game and the size, such as "hex 11".
func (s *Shape) String() string { return s.game + " " + s.size }

// Cells returns the number of cells.
func (s *Shape) Cells() int { return len(s.points) }

// Rules returns the borders and the win rule.
func (s *Shape) Rules() Rules { return s.rules }

// Grid returns the size of the smallest rhombus that holds every cell.
func (s *Shape) Grid() (columns, rows int) { return s.columns, s.rows }

// Point returns a cell's place on the grid.
func (s *Shape) Point(cell Move) Point { return s.points[cell] }

// Cell returns the cell at a point, or NoMove off the board.
func (s *Shape) Cell(p Point) Move {
	if p.X < 0 || p.X >= s.columns || p.Y < 0 || p.Y >= s.rows {
		return NoMove
	}
	return s.grid[p.Y*s.columns+p.X]
}

// Neighbours returns the cells around one in the order of [Point.Neighbours],
// with NoMove for those off the board.
func (s *Shape) Neighbours(cell Move) [6]Move { return s.neighbours[cell] }

// Touches returns the borders that a cell touches, as in [Goal.Borders].
func (s *Shape) Touches(cell Move) uint8 { return s.touches[cell] }

// Rhombus returns the Hex board on the same grid if this game is Hex there,
// with a black stone on every point that is not a cell. Otherwise it is nil.
func (s *Shape) Rhombus() *Shape {
	if !s.rhombus {
		return nil
	}
	return hexShape(s.columns, s.rows)
}

// SwapMove returns the usual form of swap: SwapPieces on square Hex boards and
// SwapSides elsewhere.
func (s *Shape) SwapMove() Move {
	if s.columns == s.rows && s.Rhombus() == s {
		return SwapPieces
	}
	return SwapSides
}

// Symmetries returns the ways to map cells to cells that keep both players'
// goals, the identity first. The slices are shared: do not change them.
func (s *Shape) Symmetries() [][]Move { return s.symmetries }

// Centre returns where to draw a point, with neighbours one unit apart and y
// running down.
func (s *Shape) Centre(p Point) (x, y float64) {
	height := math.Sqrt(3) / 2
	if s.upright {
		return float64(p.X) * height, float64(p.Y) + float64(p.X)/2
	}
	return float64(p.X) + float64(p.Y)/2, float64(p.Y) * height
}

// Name returns a move in lower case, such as "f6" or "swap-sides", and "none"
// for anything that is not a move on this shape.
func (s *Shape) Name(m Move) string {
	if m.IsCell() && int(m) < len(s.names) {
		return s.names[m]
	}
	if name, ok := specialNames[m]; ok {
		return name
	}
	return "none"
}

// Names returns the name of each move. It is never nil, so JSON shows an empty
// list as [].
func (s *Shape) Names(moves []Move) []string {
	names := make([]string, len(moves))
	for i, move := range moves {
		names[i] = s.Name(move)
	}
	return names
}

// ParseMove reads what [Shape.Name] writes, in any case.
func (s *Shape) ParseMove(text string) (Move, error) {
	name := strings.ToLower(text)
	if m, ok := s.byName[name]; ok {
		return m, nil
	}
	if len(name) >= 2 && len(name) <= 8 && name[0] >= 'a' && name[0] <= 'z' &&
		strings.Trim(name[1:], "0123456789") == "" {
		return NoMove, fmt.Errorf("cell %s is off the board (%s)", name, s)
	}
	return NoMove, fmt.Errorf("unknown move %s: want a cell such as a1", quote(text))
}

// outline is all that a game has to say about one of its boards.
type outline struct {
	// places has each cell's place in its column; the letter comes from X.
	places  map[Point]int
	rules   Rules // Border.Cells is derived
	upright bool
	rhombus bool
}

func newShape(game, size string, o outline) *Shape {
	s := &Shape{
		game: game, size: size, upright: o.upright, rhombus: o.rhombus,
		rules: o.rules, byName: map[string]Move{},
	}
	for p := range o.places {
		s.columns, s.rows = max(s.columns, p.X+1), max(s.rows, p.Y+1)
	}
	for m, name := range specialNames {
		s.byName[name] = m
	}
	for y := range s.rows {
		for x := range s.columns {
			cell := NoMove
			if place, ok := o.places[Point{x, y}]; ok {
				cell = Move(len(s.points))
				s.points = append(s.points, Point{x, y})
				s.names = append(s.names, fmt.Sprintf("%c%d", 'a'+x, place))
				s.byName[s.names[cell]] = cell
			}
			s.grid = append(s.grid, cell)
		}
	}
	s.neighbours = make([][6]Move, s.Cells())
	for cell, p := range s.points {
		for i, q := range p.Neighbours() {
			s.neighbours[cell][i] = s.Cell(q)
		}
	}
	s.linkBorders()
	s.symmetries = findSymmetries(s)
	for _, b := range []byte(s.String()) {
		s.key = zobrist.Mix(s.key + uint64(b))
	}
	return s
}

func (s *Shape) linkBorders() {
	s.touches = make([]uint8, s.Cells())
	s.borderBits = make([]bitboard, len(s.rules.Borders))
	for i := range s.rules.Borders {
		border := &s.rules.Borders[i]
		for _, outside := range border.Outside {
			for _, p := range outside.Neighbours() {
				if cell := s.Cell(p); cell.IsCell() && s.touches[cell]&(1<<i) == 0 {
					s.touches[cell] |= 1 << i
					s.borderBits[i].add(p)
					border.Cells = append(border.Cells, cell)
				}
			}
		}
		slices.Sort(border.Cells)
	}
}
