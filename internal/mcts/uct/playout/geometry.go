// Package playout plays fast random games to the end on any shape.
package playout

import (
	"math/bits"
	"sync"

	"hexane/board"
	"hexane/internal/mcts/uct/simd"
)

const (
	// slots is a power of two above the most cells, so that masking an index
	// replaces a bounds check.
	slots = 1024
	// outside stands for every point off the board.
	outside = slots - 1
	// whiteShift is where White's half of a row begins.
	whiteShift = 32
)

// site is a cell's place in the padded grid and the cells around it.
type site struct {
	around [6]uint16
	x, y   uint8 // of the point above and to the left
	// touches has Black's borders in the low byte and White's in the high.
	touches uint16
}

// geometry is a shape in the form that playouts read. It never changes.
type geometry struct {
	sites [slots]site
	cells int
	// height counts the grid's rows and one of padding on each side.
	height int
	// frame has the points off the board as stones of whoever may use them.
	frame simd.Rows
	// routes are Black's goals if a full board decides the game, else nil.
	routes  []simd.Route
	conduct bool
	// winner is board.Rules.Winner by chain colour and borders touched.
	winner  [3][256]board.Colour
	replies *replyTable
}

func newGeometry(shape *board.Shape) *geometry {
	rules := shape.Rules()
	_, rows := shape.Grid()
	g := &geometry{cells: shape.Cells(), height: rows + 2, conduct: rules.Conduct, replies: bridgeReplies()}
	for touched := range 256 {
		g.winner[board.Black][touched] = rules.Winner(board.Black, uint8(touched))
		g.winner[board.White][touched] = rules.Winner(board.White, uint8(touched))
	}
	for _, border := range rules.Borders {
		for _, p := range border.Outside {
			g.frame[p.Y+1] |= stoneBits[border.Owner] << (p.X + 1)
		}
	}
	for cell := range board.Move(g.cells) {
		g.addSite(shape, cell)
	}
	if fillDecides(rules) {
		for _, goal := range rules.Goals {
			if goal.Colour == board.Black {
				g.routes = append(g.routes, newRoute(shape, goal))
			}
		}
	}
	return g
}

// stoneBits is a stone in column 0 of a row. None's counts for both colours.
var stoneBits = [4]uint64{board.None: 1 | 1<<whiteShift, board.Black: 1, board.White: 1 << whiteShift}

func (g *geometry) addSite(shape *board.Shape, cell board.Move) {
	p, s := shape.Point(cell), &g.sites[cell]
	s.x, s.y = uint8(p.X), uint8(p.Y)
	for i, q := range p.Neighbours() {
		s.around[i] = uint16(shape.Cell(q)) & outside
		// A point that no border covers must not look like an empty cell.
		if point := stoneBits[board.None] << (q.X + 1); s.around[i] == outside && g.frame[q.Y+1]&point == 0 {
			g.frame[q.Y+1] |= point
		}
	}
	for i, border := range shape.Rules().Borders {
		touch := uint16(shape.Touches(cell) & (1 << i))
		if border.Owner != board.White {
			s.touches |= touch
		}
		if border.Owner != board.Black {
			s.touches |= touch << 8
		}
	}
}

// fillDecides reports whether an extra stone never changes a finished game and
// each goal is a path between two borders.
func fillDecides(rules board.Rules) bool {
	for _, goal := range rules.Goals {
		if bits.OnesCount8(goal.Borders) != 2 {
			return false
		}
	}
	return !rules.OwnGoals
}

func newRoute(shape *board.Shape, goal board.Goal) simd.Route {
	var route simd.Route
	add := func(set *[simd.Height]uint32, p board.Point) { set[p.Y+1] |= 1 << (p.X + 1) }
	for cell := range board.Move(shape.Cells()) {
		add(&route.Within, shape.Point(cell))
	}
	rules := shape.Rules()
	for _, border := range rules.Borders {
		if rules.Conduct && border.Owner == goal.Colour {
			for _, p := range border.Outside {
				add(&route.Within, p)
			}
		}
	}
	for _, cell := range rules.Borders[bits.TrailingZeros8(goal.Borders)].Cells {
		add(&route.From, shape.Point(cell))
	}
	for _, cell := range rules.Borders[bits.Len8(goal.Borders)-1].Cells {
		add(&route.To, shape.Point(cell))
	}
	return route
}

// A pattern is a stone and the six points around it: seven bits of Black's and
// seven of White's.
const patternBits = 7

// pattern reads the one whose middle row is y+1.
func pattern(rows *simd.Rows, x, y uint8) uint64 {
	const both = 1 | 1<<whiteShift
	x &= 31
	p := rows[y%simd.Height]>>x>>1&(3*both) |
		rows[(y+1)%simd.Height]>>x&(7*both)<<2 |
		rows[(y+2)%simd.Height]>>x&(3*both)<<5
	return (p | p>>(whiteShift-patternBits)) % (1 << (2 * patternBits))
}

// replyTable holds for each pattern two directions, a nibble each and counted
// from 1, that restore a bridge which the middle stone has entered. They are
// equal if there is one such direction, and 0 if there is none.
type replyTable [1 << (2 * patternBits)]uint8

var bridgeReplies = sync.OnceValue(func() *replyTable {
	const middle = 3
	bitOf := [6]int{4, 6, 5, 2, 0, 1} // by direction, as in board.Point.Neighbours
	table := new(replyTable)
	for p := range table {
		intruder, defender := p%(1<<patternBits), p>>patternBits
		if intruder>>middle&1 == 0 {
			intruder, defender = defender, intruder
		}
		for d := range 6 {
			ends := 1<<bitOf[(d+1)%6] | 1<<bitOf[(d+5)%6]
			if defender&ends != ends || (intruder|defender)>>bitOf[d]&1 != 0 {
				continue
			}
			if table[p] == 0 {
				table[p] = uint8(d + 1)
			}
			table[p] = table[p]&15 | uint8(d+1)<<4
		}
	}
	return table
})
