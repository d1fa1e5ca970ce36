package features

import "hexane/board"

// What a point holds, from the side of the player to move.
const (
	empty = iota
	own
	theirs
	outside
)

// The edges, as the player to move sees them: own first.
const (
	top = iota
	bottom
	left
	right
	edges
)

// View lays a shape out so that the player to move joins top to bottom. One
// network then serves both colours. A ring of points surrounds the cells, so
// that every cell has six neighbours at fixed offsets.
type View struct {
	Columns, Rows int
	// Around holds the offsets to the six neighbours, clockwise from the right.
	Around [6]int32
	// Points lists the cells' points in reading order, and Cells their moves.
	Points   []int32
	pointSet pointSet
	Cells    []board.Move
	// blank is what each point holds on the empty board.
	blank []uint8
	// beyond and along list each edge's points off and on the board.
	beyond, along [edges][]int32
	// fixed holds the planes that depend on the shape alone, by cell in order.
	fixed [][Planes]uint8
}

// Size returns the number of points, the ring included.
func (v *View) Size() int { return (v.Columns + 2) * (v.Rows + 2) }

// newView orients a shape for a player.
func newView(shape *board.Shape, toPlay board.Colour) *View {
	v := &View{}
	v.Columns, v.Rows = shape.Grid()
	edgeFlip := 0
	if toPlay == board.White {
		v.Columns, v.Rows, edgeFlip = v.Rows, v.Columns, left
	}
	stride := int32(v.Columns + 2)
	v.Around = [6]int32{1, stride, stride - 1, -1, -stride, 1 - stride}
	locate := func(p board.Point) int32 {
		if toPlay == board.White {
			p.X, p.Y = p.Y, p.X
		}
		return int32(p.Y+1)*stride + int32(p.X+1)
	}

	v.blank = make([]uint8, v.Size())
	for i := range v.blank {
		v.blank[i] = outside
	}
	cellAt := make([]board.Move, v.Size())
	for cell := range board.Move(shape.Cells()) {
		point := locate(shape.Point(cell))
		v.blank[point], cellAt[point] = empty, cell
	}
	for point, holds := range v.blank {
		if holds == empty {
			v.Points, v.Cells = append(v.Points, int32(point)), append(v.Cells, cellAt[point])
			v.pointSet.add(int32(point))
		}
	}
	for i, border := range shape.Rules().Borders {
		edge := i ^ edgeFlip
		for _, p := range border.Outside {
			v.beyond[edge] = append(v.beyond[edge], locate(p))
		}
		for _, cell := range border.Cells {
			v.along[edge] = append(v.along[edge], locate(shape.Point(cell)))
		}
	}
	for edge, points := range v.beyond {
		for _, point := range points {
			v.blank[point] = edgeOwner(edge)
		}
	}
	v.measureEdges()
	return v
}

func edgeOwner(edge int) uint8 { return uint8(own + edge/2) }

// measureEdges fills the planes that tell the first five rows apart, which is
// as far as edge templates reach.
func (v *View) measureEdges() {
	const depth = 5
	v.fixed = make([][Planes]uint8, len(v.Points))
	for side := range 2 {
		row := make([]int, v.Size())
		for _, points := range v.along[2*side : 2*side+2] {
			for _, point := range points {
				row[point] = 1
			}
		}
		for d := 1; d < depth; d++ {
			for _, point := range v.Points {
				for _, step := range v.Around {
					if row[point] == 0 && row[point+step] == d {
						row[point] = d + 1
					}
				}
			}
		}
		for i, point := range v.Points {
			if row[point] == 1 {
				v.fixed[i][planeOnEdge+side] = full
			}
			if row[point] > 0 {
				v.fixed[i][planeNearEdge+side] = uint8(full * (depth + 1 - row[point]) / depth)
			}
		}
	}
}
