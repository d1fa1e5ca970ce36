package vc

import "hexane/board"

// layout numbers the ends that connections can have: first the empty cells,
// then the anchors, which are the two sides and the colour's other groups.
type layout struct {
	around [][6]board.Move
	// sides has the cells along each colour's two sides.
	sides   [3][2][]board.Move
	colour  board.Colour
	empties []board.Move
	anchors int
	// node has each cell's end, or -1 for a stone of the opponent.
	node  []int16
	stack []board.Move
}

// sideAnchors is the number of anchors that are sides.
const sideAnchors = 2

func areSides(a, b int) bool { return a|b < sideAnchors }

func newLayout(shape *board.Shape) layout {
	l := layout{around: make([][6]board.Move, shape.Cells()), node: make([]int16, shape.Cells())}
	for cell := range l.around {
		l.around[cell] = shape.Neighbours(board.Move(cell))
	}
	var found [3]int
	for _, border := range shape.Rules().Borders {
		l.sides[border.Owner][found[border.Owner]] = border.Cells
		found[border.Owner]++
	}
	return l
}

// number lays out a position, unless the colour has joined its sides.
func (l *layout) number(stones []board.Colour, c board.Colour) (joined bool) {
	l.colour, l.empties = c, l.empties[:0]
	for cell, stone := range stones {
		l.node[cell] = -1
		if stone == board.None {
			l.node[cell] = int16(len(l.empties))
			l.empties = append(l.empties, board.Move(cell))
		}
	}
	first := int16(len(l.empties))
	for side, cells := range l.sides[c] {
		for _, cell := range cells {
			switch {
			case stones[cell] != c:
			case l.node[cell] < 0:
				l.flood(stones, cell, first+int16(side))
			case l.node[cell] != first+int16(side):
				return true
			}
		}
	}
	l.anchors = sideAnchors
	for cell, stone := range stones {
		if stone == c && l.node[cell] < 0 {
			l.flood(stones, board.Move(cell), first+int16(l.anchors))
			l.anchors++
		}
	}
	return false
}

func (l *layout) flood(stones []board.Colour, from board.Move, node int16) {
	l.node[from] = node
	stack := append(l.stack[:0], from)
	for i := 0; i < len(stack); i++ {
		for _, cell := range &l.around[stack[i]] {
			if cell.IsCell() && stones[cell] == l.colour && l.node[cell] < 0 {
				l.node[cell] = node
				stack = append(stack, cell)
			}
		}
	}
	l.stack = stack
}

// Joined reports whether a colour's stones join its sides. It spoils the
// connections of the last search, though not its Result.
func (s *Searcher) Joined(stones []board.Colour, c board.Colour) bool {
	s.last = nil
	return s.number(stones, c)
}
