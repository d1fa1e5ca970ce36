package board

// border covers the points at(from) to at(to).
func border(owner Colour, from, to int, at func(i int) Point) Border {
	b := Border{Owner: owner}
	for i := from; i <= to; i++ {
		b.Outside = append(b.Outside, at(i))
	}
	return b
}

// joinSides is Hex's rule: Black joins top to bottom, White left to right.
func joinSides(top, bottom, left, right Border) Rules {
	return Rules{
		Borders: []Border{top, bottom, left, right},
		Goals:   []Goal{{Black, 0b0011}, {White, 0b1100}},
	}
}

func hexOutline(columns, rows int) outline {
	o := outline{places: map[Point]int{}, rhombus: true}
	for y := range rows {
		for x := range columns {
			o.places[Point{x, y}] = y + 1
		}
	}
	o.rules = joinSides(
		border(Black, 0, columns, func(x int) Point { return Point{x, -1} }),
		border(Black, -1, columns-1, func(x int) Point { return Point{x, rows} }),
		border(White, 0, rows, func(y int) Point { return Point{-1, y} }),
		border(White, -1, rows-1, func(y int) Point { return Point{columns, y} }),
	)
	return o
}

func rectangleOutline(rows, columns int) outline {
	o := outline{places: map[Point]int{}, upright: true, rhombus: true}
	// The shift rounds down, as column -1 needs.
	at := func(x, r int) Point { return Point{x, r - x>>1 + columns/2} }
	for x := range columns {
		for r := range rows - x%2 {
			o.places[at(x, r)] = r + 1
		}
	}
	o.rules = joinSides(
		border(Black, 0, columns-1, func(x int) Point { return at(x, -1) }),
		border(Black, 0, columns-1, func(x int) Point { return at(x, rows-x%2) }),
		border(White, -1, rows-1, func(r int) Point { return at(-1, r) }),
		border(White, -1, rows-1, func(r int) Point { return at(columns, r) }),
	)
	return o
}

func atollOutline(columns, _ int) outline {
	o := outline{places: map[Point]int{}, upright: true}
	// r counts half cells down the page; x+r is odd at every cell.
	at := func(x, r int) Point { return Point{x, (r - x + columns - 2) / 2} }
	lastR, last, middle := 2*columns-4, columns-1, columns/2
	for x := range columns {
		for r := 1 - x%2; r <= lastR; r += 2 {
			o.places[at(x, r)] = r/2 + 1
		}
	}
	top := func(x int) Point { return at(x, -1-x%2) }
	bottom := func(x int) Point { return at(x, lastR+1+x%2) }
	left := func(i int) Point { return at(-1, 2*i) }
	right := func(i int) Point { return at(columns, 2*i) }
	o.rules = Rules{
		Borders: []Border{ // in opposite pairs
			border(Black, middle, last, top), border(Black, 0, middle, bottom),
			border(Black, 0, middle-1, left), border(Black, middle, last-1, right),
			border(White, 0, middle, top), border(White, middle, last, bottom),
			border(White, middle, last-1, left), border(White, 0, middle-1, right),
		},
		Goals:   []Goal{{Black, 0x03}, {Black, 0x0c}, {White, 0x30}, {White, 0xc0}},
		Conduct: true,
	}
	return o
}

func unlurOutline(side, _ int) outline {
	o := outline{places: map[Point]int{}}
	radius := side - 1
	for y := range 2*radius + 1 {
		for x := range 2*radius + 1 {
			if radius <= x+y && x+y <= 3*radius {
				o.places[Point{x, y}] = y + 1
			}
		}
	}
	o.rules = Rules{
		Goals: []Goal{
			{Black, 0b010101}, {Black, 0b101010},
			{White, 0b001001}, {White, 0b010010}, {White, 0b100100},
		},
		OwnGoals: true,
		Contract: true,
	}
	for i, corner := range ring { // the sides, clockwise
		along := ring[(i+2)%6]
		o.rules.Borders = append(o.rules.Borders, border(None, 0, side, func(step int) Point {
			return Point{radius + side*corner.X + step*along.X, radius + side*corner.Y + step*along.Y}
		}))
	}
	return o
}
